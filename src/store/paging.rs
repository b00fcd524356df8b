//! Reading a channel forwards, for a reader who is not at its end.

use ulid::Ulid;

use super::keys::{self, Kind};
use super::records::MessageRecord;
use super::{ChannelRecord, MAX_PAGE_BYTES, Store};
use crate::api::{Message, MessageId, Problem};

impl Store {
    /// The first `limit` messages from the id `from` on, and the id of the one after them.
    pub fn history_from(
        &self,
        channel: &ChannelRecord,
        from: MessageId,
        limit: usize,
    ) -> Result<(Vec<Message>, Option<MessageId>), Problem> {
        let [first, last] =
            [from, MessageId(Ulid::max())].map(|id| Kind::Message.at(channel.id, id));
        let (mut messages, mut bytes) = (Vec::new(), 0);
        for entry in self.db.range(first..=last) {
            let (key, value) = entry?;
            let id = keys::message_id(&key);
            if messages.len() == limit || bytes >= MAX_PAGE_BYTES {
                return Ok((messages, Some(id)));
            }
            bytes += value.len();
            messages.push(MessageRecord::read(&value, id, &channel.name));
        }
        Ok((messages, None))
    }
}
