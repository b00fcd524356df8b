//! The tool `read`.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;

use super::{MAX_RESULT_BYTES, Workplace};
use crate::builtin::content::{Content, Image};
use crate::{documents, files};

const DEFAULT_LINES: usize = 2000;
/// The most that every provider takes, once it is Base64.
const MAX_IMAGE_BYTES: usize = 3_750_000;

#[derive(Deserialize)]
pub(in crate::builtin) struct Arguments {
    path: String,
    offset: Option<usize>,
    limit: Option<usize>,
}

pub(in crate::builtin) struct Read {
    pub path: PathBuf,
    arguments: Arguments,
}

pub(super) fn plan(arguments: Arguments, place: &Workplace) -> Result<Read, String> {
    let attached = place.paths.attached_file(Path::new(&arguments.path));
    Ok(Read { path: attached.map_or_else(|| place.confine(&arguments.path), Ok)?, arguments })
}

impl Read {
    pub(super) fn perform(self) -> Result<Content, String> {
        self.content().map_err(|error| format!("{}: {error}", self.arguments.path))
    }

    fn content(&self) -> io::Result<Content> {
        if self.path.is_dir() {
            let name = |entry: fs::DirEntry| {
                format!(
                    "{}{}\n",
                    entry.file_name().display(),
                    if entry.path().is_dir() { "/" } else { "" }
                )
            };
            let mut names: Vec<_> = fs::read_dir(&self.path)?.flatten().map(name).collect();
            names.sort();
            return Ok(self.excerpt(&names.concat()).into());
        }
        let bytes = files::read(&self.path)?;
        if documents::is_packaged(&self.arguments.path, &bytes) {
            let document =
                documents::read(&self.arguments.path, &bytes).map_err(io::Error::other)?;
            return Ok(self.excerpt(&document.text).into());
        }
        match files::image_type(&bytes) {
            Some(_) if bytes.len() > MAX_IMAGE_BYTES => {
                Err(io::Error::other("the image is larger than 3.75 MB"))
            }
            Some(mime) => Ok(Content {
                text: String::new(),
                images: vec![Image { mime: mime.into(), data: STANDARD.encode(bytes) }],
            }),
            None => Ok(self
                .excerpt(
                    &decode(&bytes)
                        .ok_or_else(|| io::Error::other("it is neither text nor an image"))?,
                )
                .into()),
        }
    }

    /// The lines exactly as they are, so that they can be quoted to `edit`.
    fn excerpt(&self, text: &str) -> String {
        let skipped = self.arguments.offset.unwrap_or(1).saturating_sub(1);
        let lines = text.split_inclusive('\n');
        let total = lines.clone().count();
        let (mut excerpt, mut last) = (String::new(), skipped);
        for line in lines.skip(skipped).take(self.arguments.limit.unwrap_or(DEFAULT_LINES)) {
            if !excerpt.is_empty() && excerpt.len() + line.len() > MAX_RESULT_BYTES - 100 {
                break;
            }
            excerpt.push_str(line);
            last += 1;
        }
        if last < total {
            excerpt.push_str(&format!(
                "[Lines {} to {last} of {total}. Use offset for more.]",
                skipped + 1
            ));
        } else if excerpt.is_empty() {
            excerpt = format!("[It has {total} lines.]");
        }
        excerpt
    }
}

/// `None` for what is not text. A byte-order mark picks the encoding, and what is not UTF-8 counts as Windows-1252.
pub(super) fn decode(bytes: &[u8]) -> Option<String> {
    let encoding =
        if str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    Some(encoding.decode(bytes).0.into_owned()).filter(|text| !text.contains('\0'))
}
