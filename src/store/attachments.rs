//! The copies of attached files: `attachments/<id>/<name>`, beside the database.
//!
//! A copy stays for as long as a message has it or a draft holds it. [`Write`] notes which messages have
//! which, and [`Store::commit`] deletes the copies that a write has let go, so no caller needs to.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write as _};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use ulid::Ulid;

use super::keys::Kind;
use super::saving::IfBlocked;
use super::{ChannelId, Store, Write, disk_problem, records};
use crate::api::{Attachment, Code, MAX_ATTACHED_BYTES, Message, Problem};
use crate::{files, paths};

/// The popover renews its holds whenever it starts, so only a draft that no longer exists gets this old.
const HOLD_LASTS: SignedDuration = SignedDuration::from_hours(90 * 24);

impl Store {
    /// Copies `bytes` to the disk. Unless a message or a hold is then committed for it, the next start sweeps it.
    ///
    /// This blocks, as do the other functions that touch a copy.
    pub fn add_attachment(&self, name: &str, bytes: &[u8]) -> Result<Attachment, Problem> {
        let name = Attachment::safe_name(&self.credentials.mask(name));
        let mime = files::media_type(&name, bytes).into();
        let attachment = Attachment { id: Ulid::generate(), name, mime, size: bytes.len() };
        self.restore_attachment(&attachment, bytes)?;
        Ok(attachment)
    }

    /// As [`Self::add_attachment`], for one that already has an id, as in an import. A copy that exists stays.
    pub fn restore_attachment(&self, attachment: &Attachment, bytes: &[u8]) -> Result<(), Problem> {
        let path = self.attachment_path(attachment);
        if path.is_file() {
            return Ok(());
        }
        write_durably(&path, bytes).map_err(|error| disk_problem(&self.attachments, &error))
    }

    /// Where the copy is.
    pub fn attachment_path(&self, attachment: &Attachment) -> PathBuf {
        attachment.path_in(&self.attachments)
    }

    /// The bytes of the copy. Fails with `attachment_missing`.
    pub fn read_attachment(&self, attachment: &Attachment) -> Result<Vec<u8>, Problem> {
        read_attachable(&self.attachment_path(attachment))
            .map_err(|problem| attachment.missing().because(problem.details))
    }

    /// Whether the copy is there, at the size that `attachment` says.
    pub fn has_attachment(&self, attachment: &Attachment) -> bool {
        let found = self.attachment_path(attachment).metadata();
        found.is_ok_and(|file| file.is_file() && file.len() == attachment.size as u64)
    }

    /// Makes `write` also forget the attachments of the messages that it removes, and returns all that it lets go.
    pub(super) fn let_go(&self, write: &mut Write) -> Result<Vec<Ulid>, Problem> {
        let (mut ids, mut notes) = (Vec::new(), Vec::new());
        for key in write.removals() {
            if key.starts_with(&Kind::Hold.prefix()) {
                ids.push(super::keys::message_id(key).0);
            } else if key.starts_with(&Kind::Message.prefix()) {
                let note = Kind::Attached.rekey(key);
                if let Some(attached) = self.get::<Vec<Ulid>>(&note)? {
                    ids.extend(attached);
                    notes.push(note);
                }
            }
        }
        // First, so that a message which the same write stores again keeps its files.
        write.remove_first(notes);
        Ok(ids)
    }

    /// Deletes those of these copies that nothing needs. What cannot be deleted now is tried at the next start.
    pub(super) fn collect(&self, ids: &[Ulid]) {
        if ids.is_empty() {
            return;
        }
        let needed = match self.needed() {
            Ok(needed) => needed,
            Err(problem) => return tracing::warn!(%problem, "no attachment is deleted"),
        };
        for id in ids.iter().filter(|id| !needed.contains(id)) {
            match fs::remove_dir_all(self.attachments.join(id.to_string())) {
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    tracing::warn!(%error, %id, "an attachment could not be deleted");
                }
                _ => {}
            }
        }
    }

    /// Deletes what a crash or a forgotten draft has left.
    pub(super) fn sweep_attachments(&self) {
        let folders = fs::read_dir(&self.attachments).into_iter().flatten().flatten();
        let ids: Vec<_> = folders.filter_map(|it| it.file_name().to_str()?.parse().ok()).collect();
        self.collect(&ids);
    }

    fn needed(&self) -> Result<HashSet<Ulid>, Problem> {
        let mut needed = HashSet::new();
        for attached in self.all::<Vec<Ulid>>(Kind::Attached) {
            needed.extend(attached?);
        }
        for hold in self.db.scan_prefix(Kind::Hold.prefix()) {
            let (key, since) = hold?;
            let since: Timestamp = records::decode(&since)?;
            if Timestamp::now().as_second() - since.as_second() < HOLD_LASTS.as_secs() {
                needed.insert(super::keys::message_id(&key).0);
            } else {
                self.submit(vec![(key.to_vec(), None)], IfBlocked::Wait)?;
            }
        }
        Ok(needed)
    }
}

