//! A line beside the database that says how far it had come, since sled opens many damaged files as an older state.
//!
//! It is written after a flush and never flushed itself, so a crash can leave it behind the database but not ahead.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;

use crate::paths;

pub(super) const FILE: &str = "mark";

/// How the database was left.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Parting {
    /// In use, or by a crash.
    #[default]
    Open,
    /// After a read that met damage.
    Suspect,
    /// In good order, with files that had this [`Footprint::print`].
    Closed(u64),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Mark {
    /// The latest revision that is known to be on disk.
    pub revision: u64,
    pub left: Parting,
}

/// The open file, and what it says.
pub(super) struct Marker(File, Mark);

/// The files below a folder, without their contents.
#[derive(Default)]
pub(super) struct Footprint {
    pub bytes: u64,
    /// Changes when anything writes to one of them.
    pub print: u64,
}

impl Mark {
    /// That of the store in `folder`, unless it is missing or garbled.
    pub(super) fn read(folder: &Path) -> Option<Self> {
        let line = crate::files::read_text(&folder.join(FILE)).ok()?;
        let mut numbers = line.split(' ').map(|it| u64::from_str_radix(it, 16).ok());
        let revision = numbers.next()??;
        let left = match numbers.next()?? {
            0 => Parting::Open,
            1 => Parting::Suspect,
            print => Parting::Closed(print),
        };
        Some(Self { revision, left }).filter(|mark| mark.line() == line)
    }

    /// Always as long, so that writing it needs no room.
    fn line(self) -> String {
        let left = match self.left {
            Parting::Open => 0,
            Parting::Suspect => 1,
            Parting::Closed(print) => print,
        };
        format!("{:016x} {left:016x} {:016x}\n", self.revision, mix(self.revision ^ mix(left)))
    }
}

impl Marker {
    /// Notes that the store in `folder` is open.
    pub(super) fn open(folder: &Path) -> io::Result<Self> {
        let mark = Mark { left: Parting::Open, ..Mark::read(folder).unwrap_or_default() };
        let file = paths::private_file().write(true).open(folder.join(FILE))?;
        file.write_all_at(mark.line().as_bytes(), 0)?;
        file.set_len(mark.line().len() as u64)?;
        Ok(Self(file, mark))
    }

    pub(super) fn revision(&self) -> u64 {
        self.1.revision
    }

    pub(super) fn raise(&mut self, revision: u64) {
        self.set(Mark { revision: revision.max(self.1.revision), ..self.1 });
    }

    /// Only the next launch's examination lifts a suspicion.
    pub(super) fn leave(&mut self, left: Parting) {
        if self.1.left != Parting::Suspect {
            self.set(Mark { left, ..self.1 });
        }
    }

    fn set(&mut self, mark: Mark) {
        if std::mem::replace(&mut self.1, mark) != mark
            && let Err(error) = self.0.write_all_at(mark.line().as_bytes(), 0)
        {
            tracing::warn!(%error, "the store's mark stays behind");
        }
    }
}

impl Footprint {
    pub(super) fn of(folder: &Path) -> Self {
        let mut whole = Self::default();
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let Ok(file) = entry.metadata() else { continue };
            let part = if file.is_dir() {
                Self::of(&entry.path())
            } else {
                let changed = mix(file.ctime().cast_unsigned()) ^ file.ctime_nsec().cast_unsigned();
                Self { bytes: file.len(), print: mix(mix(changed) ^ file.len()) }
            };
            whole.bytes += part.bytes;
            whole.print = whole.print.wrapping_add(part.print);
        }
        whole
    }
}

/// Spreads each bit over the number. The standard hasher may change with the compiler.
fn mix(number: u64) -> u64 {
    (!number).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
