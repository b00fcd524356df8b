//! Log files that rotate by size and never hold a known secret.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::Mutex;

use tracing::level_filters::LevelFilter;

use crate::paths::{self, Paths};
use crate::secrets::Secrets;

const MAX_FILE_BYTES: u64 = 5 << 20;
const OLD_FILES_KEPT: u32 = 2;

/// Sends this process's tracing events and panics to `<name>.log`. `SIDEKICKS_LOG` sets the level.
pub fn init(paths: &Paths, name: &str, secrets: Secrets) {
    let level = std::env::var("SIDEKICKS_LOG").ok().and_then(|level| level.parse().ok());
    let file = LogFile::new(paths.logs().join(format!("{name}.log")), secrets);
    let subscriber = tracing_subscriber::fmt()
        .with_max_level(level.unwrap_or(LevelFilter::INFO))
        .with_writer(Mutex::new(file))
        .finish();
    if tracing::subscriber::set_global_default(subscriber).is_ok() {
        let print = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            tracing::error!("{panic}");
            print(panic);
        }));
    }
}

/// Overwrites `secrets` in the logs in `folder`, which had them before they were known as such.
pub fn blot(folder: &std::path::Path, secrets: &Secrets) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        // In place, since the log's writer has it open.
        let file = File::options().write(true).open(&path)?;
        for place in secrets.places(&fs::read(&path)?) {
            file.write_all_at(&vec![b'*'; place.len()], place.start as u64)?;
        }
    }
    Ok(())
}

/// One log and its older parts, `<name>.1` and `<name>.2`.
pub struct LogFile {
    path: PathBuf,
    secrets: Secrets,
    open: Option<(File, u64)>,
}

impl LogFile {
    /// The file and its folder are created by the first entry.
    pub fn new(path: PathBuf, secrets: Secrets) -> Self {
        Self { path, secrets, open: None }
    }

    /// Appends whole lines, masked. A log that cannot be written must not stop the work it describes.
    pub fn append(&mut self, lines: &str) {
        let lines = self.secrets.mask(lines);
        if self.try_append(lines.as_bytes()).is_err() {
            self.open = None;
        }
    }

    fn try_append(&mut self, bytes: &[u8]) -> io::Result<()> {
        let (mut file, size) = match self.open.take() {
            Some(open) => open,
            None => self.reopen()?,
        };
        file.write_all(bytes)?;
        let size = size + bytes.len() as u64;
        if size < MAX_FILE_BYTES {
            self.open = Some((file, size));
        }
        Ok(())
    }

    /// Rotates on the way, so that the newest entry is always in the file with the plain name.
    fn reopen(&self) -> io::Result<(File, u64)> {
        self.path.parent().map(paths::create_private).transpose()?;
        if fs::metadata(&self.path).is_ok_and(|file| file.len() >= MAX_FILE_BYTES) {
            for age in (1..OLD_FILES_KEPT).rev() {
                // The person may have deleted an older part.
                let _ = fs::rename(self.part(age), self.part(age + 1));
            }
            fs::rename(&self.path, self.part(1))?;
        }
        let file = paths::private_file().append(true).open(&self.path)?;
        let size = file.metadata()?.len();
        Ok((file, size))
    }

    fn part(&self, age: u32) -> PathBuf {
        self.path.with_added_extension(age.to_string())
    }
}

/// The tracing formatter writes each event in one call, so a secret is never split between two.
impl Write for LogFile {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        self.append(&String::from_utf8_lossy(event));
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_keeps_its_newest_three_parts() {
        let folder = tempfile::tempdir().unwrap();
        let mut log = LogFile::new(folder.path().join("a.log"), Secrets::default());
        for letter in ["a", "b", "c", "d"] {
            log.append(&letter.repeat(MAX_FILE_BYTES as usize));
        }
        let first = |name: &str| fs::read(folder.path().join(name)).unwrap()[0];
        assert_eq!([first("a.log"), first("a.log.1"), first("a.log.2")], *b"dcb");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }
}
