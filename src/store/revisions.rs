//! Each write of something that a backup holds is a revision. Its entry is in the same batch, and says which keys
//! changed, for the next backup, and how many messages there then are, for an examination.

use std::collections::{BTreeMap, BTreeSet};

use sled::IVec;
use tokio::sync::watch;

use super::db::Changes;
use super::keys::{self, Kind};
use super::saving::IfBlocked;
use super::{ChannelId, MessageKey};
use super::{Record, SHAPES, Shape, Store, Write};
use crate::api::{Message, Problem};

/// An entry lists no more keys. An import or the deletion of a channel calls for a whole backup.
const MAX_LISTED_KEYS: usize = 256;
/// Past this, a whole backup is as quick as one of the changes.
const MAX_CHANGED_KEYS: usize = 50_000;
/// What no export holds.
const NOT_BACKED_UP: [Kind; 5] =
    [Kind::Pending, Kind::Hold, Kind::Attached, Kind::Change, Kind::Revision];

/// The value of an entry: the count as 8 bytes, whether keys follow, and each key after 4 bytes of length.
pub(super) struct Revision {
    /// Unknown in a large database from before there were revisions.
    pub messages: Option<u64>,
    /// `None` stands for any number of them.
    pub keys: Option<Vec<Vec<u8>>>,
}

/// What a key that has changed now stands for.
pub enum Revised {
    /// A channel's message, without the channel's name.
    Message(ChannelId, Box<Message>),
    /// Any other record, and its channel if its shape has one.
    Record(&'static Shape, ChannelId, Record),
    /// Nothing any more.
    Removed,
}

impl Revision {
    pub(super) fn encode(&self) -> IVec {
        let mut bytes = self.messages.unwrap_or(u64::MAX).to_be_bytes().to_vec();
        bytes.push(self.keys.is_some().into());
        for key in self.keys.iter().flatten() {
            bytes.extend((key.len() as u32).to_be_bytes());
            bytes.extend(key);
        }
        bytes.into()
    }

    pub(super) fn decode(bytes: &[u8]) -> Self {
        let messages = bytes.first_chunk().map(|count| u64::from_be_bytes(*count));
        let listed = || {
            let (mut rest, mut keys) = (bytes.get(8..)?.strip_prefix(&[1])?, Vec::new());
            while let Some((length, after)) = rest.split_first_chunk() {
                let (key, after) = after.split_at_checked(u32::from_be_bytes(*length) as usize)?;
                keys.push(key.to_vec());
                rest = after;
            }
            Some(keys)
        };
        Self { messages: messages.filter(|count| *count != u64::MAX), keys: listed() }
    }
}

impl Store {
    /// The entry for `changes` to a database of so many `messages`, if they need one.
    pub(super) fn revise(
        &self,
        changes: &Changes,
        mut messages: Option<u64>,
    ) -> Result<Option<Revision>, Problem> {
        let is_left_out = |key: &[u8]| NOT_BACKED_UP.iter().any(|it| key.starts_with(&it.prefix()));
        let kept = changes.iter().filter(|(key, _)| !is_left_out(key));
        let exists: BTreeMap<_, _> = kept.map(|(key, value)| (key, value.is_some())).collect();
        for (key, exists) in
            exists.iter().filter(|(key, _)| key.starts_with(&Kind::Message.prefix()))
        {
            let existed = self.db.call(|tree| tree.contains_key(key))?;
            messages =
                messages.and_then(|it| (it + u64::from(*exists)).checked_sub(existed.into()));
        }
        let keys = (exists.len() <= MAX_LISTED_KEYS)
            .then(|| exists.keys().map(|key| key.to_vec()).collect());
        Ok((!exists.is_empty()).then_some(Revision { messages, keys }))
    }

    /// The latest revision: the time of its write in microseconds, or later if the clock was set back.
    pub fn revision(&self) -> u64 {
        *self.revision.borrow()
    }

    /// The same, now and as it changes.
    pub fn revisions(&self) -> watch::Receiver<u64> {
        self.revision.subscribe()
    }

    /// The keys but those of channels that changed after `revision`. `None` if they are unknown or too many.
    pub fn revised_since(&self, revision: u64) -> Result<Option<BTreeSet<Vec<u8>>>, Problem> {
        if !self.db.contains_key(Kind::Revision.of(revision))? {
            return Ok(None);
        }
        let later = Kind::Revision.of(revision.saturating_add(1))..=Kind::Revision.of(u64::MAX);
        let mut all = BTreeSet::new();
        for value in self.db.range(later).values() {
            match Revision::decode(&value?).keys {
                Some(keys) if all.len() < MAX_CHANGED_KEYS => all.extend(keys),
                _ => return Ok(None),
            }
        }
        all.retain(|key| !key.starts_with(&Kind::Channel.prefix()));
        Ok(Some(all))
    }

    /// What one of those keys stands for.
    pub fn revised(&self, key: &[u8]) -> Result<Revised, Problem> {
        let channel = keys::number(key);
        let found = match SHAPES.iter().find(|shape| shape.owns(channel, key)) {
            Some(shape) => {
                self.record_at(shape, channel, key)?.map(|it| Revised::Record(shape, channel, it))
            }
            None => self
                .message_at(MessageKey { channel, id: keys::message_id(key) })?
                .map(|message| Revised::Message(channel, Box::new(message))),
        };
        Ok(found.unwrap_or(Revised::Removed))
    }

    /// Drops the entries before `revision`, which a whole backup holds.
    pub fn forget_revisions(&self, revision: u64) -> Result<(), Problem> {
        let old = self.db.range(Kind::Revision.of(0)..Kind::Revision.of(revision)).keys();
        let removals = old.map(|key| Ok((key?.to_vec(), None))).collect::<Result<_, Problem>>()?;
        self.submit(removals, IfBlocked::Wait)
    }

    /// Whether it holds nothing but the channels that the configuration declares.
    pub fn is_blank(&self) -> Result<bool, Problem> {
        let is_declared = self.channels()?.iter().all(|channel| channel.declared.is_some());
        Ok(is_declared && !self.has_messages()? && !self.has_records()?)
    }
}

impl Write {
    /// Removes what a key from [`Store::revised_since`] stood for.
    pub fn remove_revised(&mut self, key: Vec<u8>) {
        self.remove(key);
    }
}
