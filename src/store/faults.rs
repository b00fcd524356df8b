//! Tells damage from what only keeps a sound database from being used.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use rustix::fs::{Access, access, statvfs};
use rustix::io::Errno;
use rustix::process::{Resource, getrlimit};

use crate::api::{Code, Problem};
use crate::paths;

/// Why `place` could not be read or written: a full disk, a missing permission, or something else.
pub fn disk_problem(place: &Path, error: &io::Error) -> Problem {
    use ErrorKind::{
        FileTooLarge, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull,
    };
    let code = match error.kind() {
        StorageFull | QuotaExceeded | FileTooLarge => Code::DiskFull,
        PermissionDenied | ReadOnlyFilesystem => Code::DiskReadOnly,
        _ => Code::StoreFailed,
    };
    let folder = paths::abbreviate(place);
    Problem::new(code).with("folder", &folder).because(format!("{folder}: {error}"))
}

/// Fails unless `bytes` more can go into `folder`. What the system will not say counts as room.
pub fn require_room(folder: &Path, bytes: u64) -> Result<(), Problem> {
    let is_full = || {
        let disk = statvfs(folder).ok().filter(|disk| disk.f_blocks > 0);
        disk.is_some_and(|disk| disk.f_bavail.saturating_mul(disk.f_frsize) < bytes)
    };
    let refusal = match access(folder, Access::WRITE_OK) {
        Err(errno @ (Errno::ACCESS | Errno::PERM | Errno::ROFS)) => errno,
        _ if is_full() => Errno::NOSPC,
        _ => return Ok(()),
    };
    Err(disk_problem(folder, &refusal.into()))
}

/// Fails if this process may not make `file` longer by `bytes`.
pub(super) fn require_growth(file: &Path, bytes: u64) -> Result<(), Problem> {
    match getrlimit(Resource::Fsize).current {
        Some(limit) if file.metadata().is_ok_and(|it| it.len() + bytes > limit) => {
            Err(disk_problem(file, &Errno::FBIG.into()))
        }
        _ => Ok(()),
    }
}

/// As [`disk_problem`], for a file that a sound database has whole.
pub(super) fn file_problem(place: &Path, error: &io::Error) -> Problem {
    use ErrorKind::{InvalidData, IsADirectory, NotADirectory, NotFound, UnexpectedEof};
    match error.kind() {
        InvalidData | IsADirectory | NotADirectory | NotFound | UnexpectedEof => damaged(error),
        _ => disk_problem(place, error),
    }
}

/// Calls sled, which meets some damage with a panic.
pub(super) fn attempt<T>(db: &Path, call: impl FnOnce() -> sled::Result<T>) -> Result<T, Problem> {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(sled::Error::Io(error))) => Err(file_problem(db, &error)),
        Ok(Err(sled::Error::Corruption { .. })) => Err(damaged("a part of it is garbled or gone")),
        Ok(Err(error)) => Err(damaged(error)),
        Err(_) => Err(damaged("sled panicked on its files")),
    }
}

pub(super) fn damaged(cause: impl Display) -> Problem {
    Problem::new(Code::StoreDamaged).because(cause)
}

pub(super) fn failed(cause: impl Display) -> Problem {
    Problem::new(Code::StoreFailed).because(cause)
}
