//! Sets a damaged database aside, and puts the latest readable backup in its place.
//!
//! The new store is built beside the old one, with the notice for the person in it. Two renames then swap them,
//! so a crash at any moment leaves either the same damage to be found again or a finished recovery.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write as _};
use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::backups::{self, Backup, Backups, Piece};
use super::line::Line;
use super::reader::Reader;
use crate::api::{Code, Problem, name_key};
use crate::paths::{self, Paths};
use crate::secrets::Secrets;
use crate::store::{self, ChannelId, Store, Witness, Write, disk_problem};

/// In the store's folder, until the person has seen it.
const NOTICE: &str = "recovered.json";
/// In the instance's folder: the store that is being built, and those that were set aside.
const DRAFT: &str = "restoring";
const SET_ASIDE: &str = "damaged";
/// Bounds what waits in memory for the disk.
const BATCH_BYTES: usize = 2 << 20;

/// Opens the instance's store, or what the backups have of it if it is damaged. This blocks.
pub fn open_or_recover(paths: &Paths, credentials: &Secrets) -> Result<Store, Problem> {
    let (folder, draft) = (paths.store(), paths.instance().join(DRAFT));
    let unsaved = |error: io::Error| disk_problem(paths.instance(), &error);
    if !folder.exists() && draft.join(NOTICE).exists() {
        fs::rename(&draft, &folder).map_err(unsaved)?;
    }
    let _ = fs::remove_dir_all(&draft);

    let open = || Store::open(&folder, credentials.clone());
    let backups = Backups::of(paths).list();
    let witness = Witness {
        backed_up: backups.first().map(Backup::revision),
        was_used: paths.search_index().exists(),
    };
    let damage = match store::examine(&folder, &witness).and_then(|()| open()) {
        Err(problem) if problem.code == Code::StoreDamaged => problem,
        opened => return opened,
    };
    tracing::error!(cause = damage.details, "the database is damaged");
    let restored = restore(&draft, &backups).inspect_err(|_| drop(fs::remove_dir_all(&draft)))?;
    let aside = paths.instance().join(SET_ASIDE).join(backups::name_for(Timestamp::now()));
    let notice = notice(restored, store::marked_revision(&folder))
        .with("folder", paths::abbreviate(&aside))
        .because(damage.details);
    tracing::warn!("{notice}");
    swap(paths, &draft, &aside, &notice).map_err(unsaved)?;
    open()
}

/// What the last recovery has to tell the person, until [`dismiss_recovery`].
pub fn recovery_notice(paths: &Paths) -> Option<Problem> {
    serde_json::from_slice(&crate::files::read(&paths.store().join(NOTICE)).ok()?).ok()
}

/// The person has seen it.
pub fn dismiss_recovery(paths: &Paths) -> Result<(), Problem> {
    match fs::remove_file(paths.store().join(NOTICE)) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(disk_problem(&paths.store(), &error))
        }
        _ => Ok(()),
    }
}

/// How far a new store has come.
struct Restored<'a> {
    /// The last file that went into it.
    piece: &'a Piece,
    has_every_line: bool,
}

/// Builds a store in `draft` from the first of `backups` that is intact, or else an empty one.
fn restore<'a>(draft: &Path, backups: &'a [Backup]) -> Result<Option<Restored<'a>>, Problem> {
    let store = Store::open(draft, Secrets::default())?;
    store.pass_revision(backups.first().map_or(0, Backup::revision));
    let is_intact = |piece: &&Piece| {
        let is_intact = piece.is_intact().unwrap_or(false);
        if !is_intact {
            tracing::warn!(file = %piece.file.display(), "a backup is damaged");
        }
        is_intact
    };
    let backup = backups.iter().find(|backup| is_intact(&&backup.whole));
    let pieces =
        backup.map(|it| std::iter::once(&it.whole).chain(it.changes.iter().filter(is_intact)));
    let (mut restored, mut has_every_line) = (None, true);
    for piece in pieces.into_iter().flatten() {
        has_every_line &= read_into(&store, &piece.file)?;
        restored = Some(Restored { piece, has_every_line });
    }
    store.release().map(|()| restored)
}

