//! Ends a sled that cannot be closed.
//!
//! When sled fails to write a large value, that value's place in the log stays taken. Every later flush, a drop
//! included, then waits for ever, and holds a lock that all sleds of the process share. Only a failed write of the
//! log itself makes those waits return, so one is brought about.

use std::fs::{self, File};
use std::io;
use std::mem::ManuallyDrop;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::path::Path;

use rustix::fs::fstat;
use rustix::io::{FdFlags, dup2, fcntl_setfd};

/// Less than sled would put in a file of its own.
const FILLER_BYTES: usize = 64 << 10;
/// Enough to fill the stuck buffer and two more.
const FILLERS: usize = 24;

/// Takes from `tree` its lock and the right to write in `folder`. It can still be read, and must not be dropped.
pub(super) fn fence(tree: &sled::Db, folder: &Path) {
    if let Err(error) = make_read_only(&folder.join("db")) {
        tracing::warn!(%error, "the database that failed keeps its lock");
    }
    let (log, filler) = (&tree.context.pagecache.log, sled::IVec::from(vec![0; FILLER_BYTES]));
    for _ in 0..FILLERS {
        // Dropping a reservation cancels it, so it belongs to no page.
        drop(log.reserve(sled::LogKind::Link, u64::MAX / 2, &filler, &sled::pin()));
    }
    remove_halves(&folder.join("blobs"), log.stable_offset());
}

/// Half a value may have taken the last of the room, which sled needs to open before it would delete that.
fn remove_halves(blobs: &Path, flushed: i64) {
    for entry in fs::read_dir(blobs).into_iter().flatten().flatten() {
        let place = entry.file_name().to_str().and_then(|name| name.parse::<i64>().ok());
        let is_half = |bytes: Vec<u8>| {
            let checked = bytes.split_first_chunk();
            checked.is_none_or(|(sum, rest)| u32::from_le_bytes(*sum) != crc32fast::hash(rest))
        };
        if place > Some(flushed) && fs::read(entry.path()).is_ok_and(is_half) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Swaps each descriptor that this process has of `path` for one that only reads, which also ends its lock.
fn make_read_only(path: &Path) -> io::Result<()> {
    let reader = File::open(path)?;
    let file = fstat(&reader)?;
    let open = fs::read_dir("/dev/fd")?.flatten();
    for number in open.filter_map(|entry| entry.file_name().to_str()?.parse().ok()) {
        // SAFETY: it is never closed here. If its owner has closed it, `fstat` fails or describes another file.
        let mut theirs = ManuallyDrop::new(unsafe { OwnedFd::from_raw_fd(number) });
        let found = fstat(&*theirs).map(|it| (it.st_dev, it.st_ino));
        if number != reader.as_raw_fd() && found == Ok((file.st_dev, file.st_ino)) {
            dup2(&reader, &mut theirs)?;
            fcntl_setfd(&*theirs, FdFlags::CLOEXEC)?;
        }
    }
    Ok(())
}
