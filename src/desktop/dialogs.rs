//! The system's own dialogs. Each call waits for the person, so keep it off the window thread.

use std::path::{Path, PathBuf};

use rfd::{AsyncMessageDialog, MessageButtons, MessageDialogResult, MessageLevel};
use sidekicks::api::label;

const EXTENSIONS: [&str; 2] = ["yaml", "yml"];

/// Asks whether to stop the replies that are being written.
pub fn confirm_stopping() -> bool {
    let dialog = AsyncMessageDialog::new()
        .set_level(MessageLevel::Warning)
        .set_title(label("dialog.stop_replies"))
        .set_description(label("dialog.stop_replies_detail"))
        .set_buttons(MessageButtons::OkCancel);
    wait_for(dialog.show()) == Some(MessageDialogResult::Ok)
}

/// Asks for a configuration file, starting in `folder`.
#[cfg(target_os = "linux")]
pub fn pick_configuration(folder: &Path) -> Option<PathBuf> {
    // The blocking picker would nest a GTK loop, in which the window thread hears nothing.
    let dialog = rfd::AsyncFileDialog::new().set_title(label("dialog.choose_configuration"));
    let picking = dialog.set_directory(folder).add_filter("YAML", &EXTENSIONS).pick_file();
    Some(wait_for(picking)??.path().to_owned())
}

/// Asks for a configuration file, starting in `folder`.
#[cfg(target_os = "macos")]
pub fn pick_configuration(folder: &Path) -> Option<PathBuf> {
    // The asynchronous picker would hang as a sheet from a hidden window. This one moves itself to the main thread.
    let dialog = rfd::FileDialog::new().set_title(label("dialog.choose_configuration"));
    dialog.set_directory(folder).add_filter("YAML", &EXTENSIONS).pick_file()
}

/// Asks for a channel's folder.
#[cfg(target_os = "linux")]
pub fn pick_folder() -> Option<PathBuf> {
    let dialog = rfd::AsyncFileDialog::new().set_title(label("dialog.choose_folder"));
    // Left to itself GTK starts in "Recent", where it refuses a typed path.
    let start = dirs::home_dir().unwrap_or_else(|| "/".into());
    Some(wait_for(dialog.set_directory(start).pick_folder())??.path().to_owned())
}

/// Asks for a channel's folder.
#[cfg(target_os = "macos")]
pub fn pick_folder() -> Option<PathBuf> {
    let dialog = rfd::FileDialog::new().set_title(label("dialog.choose_folder"));
    dialog.set_can_create_directories(true).pick_folder()
}

/// Asks where to save an export, suggesting `name`.
#[cfg(target_os = "linux")]
pub fn pick_export(name: &str) -> Option<PathBuf> {
    let dialog = rfd::AsyncFileDialog::new().set_title(label("dialog.export"));
    let picking = dialog.set_directory(documents()).set_file_name(name).save_file();
    Some(wait_for(picking)??.path().to_owned())
}

/// Asks where to save an export, suggesting `name`.
#[cfg(target_os = "macos")]
pub fn pick_export(name: &str) -> Option<PathBuf> {
    let dialog = rfd::FileDialog::new().set_title(label("dialog.export"));
    dialog.set_directory(documents()).set_file_name(name).save_file()
}

/// Asks for a file to import.
#[cfg(target_os = "linux")]
pub fn pick_import() -> Option<PathBuf> {
    let dialog = rfd::AsyncFileDialog::new().set_title(label("dialog.import"));
    Some(wait_for(dialog.set_directory(documents()).pick_file())??.path().to_owned())
}

/// Asks for a file to import.
#[cfg(target_os = "macos")]
pub fn pick_import() -> Option<PathBuf> {
    rfd::FileDialog::new().set_title(label("dialog.import")).set_directory(documents()).pick_file()
}

fn documents() -> PathBuf {
    let documents = dirs::document_dir().filter(|folder| folder.is_dir());
    documents.or_else(dirs::home_dir).unwrap_or_else(|| "/".into())
}

/// Asks for files to attach.
#[cfg(target_os = "linux")]
pub fn pick_attachments() -> Vec<PathBuf> {
    let dialog = rfd::AsyncFileDialog::new().set_title(label("dialog.attach"));
    let start = dirs::home_dir().unwrap_or_else(|| "/".into());
    let picked = wait_for(dialog.set_directory(start).pick_files()).flatten();
    picked.iter().flatten().map(|file| file.path().to_owned()).collect()
}

/// Asks for files to attach.
#[cfg(target_os = "macos")]
pub fn pick_attachments() -> Vec<PathBuf> {
    rfd::FileDialog::new().set_title(label("dialog.attach")).pick_files().unwrap_or_default()
}

fn wait_for<T>(answer: impl Future<Output = T>) -> Option<T> {
    Some(tokio::runtime::Builder::new_current_thread().build().ok()?.block_on(answer))
}