/// Stores each line as it is, ids and permissions included. Says whether all could be read.
fn read_into(store: &Store, file: &Path) -> Result<bool, Problem> {
    let (mut reader, mut write) = (Reader::open(file, None)?, Write::default());
    let (mut channels, mut bytes, mut has_every_line) = (HashMap::new(), 0, true);
    loop {
        match reader.next() {
            Ok(Some((line, length))) => {
                has_every_line &= add(store, &mut write, &mut channels, line)?;
                bytes += length;
            }
            Ok(None) => break,
            // The checksum has shown that it is text, so the reader gets past this line.
            Err(problem) if problem.code == Code::ImportBadLine => {
                tracing::warn!("{problem}");
                has_every_line = false;
            }
            Err(problem) => return Err(problem),
        }
        if bytes >= BATCH_BYTES {
            bytes = 0;
            store.stage(std::mem::take(&mut write)).and_then(|()| store.flush())?;
        }
    }
    store.stage(write).and_then(|()| store.flush()).map(|()| has_every_line)
}

/// Says whether `line` had a place.
fn add(
    store: &Store,
    write: &mut Write,
    channels: &mut HashMap<String, ChannelId>,
    line: Line,
) -> Result<bool, Problem> {
    let id = |name: &str| channels.get(&name_key(name)).copied();
    match line {
        Line::Message(line) => {
            let Some(channel) = id(&line.message.channel) else { return Ok(false) };
            for (attachment, bytes) in &line.files {
                store.restore_attachment(attachment, bytes)?;
            }
            write.message(channel, &line.message);
        }
        Line::Record { shape, channel, record } => {
            let Some(channel) = channel.as_deref().map_or(Some(0), id) else { return Ok(false) };
            write.record(shape, channel, &record);
        }
        Line::Channel(channel) => {
            channels.extend((!channel.deleted).then(|| (name_key(&channel.name), channel.id)));
            write.channel(&channel);
        }
        Line::Removed(key) => write.remove_revised(key),
        Line::Label => {}
        Line::Unknown => return Ok(false),
    }
    Ok(true)
}

/// `saved` is the damaged store's last revision, which is also the time of that write.
fn notice(restored: Option<Restored>, saved: Option<u64>) -> Problem {
    let until = saved.and_then(|it| Timestamp::from_microsecond(it.try_into().ok()?).ok());
    let until = until.unwrap_or_else(Timestamp::now);
    let Some(Restored { piece, has_every_line }) = restored else {
        return Problem::new(Code::StoreLost).with("until", local(until));
    };
    let code = match saved {
        _ if !has_every_line => Code::StoreRestoredInPart,
        Some(saved) if saved <= piece.label.revision => Code::StoreRestoredWhole,
        _ => Code::StoreRestored,
    };
    let from = piece.label.at;
    Problem::new(code).with("from", local(from)).with("until", local(until.max(from)))
}

fn local(at: Timestamp) -> String {
    at.to_zoned_datetime(TimeZone::system()).strftime("%F %T").to_string()
}

fn swap(paths: &Paths, draft: &Path, aside: &Path, notice: &Problem) -> io::Result<()> {
    let mut file = paths::private_file().write(true).open(draft.join(NOTICE))?;
    file.write_all(&serde_json::to_vec(notice)?)?;
    file.sync_all()?;
    // The backups of the new store will rotate these away, and one of them may hold more than it does.
    let kept = aside.join("backups");
    paths::create_private(&kept)?;
    for file in Backups::of(paths).files() {
        let link = kept.join(file.file_name().unwrap_or_default());
        if let Err(error) =
            fs::hard_link(&file, &link).or_else(|_| fs::copy(&file, &link).map(drop))
        {
            tracing::warn!(%error, file = %file.display(), "a backup is not set aside");
        }
    }
    if paths.store().symlink_metadata().is_ok() {
        fs::rename(paths.store(), aside.join("store"))?;
    }
    fs::rename(draft, paths.store())?;
    File::open(paths.instance())?.sync_all()
}
