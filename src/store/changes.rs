//! The journal of messages that were stored or removed, which the search index follows.
//!
//! An entry is part of the same batch as its change, so no crash can separate the two.

use std::ops::Bound;
use std::sync::MutexGuard;

use super::db::Changes;
use super::faults::damaged;
use super::keys::{self, Kind};
use super::records::MessageRecord;
use super::revisions::Revision;
use super::saving::IfBlocked;
use super::{ChannelId, Store};
use crate::api::{Message, MessageId, Problem};
use crate::threads::lock;

/// A byte that says whether the message was removed, then its [`MessageKey`].
const ITEM_BYTES: usize = 25;
/// Counting the messages of a larger database would hold up its launch.
const MAX_COUNTED_BYTES: u64 = 32 << 20;

/// Where a message is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct MessageKey {
    /// Its channel.
    pub channel: ChannelId,
    /// Its place there.
    pub id: MessageId,
}

/// What one write did to messages.
pub struct Change {
    /// Rises with each write. It starts from the clock, so that another database has other numbers.
    pub serial: u64,
    /// The messages that it stored or removed.
    pub keys: Vec<MessageKey>,
    /// How many of them it removed.
    pub removed: usize,
}

/// The last entries of both journals, which share their numbers.
pub(super) struct Ends {
    change: Option<u64>,
    /// With its count of messages.
    revision: Option<(u64, Option<u64>)>,
}

#[derive(Default)]
pub(super) struct Journal {
    last: u64,
    /// The highest number that either journal has given out.
    highest: u64,
    messages: Option<u64>,
    listener: Option<Box<dyn Fn(usize) + Send>>,
}

impl MessageKey {
    /// Bytes that sort as the keys do.
    pub fn to_bytes(self) -> Vec<u8> {
        Kind::Message.at(self.channel, self.id).split_off(1)
    }

    /// The reverse of [`MessageKey::to_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let channel = ChannelId::from_be_bytes(bytes.first_chunk().copied().unwrap_or_default());
        Self { channel, id: keys::message_id(bytes) }
    }
}

impl Ends {
    pub(super) fn of(tree: &sled::Db) -> sled::Result<Self> {
        let newest = |kind: Kind| tree.scan_prefix(kind.prefix()).next_back().transpose();
        Ok(Self {
            change: newest(Kind::Change)?.map(|(key, _)| keys::number(&key)),
            revision: newest(Kind::Revision)?
                .map(|(key, value)| (keys::number(&key), Revision::decode(&value).messages)),
        })
    }

    /// Fails if the database ends before `floor`.
    pub(super) fn require(&self, floor: u64) -> Result<(), Problem> {
        match self.change.max(self.revision.map(|(number, _)| number)) {
            end if end.unwrap_or(0) >= floor => Ok(()),
            Some(_) => Err(damaged("it ends before the last write that was saved")),
            None => Err(damaged("it opens as an empty one")),
        }
    }

    /// How many messages there should be.
    pub(super) fn messages(&self) -> Option<u64> {
        self.current_revision()?.1
    }

    /// None if a version without revisions has changed messages since.
    fn current_revision(&self) -> Option<(u64, Option<u64>)> {
        self.revision.filter(|(number, _)| self.change.is_some_and(|change| change <= *number))
    }
}

impl Store {
    /// Gives sled `changes` together with their entries in this journal and in that of revisions.
    pub(super) fn apply(&self, changes: &Changes) -> Result<(), Problem> {
        let (mut batch, mut items) = (sled::Batch::default(), Vec::new());
        for (key, value) in changes {
            if let Some(ids) = key.strip_prefix(&Kind::Message.prefix()) {
                items.push(u8::from(value.is_none()));
                items.extend(ids);
            }
            match value {
                Some(value) => batch.insert(&key[..], value),
                None => batch.remove(&key[..]),
            }
        }
        // Held throughout, so that entries appear in the order of their numbers.
        let mut journal = self.journal();
        let Some(revision) = self.revise(changes, journal.messages)? else {
            return self.db.call(|tree| tree.apply_batch(batch));
        };
        let serial = next_serial(journal.highest);
        let removed = (!items.is_empty()).then(|| count_removed(&items));
        batch.insert(Kind::Revision.of(serial), revision.encode());
        if removed.is_some() {
            batch.insert(key(serial), items);
        }
        self.db.call(|tree| tree.apply_batch(batch))?;
        (journal.highest, journal.messages) = (serial, revision.messages);
        self.revision.send_replace(serial);
        if let Some(removed) = removed {
            journal.last = serial;
            journal.listener.iter().for_each(|listener| listener(removed));
        }
        Ok(())
    }

