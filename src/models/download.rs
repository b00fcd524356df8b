//! Fetches a model's files: resumed, verified, and by one process at a time.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sha2::Digest;

use super::hub::{Hub, Setback};
use super::library::{Checksum, Library, Manifest, RemoteFile};
use super::name::HubName;
use super::{Progress, size};
use crate::api::{Code, Problem};
use crate::paths;

const REPORT_EVERY: Duration = Duration::from_millis(250);
/// Before each further try. A try that brings new bytes starts the list again.
const PAUSES: [Duration; 3] =
    [Duration::from_millis(250), Duration::from_secs(2), Duration::from_secs(5)];
/// A smaller file is verified too quickly to mention it.
const SLOW_TO_VERIFY: u64 = 50_000_000;

/// Returns the folder of `name` once all of it is there. A complete model needs no network.
pub(super) async fn ensure(
    library: &Library,
    hub: &Hub,
    name: &HubName,
    report: &mut (dyn FnMut(Progress) + Send),
) -> Result<PathBuf, Problem> {
    let folder = library.folder(name);
    let mut download = Download { hub, name, folder: &folder, report };
    let failed = |code, reason| Problem::new(code).with("model", name).because(reason);
    match download.run(library).await {
        Ok(()) => Ok(folder),
        Err(Setback::NoModel(reason)) => Err(failed(Code::LocalModelUnusable, reason)),
        Err(Setback::Passing(reason) | Setback::Lasting(reason)) => {
            Err(failed(Code::LocalDownloadFailed, reason))
        }
    }
}

struct Download<'a> {
    hub: &'a Hub,
    name: &'a HubName,
    folder: &'a Path,
    report: &'a mut (dyn FnMut(Progress) + Send),
}

impl Download<'_> {
    async fn run(&mut self, library: &Library) -> Result<(), Setback> {
        let Some(_lock) = self.await_turn(library).await? else { return Ok(()) };
        let files = match self.hub.list(self.name).await {
            Err(Setback::Passing(_)) => {
                tokio::time::sleep(PAUSES[0]).await;
                self.hub.list(self.name).await?
            }
            listed => listed?,
        };
        let manifest = Manifest { name: self.name.to_string(), files };
        manifest.adopt(self.folder)?;
        require_room(self.folder, manifest.total_bytes() - manifest.bytes_in(self.folder))?;
        for file in manifest.files.iter().filter(|file| !file.is_in(self.folder)) {
            self.fetch_verified(&manifest, file).await?;
        }
        Ok(())
    }

    /// Follows another process's download until that ends. `None` once the model is complete.
    async fn await_turn(&mut self, library: &Library) -> io::Result<Option<File>> {
        while !library.is_complete(self.name) {
            if let Some(lock) = library.try_lock(self.name)? {
                return Ok((!library.is_complete(self.name)).then_some(lock));
            }
            if let Some(model) = library.find(self.name) {
                self.tell(model.bytes, model.total_bytes);
            }
            tokio::time::sleep(REPORT_EVERY).await;
        }
        Ok(None)
    }

    /// A resumed file that proves wrong is fetched once more, since the fault may lie in its old part.
    async fn fetch_verified(
        &mut self,
        manifest: &Manifest,
        file: &RemoteFile,
    ) -> Result<(), Setback> {
        let partial = file.partial(self.folder);
        loop {
            let resumed = file.bytes_in(self.folder) > 0;
            self.fetch_patiently(manifest, file).await?;
            if file.size >= SLOW_TO_VERIFY {
                (self.report)(Progress::Verifying { model: self.name.to_string() });
            }
            if is_intact(&partial, file).await? {
                return Ok(fs::rename(partial, file.path(self.folder))?);
            }
            fs::remove_file(&partial)?;
            if !resumed {
                let reason = format!("{} did not match its checksum, and was deleted", file.name);
                return Err(Setback::Lasting(reason));
            }
        }
    }

    async fn fetch_patiently(
        &mut self,
        manifest: &Manifest,
        file: &RemoteFile,
    ) -> Result<(), Setback> {
        let (mut furthest, mut pauses) = (file.bytes_in(self.folder), PAUSES.iter());
        loop {
            let reason = match self.fetch(manifest, file).await {
                Err(Setback::Passing(reason)) => reason,
                outcome => return outcome,
            };
            if file.bytes_in(self.folder) > furthest {
                (furthest, pauses) = (file.bytes_in(self.folder), PAUSES.iter());
            }
            tokio::time::sleep(*pauses.next().ok_or(Setback::Passing(reason))?).await;
        }
    }

    async fn fetch(&mut self, manifest: &Manifest, file: &RemoteFile) -> Result<(), Setback> {
        let mut partial = paths::private_file().write(true).open(file.partial(self.folder))?;
        let had = file.bytes_in(self.folder);
        let (others, total) = (manifest.bytes_in(self.folder) - had, manifest.total_bytes());
        self.tell(others + had, total);
        if had == file.size {
            return Ok(());
        }
        let (mut response, mut length) = self.hub.open(self.name, &file.name, had).await?;
        partial.set_len(length)?;
        partial.seek(SeekFrom::Start(length))?;
        let mut told = Instant::now();
        while let Some(bytes) = response.chunk().await? {
            let percent = |length: u64| (others + length).saturating_mul(100) / total.max(1);
            let before = percent(length);
            length += bytes.len() as u64;
            if length > file.size {
                fs::remove_file(file.partial(self.folder))?;
                return Err(Setback::Lasting(format!("{} is longer than listed", file.name)));
            }
            partial.write_all(&bytes)?;
            // By time alone, a download that stalls would go on showing an old figure.
            if told.elapsed() >= REPORT_EVERY || percent(length) > before || length == file.size {
                self.tell(others + length, total);
                told = Instant::now();
            }
        }
        if length < file.size {
            return Err(Setback::Passing(format!("{} ended early", file.name)));
        }
        Ok(())
    }

    fn tell(&mut self, done: u64, total: u64) {
        (self.report)(Progress::Downloading { model: self.name.to_string(), done, total });
    }
}

fn require_room(folder: &Path, needed: u64) -> Result<(), Setback> {
    let disk = rustix::fs::statvfs(folder).map_err(io::Error::from)?;
    let free = disk.f_bavail.saturating_mul(disk.f_frsize);
    if needed <= free {
        return Ok(());
    }
    Err(Setback::Lasting(format!(
        "it needs {}, and the disk has {} free",
        size(needed),
        size(free)
    )))
}

/// Also flushes the file, so that a power cut cannot leave a verified name on missing bytes.
async fn is_intact(path: &Path, expected: &RemoteFile) -> io::Result<bool> {
    let file = File::open(path)?;
    let flushed = file.try_clone()?;
    tokio::task::spawn_blocking(move || flushed.sync_all()).await??;
    Ok(match &expected.checksum {
        Checksum::Sha256(sum) => digest(sha2::Sha256::new(), file).await? == *sum,
        Checksum::GitBlob(sum) => {
            let header = format!("blob {}\0", expected.size);
            digest(sha1::Sha1::new_with_prefix(header), file).await? == *sum
        }
    })
}

/// Yields between blocks, so that it can be cancelled and the caller's other work goes on.
async fn digest(mut hasher: impl Digest, mut file: File) -> io::Result<String> {
    let mut block = vec![0; 1 << 20];
    loop {
        match file.read(&mut block)? {
            0 => return Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()),
            count => hasher.update(&block[..count]),
        }
        tokio::task::yield_now().await;
    }
}
