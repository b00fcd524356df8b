//! Files on their way to the composer, and attachments on their way to other apps.

use std::cell::Cell;
use std::path::PathBuf;

use sidekicks::api::{Attachment, AttachmentSource, Problem};
use sidekicks::paths::Paths;
use wry::DragDropEvent;

use crate::opener;
use crate::wake::{Wake, Waker};

/// What the system shows and never runs. It goes by the extension, so this does too.
const DOCUMENTS: [&str; 25] = [
    "avif", "bmp", "csv", "docx", "gif", "heic", "jpeg", "jpg", "key", "m4a", "mov", "mp3", "mp4",
    "numbers", "odp", "ods", "odt", "pages", "pdf", "png", "pptx", "tiff", "wav", "webp", "xlsx",
];

/// How an attachment is opened. One from an import may be a program, which a click must not start.
#[derive(Debug, PartialEq)]
enum Opening {
    InItsApp,
    AsText,
    InItsFolder,
}

/// The files at `paths`. A dragged link comes as a path too, though not as an absolute one.
pub fn sources(paths: &[PathBuf]) -> Vec<AttachmentSource> {
    let files = paths.iter().filter(|path| path.is_absolute());
    files.map(|path| AttachmentSource::File { path: path.to_string_lossy().into() }).collect()
}

/// Takes the drags that carry files, which a web view tells a page little of, and leaves it the others.
pub fn drag_handler(waker: Waker) -> impl Fn(DragDropEvent) -> bool {
    let has_files = Cell::new(false);
    move |event| {
        let had_files = has_files.get();
        match event {
            DragDropEvent::Enter { paths, .. } => has_files.set(!sources(&paths).is_empty()),
            DragDropEvent::Drop { paths, .. } if has_files.take() => {
                waker.post(Wake::Attach(sources(&paths)));
            }
            DragDropEvent::Leave => has_files.set(false),
            _ => {}
        }
        if has_files.get() != had_files {
            waker.post(Wake::Dragging(!had_files));
        }
        had_files || has_files.get()
    }
}

/// Opens the stored copy, or with `reveal` shows it in the file manager. This may wait.
pub fn open(paths: &Paths, attachment: &Attachment, reveal: bool) -> Result<(), Problem> {
    let file = attachment.path_in(&paths.attachments());
    if !file.is_file() {
        return Err(attachment.missing());
    }
    match if reveal { Opening::InItsFolder } else { opening(attachment) } {
        Opening::InItsApp => opener::open_document(&file),
        Opening::AsText => opener::edit(&file),
        Opening::InItsFolder => opener::reveal(&file),
    }
}

fn opening(Attachment { name, mime, .. }: &Attachment) -> Opening {
    let extension = name.rsplit_once('.').map(|(_, it)| it.to_lowercase()).unwrap_or_default();
    if DOCUMENTS.contains(&extension.as_str()) {
        Opening::InItsApp
    } else if mime.starts_with("text/") || mime.ends_with("/json") || mime.ends_with("+xml") {
        Opening::AsText
    } else {
        Opening::InItsFolder
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_could_run_is_given_to_its_own_app() {
        let how = |name: &str, mime: &str| {
            let (name, mime) = (name.into(), mime.into());
            opening(&Attachment { id: ulid::Ulid::nil(), name, mime, size: 0 })
        };
        assert_eq!(how("Shot.PNG", "image/png"), Opening::InItsApp);
        assert_eq!(how("a.png.command", "text/plain"), Opening::AsText);
        assert_eq!(how("a.jar", "image/png"), Opening::InItsFolder);
    }
}
