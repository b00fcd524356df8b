//! The journal of messages that were stored or removed, which the search index follows.
//!
//! An entry is part of the same batch as its change, so no crash can separate the two.

use std::ops::Bound;
use std::sync::{MutexGuard, PoisonError};

use super::keys::{self, Kind};
use super::records::MessageRecord;
use super::{ChannelId, Store, failed};
use crate::api::{Message, MessageId, Problem};

/// A byte that says whether the message was removed, then its [`MessageKey`].
const ITEM_BYTES: usize = 25;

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

/// An entry in the making.
#[derive(Default)]
pub(super) struct Entry(Vec<u8>);

#[derive(Default)]
pub(super) struct Journal {
    last: u64,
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

impl Entry {
    /// Notes `key`, if it is a message's.
    pub(super) fn note(&mut self, key: &[u8], is_removed: bool) {
        if let Some(ids) = key.strip_prefix(&Kind::Message.prefix()) {
            self.0.push(is_removed.into());
            self.0.extend(ids);
        }
    }
}

impl Store {
    /// Applies `batch` together with its entry in the journal.
    pub(super) fn apply(&self, mut batch: sled::Batch, Entry(items): Entry) -> Result<(), Problem> {
        if items.is_empty() {
            return self.db.apply_batch(batch).map_err(failed);
        }
        let removed = count_removed(&items);
        // Held throughout, so that entries appear in the order of their numbers.
        let mut journal = self.journal();
        journal.last = next_serial(journal.last);
        batch.insert(key(journal.last), items);
        self.db.apply_batch(batch).map_err(failed)?;
        journal.listener.iter().for_each(|listener| listener(removed));
        Ok(())
    }

    /// Finds the journal's end. One that is empty gets an entry, for an index to name as its start.
    pub(super) fn resume_journal(&self) -> Result<(), Problem> {
        let newest = self.db.scan_prefix(Kind::Change.prefix()).keys().next_back();
        let newest = newest.transpose().map_err(failed)?.map(|key| serial(&key));
        let last = newest.unwrap_or_else(|| next_serial(0));
        if newest.is_none() {
            self.db.insert(key(last), Vec::new()).map_err(failed)?;
        }
        self.journal().last = last;
        Ok(())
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
        self.db.contains_key(key(serial)).map_err(failed)
    }

    /// The changes after `after`, oldest first.
    pub fn changes(&self, after: u64) -> impl Iterator<Item = Result<Change, Problem>> + use<> {
        self.db.range(key(after.saturating_add(1))..=key(u64::MAX)).map(|entry| {
            let (key, items) = entry.map_err(failed)?;
            let keys = items.chunks(ITEM_BYTES).map(|item| MessageKey::from_bytes(&item[1..]));
            Ok(Change {
                serial: serial(&key),
                keys: keys.collect(),
                removed: count_removed(&items),
            })
        })
    }

    /// Drops the changes up to `through`. That one stays, emptied, to show where the journal resumes.
    pub fn forget_changes(&self, through: u64) -> Result<(), Problem> {
        let mut batch = sled::Batch::default();
        for old in self.db.range(key(0)..key(through)).keys() {
            batch.remove(old.map_err(failed)?);
        }
        batch.insert(key(through), Vec::new());
        self.db.apply_batch(batch).map_err(failed)
    }

    /// The message at `key`, without its channel's name.
    pub fn message_at(&self, key: MessageKey) -> Result<Option<Message>, Problem> {
        let value = self.db.get(Kind::Message.at(key.channel, key.id)).map_err(failed)?;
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
            let (key, value) = entry.map_err(failed)?;
            let key = MessageKey::from_bytes(&key[1..]);
            Ok((key, MessageRecord::read(&value, key.id, "")))
        })
    }

    /// Whether any channel has a message.
    pub fn has_messages(&self) -> Result<bool, Problem> {
        let first = self.db.scan_prefix(Kind::Message.prefix()).keys().next();
        Ok(first.transpose().map_err(failed)?.is_some())
    }

    fn journal(&self) -> MutexGuard<'_, Journal> {
        self.journal.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn next_serial(last: u64) -> u64 {
    let now = jiff::Timestamp::now().as_microsecond();
    u64::try_from(now).unwrap_or(0).max(last + 1)
}

fn key(serial: u64) -> Vec<u8> {
    Kind::Change.named(serial.to_be_bytes())
}

fn serial(key: &[u8]) -> u64 {
    u64::from_be_bytes(key.last_chunk().copied().unwrap_or_default())
}

fn count_removed(items: &[u8]) -> usize {
    items.chunks(ITEM_BYTES).filter(|item| item[0] != 0).count()
}
