//! Decides whether an imported message is new, and gives it the id that puts it in the order of time.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::Timestamp;
use ulid::Ulid;

use super::line::Incoming;
use crate::api::{Message, MessageId, Problem};
use crate::store::{ChannelId, MessageKey, Store};

const HOUR_MILLISECONDS: u64 = 60 * 60 * 1000;

/// Holds a few bytes for each message of the channels that the import touches.
pub(super) struct Placer {
    store: Store,
    /// When the import began, in milliseconds.
    now: u64,
    /// For each channel, the sorted fingerprints of what it held before, and whether a line has matched each.
    held: HashMap<ChannelId, (Vec<u64>, Vec<bool>)>,
    /// The lines that came with an id, to know one that the file repeats.
    labelled: HashSet<u64>,
    /// The ids that were given out since [`Placer::written`].
    unwritten: HashSet<MessageId>,
    count: u64,
}

impl Placer {
    pub(super) fn new(store: &Store) -> Self {
        Self {
            store: store.clone(),
            now: milliseconds(Timestamp::now()),
            held: HashMap::new(),
            labelled: HashSet::new(),
            unwritten: HashSet::new(),
            count: 0,
        }
    }

    /// Each stored message stands for one equal line, so a second "ok" in the same second is new.
    pub(super) fn is_new(&mut self, channel: ChannelId, line: &Incoming) -> Result<bool, Problem> {
        let print = self.fingerprint(&line.message);
        if line.label.as_ref().is_some_and(|id| !self.labelled.insert(hash((channel, print, id)))) {
            return Ok(false);
        }
        if !self.held.contains_key(&channel) {
            let prints = self.fingerprints(channel)?;
            let matched = vec![false; prints.len()];
            self.held.insert(channel, (prints, matched));
        }
        let Some((prints, matched)) = self.held.get_mut(&channel) else { return Ok(true) };
        let equal =
            prints.partition_point(|it| *it < print)..prints.partition_point(|it| *it <= print);
        let equal = &mut matched[equal];
        let first_unmatched = equal.partition_point(|is_matched| *is_matched);
        Ok(equal.get_mut(first_unmatched).map(|is_matched| *is_matched = true).is_none())
    }

    /// The line's own id if that is free and in its place, and otherwise one made from its time.
    ///
    /// In a full export, `is_ours`, the ids are the order even where a clock was wrong.
    pub(super) fn id(
        &mut self,
        channel: ChannelId,
        message: &Message,
        is_ours: bool,
    ) -> Result<MessageId, Problem> {
        let (at, own) = (milliseconds(message.at), message.id.0.timestamp_ms());
        let is_in_place = is_ours || at > self.now || own.abs_diff(at) < HOUR_MILLISECONDS;
        // Every later message has to follow it, and would get a wrong time in its id.
        let is_past = own <= self.now + HOUR_MILLISECONDS;
        let mut id = if is_in_place && is_past { message.id } else { MessageId(Ulid::nil()) };
        while id.0.is_nil()
            || self.store.message_at(MessageKey { channel, id })?.is_some()
            || !self.unwritten.insert(id)
        {
            id = self.made_from(message.at);
        }
        self.store.pass_id(id);
        Ok(id)
    }

    /// The store has the messages that were placed so far.
    pub(super) fn written(&mut self) {
        self.unwritten.clear();
    }

    /// Equal times keep the order of the file, and then of the imports.
    fn made_from(&mut self, at: Timestamp) -> MessageId {
        self.count += 1;
        let (since_1970, count) = (at.as_millisecond(), u128::from(self.count));
        let time = milliseconds(at).min(self.now);
        // An id has no time before 1970 and must have none after now. The bits after its time keep that order.
        let beyond = |from: i64| u128::from(since_1970.abs_diff(from)) << 30 | count;
        let rest = if since_1970 <= 0 {
            beyond(Timestamp::MIN.as_millisecond())
        } else if milliseconds(at) > self.now {
            1 << 79 | beyond(self.now.cast_signed())
        } else {
            let fraction = at.subsec_nanosecond().unsigned_abs() % 1_000_000;
            u128::from(fraction) << 60 | ((u128::from(self.now) << 16) + count)
        };
        MessageId(Ulid::from_parts(time, rest))
    }

    fn fingerprints(&self, channel: ChannelId) -> Result<Vec<u64>, Problem> {
        let mut prints = Vec::new();
        for entry in self.store.messages_after(MessageKey { channel, id: MessageId(Ulid::nil()) }) {
            match entry? {
                (key, message) if key.channel == channel => prints.push(self.fingerprint(&message)),
                _ => break,
            }
        }
        prints.sort_unstable();
        Ok(prints)
    }

    /// Of who said what and when, as an export has it and the store would keep it.
    fn fingerprint(&self, message: &Message) -> u64 {
        let (text, at) = (message.text(), message.at.as_nanosecond().div_euclid(1_000_000));
        hash((self.store.masked(&message.author), message.role as u8, at, self.store.masked(&text)))
    }
}

/// Since 1970, and 0 before.
pub(super) fn milliseconds(at: Timestamp) -> u64 {
    at.as_millisecond().try_into().unwrap_or(0)
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
