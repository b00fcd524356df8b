//! Hands links, folders and the configuration to other apps. These calls may wait, so keep them off the window thread.

use std::fmt::Display;
use std::path::Path;

use sidekicks::api::{Code, Problem};
use sidekicks::paths::abbreviate;
use url::Url;

use crate::platform;

/// `text` as an address that is safe to open. Links come from models, and other schemes can start programs.
pub fn link(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "mailto"))
}

/// Opens a link in the default browser or mail app.
pub fn open_link(text: &str) -> Result<(), Problem> {
    let url = link(text).ok_or_else(|| failed(text, "only http, https and mailto links open"))?;
    // The launcher's error would repeat the address, which may hold a token, into the log.
    open::that_detached(url.as_str()).map_err(|_| failed(text, "no app took the link"))
}

/// Shows a folder in the file manager.
pub fn open_folder(folder: &Path) -> Result<(), Problem> {
    open::that_detached(folder).map_err(|error| failed(abbreviate(folder), error))
}

/// Opens a file in the app for its type.
pub fn open_document(file: &Path) -> Result<(), Problem> {
    open::that_detached(file).map_err(|error| failed(abbreviate(file), error))
}

/// Shows a file in the file manager.
pub fn reveal(file: &Path) -> Result<(), Problem> {
    platform::reveal(file).map_err(|error| failed(abbreviate(file), error))
}

/// Opens a file in a text editor, even when no app claims its extension.
pub fn edit(file: &Path) -> Result<(), Problem> {
    let opened = file.metadata().and_then(|_| platform::edit_text(file));
    opened.map_err(|error| failed(abbreviate(file), error))
}

fn failed(target: impl Display, cause: impl Display) -> Problem {
    Problem::new(Code::OpenFailed).with("target", target).because(cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn web_and_mail_links_open_in_their_normal_form() {
        let normal = |text| link(text).map(String::from);
        assert_eq!(normal(" HTTPS://Example.org/a b").unwrap(), "https://example.org/a%20b");
        assert_eq!(normal("mailto:a@example.org").unwrap(), "mailto:a@example.org");
    }

    #[test]
    fn nothing_else_opens() {
        for text in
            ["javascript:alert(1)", "java\nscript:1", "file:///a", "ssh://a", "/a", "-a", ""]
        {
            assert_eq!(open_link(text).unwrap_err().code, Code::OpenFailed, "{text}");
            assert_eq!(link(text), None);
        }
    }
}
