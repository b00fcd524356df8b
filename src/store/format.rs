//! The format version. It is a file beside the database, because merely opening sled rewrites its files.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::faults::{damaged, disk_problem};
use crate::api::{Code, Problem};
use crate::paths;

/// The newest format that this release reads, and the one it writes.
pub const FORMAT_VERSION: u32 = 1;

const FILE: &str = "format";

/// The format of the database in `folder`, or `None` if there is none yet. Fails for a newer one.
pub fn stored_version(folder: &Path) -> Result<Option<u32>, Problem> {
    let file = folder.join(FILE);
    let text = match fs::read(&file) {
        Ok(text) => text,
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(disk_problem(folder, &error)),
    };
    match String::from_utf8_lossy(&text).trim().parse() {
        Ok(version) if version <= FORMAT_VERSION => Ok(Some(version)),
        Ok(version) => Err(Problem::new(Code::StoreNewer).because(format!(
            "{} has format {version}, and this version reads up to {FORMAT_VERSION}",
            folder.display()
        ))),
        Err(_) => Err(damaged(format!("{} does not hold a format number", file.display()))),
    }
}

/// Refuses a newer database, and stamps a new one.
pub(super) fn admit(folder: &Path) -> Result<(), Problem> {
    if stored_version(folder)?.is_none() {
        stamp(folder)?;
    }
    Ok(())
}

pub(super) fn stamp(folder: &Path) -> Result<(), Problem> {
    write_version(folder).map_err(|error| disk_problem(folder, &error))
}

fn write_version(folder: &Path) -> io::Result<()> {
    paths::create_private(folder)?;
    let draft = folder.join(FILE).with_extension("new");
    let mut file = paths::private_file().write(true).truncate(true).open(&draft)?;
    writeln!(file, "{FORMAT_VERSION}")?;
    file.sync_all()?;
    fs::rename(draft, folder.join(FILE))
}
