//! Keys: one byte for the kind, then big-endian ids, so that byte order is conversation order.

use ulid::Ulid;

use super::ChannelId;
use crate::api::{MessageId, name_key};

#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum Kind {
    Attached = b'a',
    BrowserEntry = b'b',
    BrowserUsage = b'B',
    Channel = b'c',
    Spending = b'd',
    Query = b'e',
    Fact = b'f',
    GlobalFact = b'F',
    Term = b'g',
    SharedTerm = b'G',
    Hold = b'h',
    Change = b'j',
    Decision = b'l',
    Message = b'm',
    Choices = b'o',
    Pending = b'p',
    SavedPrompt = b'q',
    Rule = b'r',
    Session = b's',
    Task = b't',
    Trace = b'u',
    Revision = b'x',
    Proposal = b'w',
    GlobalProposal = b'W',
}

impl Kind {
    pub(super) fn prefix(self) -> [u8; 1] {
        [self as u8]
    }

    pub(super) fn of(self, channel: ChannelId) -> Vec<u8> {
        [&self.prefix()[..], &channel.to_be_bytes()].concat()
    }

    pub(super) fn at(self, channel: ChannelId, id: MessageId) -> Vec<u8> {
        [&self.of(channel)[..], &id.0.to_bytes()].concat()
    }

    pub(super) fn of_agent(self, channel: ChannelId, agent: &str) -> Vec<u8> {
        [self.of(channel), name_key(agent).into_bytes()].concat()
    }

    pub(super) fn named(self, name: impl AsRef<[u8]>) -> Vec<u8> {
        [&self.prefix(), name.as_ref()].concat()
    }

    /// The same ids under this kind.
    pub(super) fn rekey(self, key: &[u8]) -> Vec<u8> {
        [&self.prefix(), key.get(1..).unwrap_or_default()].concat()
    }
}

pub(super) fn message_id(key: &[u8]) -> MessageId {
    MessageId(Ulid::from_bytes(key.last_chunk().copied().unwrap_or_default()))
}

/// The number that [`Kind::of`] put after the kind.
pub(super) fn number(key: &[u8]) -> u64 {
    u64::from_be_bytes(key.get(1..).and_then(<[u8]>::first_chunk).copied().unwrap_or_default())
}
