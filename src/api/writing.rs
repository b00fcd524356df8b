//! What goes into a person's message beside its words: attached files, and saved prompts.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use ulid::Ulid;

use super::{Code, Part, Problem};

/// The most files on one message.
pub const MAX_ATTACHMENTS: usize = 20;

/// The most bytes in the files of one message together.
pub const MAX_ATTACHED_BYTES: usize = 25_000_000;

/// File systems allow 255.
const MAX_FILE_NAME_BYTES: usize = 200;
const MAX_EXTENSION_BYTES: usize = 16;

/// A file that the person attached. Its bytes are a copy that is kept beside the database.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Attachment {
    /// Names the copy.
    #[cfg_attr(test, ts(type = "string"))]
    pub id: Ulid,
    /// The file's name, without its folder.
    pub name: String,
    /// Its media type, by its content where that tells.
    pub mime: String,
    /// In bytes.
    pub size: usize,
}

/// Where the bytes of a new attachment come from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum AttachmentSource {
    /// A file on this computer, by its absolute path.
    File { path: String },
    /// The bytes themselves, as Base64.
    Bytes { name: String, data: String },
}

/// A text that the person keeps, to put into the composer with `/name`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SavedPrompt {
    /// One word. No two differ only in letter case.
    pub name: String,
    /// What the composer is given.
    pub text: String,
}

impl Attachment {
    /// The attachments among `parts`.
    pub fn among(parts: &[Part]) -> impl Iterator<Item = &Self> {
        parts.iter().filter_map(|part| match part {
            Part::Attachment(attachment) => Some(attachment),
            _ => None,
        })
    }

    /// Where its copy is, in the folder of all attachments. No name leads out of that folder.
    pub fn path_in(&self, folder: &Path) -> PathBuf {
        folder.join(self.id.to_string()).join(Self::safe_name(&self.name))
    }

    /// The last part of `name`, short enough for a file, and without characters that hide or reorder text.
    pub fn safe_name(name: &str) -> String {
        let misleads = |c: char| {
            c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        let last = name.rsplit(['/', '\\']).next().unwrap_or_default();
        let mut name = last.replace(misleads, "_");
        if name.len() > MAX_FILE_NAME_BYTES {
            let dot = name.rfind('.').filter(|dot| name.len() - dot <= MAX_EXTENSION_BYTES);
            let end = dot.unwrap_or(name.len());
            let kept = name.floor_char_boundary(MAX_FILE_NAME_BYTES - (name.len() - end));
            name.replace_range(kept..end, "");
        }
        if name.trim_matches(['.', ' ']).is_empty() { "file".into() } else { name }
    }

    /// Fails unless files of these sizes fit on one message.
    pub fn check_limits(sizes: impl ExactSizeIterator<Item = usize>) -> Result<(), Problem> {
        if sizes.len() > MAX_ATTACHMENTS {
            return Err(Problem::new(Code::AttachmentsTooMany).with("limit", MAX_ATTACHMENTS));
        }
        if sizes.fold(0, usize::saturating_add) > MAX_ATTACHED_BYTES {
            let megabytes = MAX_ATTACHED_BYTES / 1_000_000;
            return Err(Problem::new(Code::AttachmentsTooLarge).with("limit", megabytes));
        }
        Ok(())
    }

    /// Its copy is gone.
    pub fn missing(&self) -> Problem {
        Problem::new(Code::AttachmentMissing).with("file", &self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_one_harmless_part_of_a_path_and_stays_so() {
        let long = format!("{}.png", "é".repeat(300));
        let cases = [
            ("résumé 한글.pdf", "résumé 한글.pdf"),
            (".env", ".env"),
            ("../../etc/passwd", "passwd"),
            ("C:\\Users\\a.txt", "a.txt"),
            ("..", "file"),
            ("a/", "file"),
            ("a\n\0\u{202e}gnp.sh", "a___gnp.sh"),
            (&long, &format!("{}.png", "é".repeat(98))),
        ];
        for (name, safe) in cases {
            assert_eq!(Attachment::safe_name(name), safe);
            assert_eq!(Attachment::safe_name(safe), safe);
        }
    }
}
