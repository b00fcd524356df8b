//! A session's file: one JSON [`Record`] a line, only ever appended to.
//!
//! Each record is one write, so a killed process loses at most the line that it was writing.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use ulid::Ulid;

use super::history::Record;
use crate::api::name_key;
use crate::paths::{self, Paths};
use crate::secrets::Secrets;

const FORMAT: u32 = 1;
/// How long a process on its way out may still hold a session.
const HANDOVER: Duration = Duration::from_secs(2);

/// The sessions of one agent.
#[derive(Clone)]
pub(super) struct Archive {
    folder: PathBuf,
    agent: String,
    secrets: Secrets,
}

/// An open file, locked against other processes.
pub(super) struct Journal {
    file: File,
    length: u64,
    secrets: Secrets,
}

pub(super) struct Summary {
    pub id: String,
    pub folder: String,
    pub updated: Timestamp,
}

impl Archive {
    pub(super) fn new(paths: &Paths, agent: &str, secrets: Secrets) -> Self {
        Self { folder: paths.instance().join(paths::SESSIONS), agent: name_key(agent), secrets }
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// A new session that works in `folder`, and its id.
    pub(super) fn create(&self, folder: &Path) -> io::Result<(String, Journal)> {
        paths::create_private(&self.folder)?;
        let id = Ulid::generate().to_string();
        let file = paths::private_file().append(true).open(self.path(&id)?)?;
        file.lock()?;
        let mut journal = Journal { file, length: 0, secrets: self.secrets.clone() };
        journal.append(&Record::Start {
            format: FORMAT,
            agent: self.agent.clone(),
            folder: folder.to_string_lossy().into(),
        })?;
        Ok((id, journal))
    }

    /// Blocks while another process lets go of the session.
    pub(super) fn open(&self, id: &str) -> io::Result<(Journal, Vec<Record>)> {
        let file = self.take(id)?;
        let (records, length) = self.read(id)?;
        // A line without its end would swallow the next record.
        file.set_len(length)?;
        Ok((Journal { file, length, secrets: self.secrets.clone() }, records))
    }

    /// The records that can be read, and where the last whole line ends.
    pub(super) fn read(&self, id: &str) -> io::Result<(Vec<Record>, u64)> {
        self.summary(id)?;
        let bytes = fs::read(self.path(id)?)?;
        let length = memchr::memrchr(b'\n', &bytes).map_or(0, |at| at + 1);
        let lines = bytes[..length].split(|byte| *byte == b'\n');
        Ok((lines.filter_map(|line| serde_json::from_slice(line).ok()).collect(), length as u64))
    }

    pub(super) fn delete(&self, id: &str) -> io::Result<()> {
        let _held = self.take(id)?;
        fs::remove_file(self.path(id)?)
    }

    /// The newest first.
    pub(super) fn list(&self) -> Vec<Summary> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut all: Vec<_> = files
            .filter_map(|file| self.summary(file.path().file_stem()?.to_str()?).ok())
            .collect();
        all.sort_by_key(|summary| std::cmp::Reverse(summary.updated));
        all
    }

    /// Another agent's session counts as missing.
    fn summary(&self, id: &str) -> io::Result<Summary> {
        let file = File::open(self.path(id)?)?;
        let updated = Timestamp::try_from(file.metadata()?.modified()?).unwrap_or_default();
        let mut first = Vec::new();
        BufReader::new(file.take(64 << 10)).read_until(b'\n', &mut first)?;
        match serde_json::from_slice(&first) {
            Ok(Record::Start { agent, .. }) if agent != self.agent => {
                Err(io::ErrorKind::NotFound.into())
            }
            Ok(Record::Start { format: FORMAT, folder, .. }) => {
                Ok(Summary { id: id.into(), folder, updated })
            }
            _ => Err(io::Error::other("the session's file is damaged, or from a newer version")),
        }
    }

    fn take(&self, id: &str) -> io::Result<File> {
        self.summary(id)?;
        let file = File::options().append(true).open(self.path(id)?)?;
        let deadline = Instant::now() + HANDOVER;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::Error(error)) => return Err(error),
                Err(_) if Instant::now() > deadline => {
                    return Err(io::Error::other("another process has the session open"));
                }
                Err(_) => std::thread::sleep(Duration::from_millis(20)),
            }
        }
    }

    /// An id comes from the client, and must not become any other path.
    fn path(&self, id: &str) -> io::Result<PathBuf> {
        let id = Ulid::from_string(id).map_err(|_| io::ErrorKind::NotFound)?;
        Ok(paths::session_file(&self.folder, id))
    }
}

impl Journal {
    pub(super) fn append(&mut self, record: &Record) -> io::Result<()> {
        let mut record = serde_json::to_value(record)?;
        self.secrets.scrub_json(&mut record);
        let line = format!("{record}\n");
        self.file
            .write_all(line.as_bytes())
            .inspect_err(|_| drop(self.file.set_len(self.length)))?;
        self.length += line.len() as u64;
        Ok(())
    }

    /// Has the disk catch up, against a power cut. Nothing waits for it.
    pub(super) fn flush(&self) {
        if let Ok(file) = self.file.try_clone() {
            tokio::task::spawn_blocking(move || file.sync_data());
        }
    }
}