    /// Finds the ends of both journals. One that is empty gets an entry, for an index or a backup to start from.
    pub(super) fn resume_journals(&self) -> Result<(), Problem> {
        let (ends, floor) = (self.db.call(Ends::of)?, lock(&self.db.marker).revision());
        ends.require(floor).map_err(|problem| self.db.suspect(problem))?;
        let mut journal = self.journal();
        journal.last = ends.change.unwrap_or_else(|| next_serial(floor));
        let (revision, messages) = match ends.current_revision() {
            Some(current) => current,
            None => self.begin_revisions(journal.last, ends.change.is_none())?,
        };
        (journal.highest, journal.messages) = (revision.max(journal.highest), messages);
        self.revision.send_replace(revision);
        Ok(())
    }

    fn begin_revisions(&self, serial: u64, is_new: bool) -> Result<(u64, Option<u64>), Problem> {
        let count = |tree: &sled::Db| {
            tree.scan_prefix(Kind::Message.prefix()).map(|it| it.map(|_| 1_u64)).sum()
        };
        let is_small = self.bytes_on_disk() <= MAX_COUNTED_BYTES;
        let messages: Option<u64> = is_small.then(|| self.db.call(count)).transpose()?;
        let mut batch = sled::Batch::default();
        batch.insert(Kind::Revision.of(serial), Revision { messages, keys: None }.encode());
        if is_new {
            batch.insert(key(serial), Vec::new());
        }
        self.db.call(|tree| tree.apply_batch(batch)).map(|()| (serial, messages))
    }

    /// Makes later revisions pass `revision`, which a backup of another database has.
    pub fn pass_revision(&self, revision: u64) {
        let mut journal = self.journal();
        journal.highest = journal.highest.max(revision);
    }

    /// Calls `listener` after each write that touches messages, with the number that it removed.
    pub fn on_change(&self, listener: impl Fn(usize) + Send + 'static) {
        self.journal().listener = Some(Box::new(listener));
    }

    /// The number of the latest change.
    pub fn last_change(&self) -> u64 {
        self.journal().last
    }

    /// Whether the journal has the change `serial`, and so all later ones.
    pub fn has_change(&self, serial: u64) -> Result<bool, Problem> {
        self.db.contains_key(key(serial))
    }

    /// The changes after `after`, oldest first.
    pub fn changes(&self, after: u64) -> impl Iterator<Item = Result<Change, Problem>> + use<> {
        self.db.range(key(after.saturating_add(1))..=key(u64::MAX)).map(|entry| {
            let (key, items) = entry?;
            let keys = items.chunks(ITEM_BYTES).map(|item| MessageKey::from_bytes(&item[1..]));
            Ok(Change {
                serial: keys::number(&key),
                keys: keys.collect(),
                removed: count_removed(&items),
            })
        })
    }

    /// Drops the changes up to `through`. That one stays, emptied, to show where the journal resumes.
    pub fn forget_changes(&self, through: u64) -> Result<(), Problem> {
        let mut changes = vec![(key(through), Some(sled::IVec::default()))];
        for old in self.db.range(key(0)..key(through)).keys() {
            changes.push((old?.to_vec(), None));
        }
        self.submit(changes, IfBlocked::Wait)
    }

    /// The message at `key`, without its channel's name.
    pub fn message_at(&self, key: MessageKey) -> Result<Option<Message>, Problem> {
        let value = self.db.get(Kind::Message.at(key.channel, key.id))?;
        Ok(value.map(|value| MessageRecord::read(&value, key.id, "")))
    }

    /// The messages after `after`, channel by channel and oldest first, without their channels' names.
    pub fn messages_after(
        &self,
        after: MessageKey,
    ) -> impl Iterator<Item = Result<(MessageKey, Message), Problem>> + use<> {
        let start = Bound::Excluded(Kind::Message.at(after.channel, after.id));
        let end = Bound::Excluded(vec![Kind::Message as u8 + 1]);
        self.db.range((start, end)).map(|entry| {
            let (key, value) = entry?;
            let key = MessageKey::from_bytes(&key[1..]);
            Ok((key, MessageRecord::read(&value, key.id, "")))
        })
    }

    /// Whether any channel has a message.
    pub fn has_messages(&self) -> Result<bool, Problem> {
        let first = self.db.scan_prefix(Kind::Message.prefix()).keys().next();
        Ok(first.transpose()?.is_some())
    }

    fn journal(&self) -> MutexGuard<'_, Journal> {
        lock(&self.journal)
    }
}

fn next_serial(last: u64) -> u64 {
    let now = jiff::Timestamp::now().as_microsecond();
    u64::try_from(now).unwrap_or(0).max(last + 1)
}

fn key(serial: u64) -> Vec<u8> {
    Kind::Change.named(serial.to_be_bytes())
}

fn count_removed(items: &[u8]) -> usize {
    items.chunks(ITEM_BYTES).filter(|item| item[0] != 0).count()
}