impl Write {
    /// Keeps a copy for a draft, from `now` on.
    pub fn hold_attachment(&mut self, attachment: &Attachment, now: Timestamp) {
        self.put(Kind::Hold.named(attachment.id.to_bytes()), &now);
    }

    /// Ends that. The copy goes unless a message has it.
    pub fn release_attachment(&mut self, attachment: &Attachment) {
        self.remove(Kind::Hold.named(attachment.id.to_bytes()));
    }

    pub(super) fn note_attachments(&mut self, channel: ChannelId, message: &Message) {
        let ids: Vec<_> = Attachment::among(&message.parts).map(|it| it.id).collect();
        if !ids.is_empty() {
            self.put(Kind::Attached.at(channel, message.id), &ids);
        }
    }
}

/// The size of a file that can be attached. It is not opened, since opening a pipe would wait for ever.
pub fn attachable_size(path: &Path) -> Result<usize, Problem> {
    let file = path.metadata().map_err(|error| unreadable(path, &error))?;
    if !file.is_file() {
        return Err(Problem::new(Code::AttachmentNotAFile).with("file", paths::abbreviate(path)));
    }
    within_limit(path, usize::try_from(file.len()).unwrap_or(usize::MAX))
}

/// The bytes of a file that can be attached.
pub fn read_attachable(path: &Path) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::with_capacity(attachable_size(path)?);
    // It may be growing.
    File::open(path)
        .and_then(|file| file.take(MAX_ATTACHED_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, &error))?;
    within_limit(path, bytes.len()).map(|_| bytes)
}

fn within_limit(path: &Path, size: usize) -> Result<usize, Problem> {
    let fits = Attachment::check_limits([size].into_iter());
    fits.map(|()| size).map_err(|problem| problem.because(paths::abbreviate(path)))
}

fn unreadable(path: &Path, error: &io::Error) -> Problem {
    Problem::new(Code::AttachmentUnreadable).with("file", paths::abbreviate(path)).because(error)
}

/// Read-only, so that an agent or an editor that is shown the copy does not change the history by accident.
fn write_durably(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().ok_or(ErrorKind::InvalidInput)?;
    paths::create_private(folder)?;
    let draft = folder.join(Ulid::generate().to_string());
    let written =
        paths::private_file().mode(0o400).write(true).open(&draft).and_then(|mut file| {
            file.write_all(bytes)?;
            file.sync_all()?;
            fs::rename(&draft, path)
        });
    written.inspect_err(|_| drop(fs::remove_file(&draft)))?;
    // The file's name, its folder's, and that of the folder of all attachments.
    folder.ancestors().take(3).try_for_each(|folder| File::open(folder)?.sync_all())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::{PERSON, Part, Role};
    use crate::secrets::Secrets;

    fn with(store: &Store, attachment: &Attachment) -> Message {
        let parts = vec![Part::Attachment(attachment.clone())];
        Message { parts, ..Message::blank(store.next_id(), "", PERSON, Role::User) }
    }

    async fn commit(store: &Store, change: impl FnOnce(&mut Write)) {
        let mut write = Write::default();
        change(&mut write);
        store.commit(write).await.unwrap();
    }

    #[tokio::test]
    async fn a_copy_goes_with_the_last_message_or_hold_that_needs_it() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path(), Secrets::default()).unwrap();
        let file = store.add_attachment("a.txt", b"one").unwrap();
        let (first, second) = (with(&store, &file), with(&store, &file));
        commit(&store, |write| {
            write.message(1, &first);
            write.message(2, &second);
            write.hold_attachment(&file, Timestamp::now());
        })
        .await;
        commit(&store, |write| write.remove_message(1, first.id)).await;
        commit(&store, |write| write.release_attachment(&file)).await;
        commit(&store, |write| {
            write.remove_message(2, second.id);
            write.message(2, &second);
        })
        .await;
        assert_eq!(store.read_attachment(&file).unwrap(), b"one");
        store.commit(store.emptying(2).unwrap()).await.unwrap();
        assert_eq!(fs::read_dir(&store.attachments).unwrap().count(), 0);
    }

    #[tokio::test]
    async fn a_sweep_takes_only_what_nothing_needs() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path(), Secrets::default()).unwrap();
        let files = ["sent", "held", "forgotten", "stray"]
            .map(|name| store.add_attachment(name, b"").unwrap());
        commit(&store, |write| {
            write.message(1, &with(&store, &files[0]));
            write.hold_attachment(&files[1], Timestamp::now());
            write.hold_attachment(&files[2], Timestamp::UNIX_EPOCH);
        })
        .await;
        store.sweep_attachments();
        assert_eq!(files.map(|it| store.has_attachment(&it)), [true, true, false, false]);
    }
}
