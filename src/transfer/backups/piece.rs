//! One file of a backup: an export whose last line says what it is, and has the checksum of the rest.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::api::{Problem, Progress};
use crate::paths;
use crate::store::{disk_problem, require_room};
use crate::transfer::{Export, Tracker, line};

/// The name of the file that is being written.
const DRAFT: &str = ".draft";
/// More than any last line has.
const LABEL_BYTES: u64 = 512;
/// A backup stops before it takes the room that the database needs.
pub(super) const SPARE_BYTES: u64 = 512 << 10;

pub(in crate::transfer) struct Piece {
    pub file: PathBuf,
    pub bytes: u64,
    pub label: Label,
    /// Where the last line starts.
    body_bytes: u64,
}

#[derive(Serialize, Deserialize)]
pub(in crate::transfer) struct Label {
    r#type: String,
    /// When it was begun. It holds all that was stored before.
    pub at: Timestamp,
    /// The store's revision then.
    pub revision: u64,
    pub messages: usize,
    sha256: String,
}

impl Piece {
    /// `None` unless `file` ends as a backup does.
    pub(super) fn read(file: PathBuf) -> Option<Self> {
        let bytes = file.metadata().ok().filter(fs::Metadata::is_file)?.len();
        let mut end = vec![0; bytes.min(LABEL_BYTES) as usize];
        let start = bytes - end.len() as u64;
        File::open(&file).ok()?.read_exact_at(&mut end, start).ok()?;
        let line = memchr::memrchr(b'\n', end.trim_ascii_end()).map_or(0, |at| at + 1);
        let label = serde_json::from_slice(&end[line..]).ok()?;
        Some(Self { file, bytes, label, body_bytes: start + line as u64 })
    }

    /// Whether all of it is as it was written.
    pub(in crate::transfer) fn is_intact(&self) -> io::Result<bool> {
        let (mut body, mut hash) = (File::open(&self.file)?.take(self.body_bytes), Sha256::new());
        let mut buffer = vec![0; 64 << 10];
        loop {
            match body.read(&mut buffer)? {
                0 => return Ok(hexadecimal(hash) == self.label.sha256),
                count => hash.update(&buffer[..count]),
            }
        }
    }

    /// Writes `export`, which was begun `at` the store's `revision`, to `file`: whole or not at all.
    pub(super) fn write(
        file: &Path,
        mut export: Export,
        (at, revision): (Timestamp, u64),
        tracker: &Tracker,
    ) -> Result<(), Problem> {
        let (folder, draft) = (file.parent().unwrap_or(file), file.with_file_name(DRAFT));
        let unsaved = |error: io::Error| disk_problem(folder, &error);
        let mut options = paths::private_file();
        let mut out = options.write(true).truncate(true).open(&draft).map_err(unsaved)?;
        let mut write = || {
            let (mut hash, mut page) = (Sha256::new(), export.page()?);
            while !page.is_empty() {
                require_room(folder, SPARE_BYTES + page.len() as u64)?;
                hash.update(&page);
                out.write_all(page.as_bytes()).map_err(unsaved)?;
                page = export.page()?;
                if !page.is_empty() {
                    tracker.report(Progress { percent: None, messages: export.messages() })?;
                }
            }
            let (messages, sha256) = (export.messages(), hexadecimal(hash));
            let label = Label { r#type: line::LABEL.into(), at, revision, messages, sha256 };
            out.write_all(format!("{}\n", serde_json::json!(label)).as_bytes()).map_err(unsaved)?;
            out.sync_all().and_then(|()| fs::rename(&draft, file)).map_err(unsaved)?;
            // Before older ones are deleted.
            File::open(folder).and_then(|folder| folder.sync_all()).map_err(unsaved)
        };
        write().inspect_err(|_| drop(fs::remove_file(&draft)))
    }
}

fn hexadecimal(hash: Sha256) -> String {
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}
