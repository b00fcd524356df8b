//! Changes that reach the disk together or not at all.

use serde::Serialize;

use super::db::Changes;
use super::keys::Kind;
use super::records::{self, MessageRecord};
use super::{ChannelId, ChannelRecord, Choices, SessionRecord, Spending, failed};
use crate::api::{Decision, Message, MessageId, Problem, Rule, name_key};
use crate::secrets::Secrets;

/// A list of changes, applied in order by [`super::Store::commit`].
#[derive(Default)]
pub struct Write(Vec<(Vec<u8>, Option<serde_json::Result<String>>)>);

impl Write {
    /// Creates or replaces a channel.
    pub fn channel(&mut self, channel: &ChannelRecord) {
        self.put(Kind::Channel.of(channel.id), channel);
    }

    /// Stores a message, in place of its pending form if it had one.
    pub fn message(&mut self, channel: ChannelId, message: &Message) {
        self.put(Kind::Message.at(channel, message.id), &MessageRecord::from(message));
        self.remove(Kind::Pending.at(channel, message.id));
        self.note_attachments(channel, message);
    }

    /// Keeps `message` out of sight. It joins the history only if the app dies before the real one is stored.
    pub fn pending(&mut self, channel: ChannelId, message: &Message) {
        self.put(Kind::Pending.at(channel, message.id), &MessageRecord::from(message));
    }

    /// Removes a message, stored or pending.
    pub fn remove_message(&mut self, channel: ChannelId, id: MessageId) {
        self.remove(Kind::Message.at(channel, id));
        self.remove(Kind::Pending.at(channel, id));
    }

    /// Notes the session in which `agent` answered in a channel.
    pub fn session(&mut self, channel: ChannelId, agent: &str, session: &SessionRecord) {
        self.put(Kind::Session.of_agent(channel, agent), session);
    }

    /// Replaces what is chosen for `agent` in a channel.
    pub fn choices(&mut self, channel: ChannelId, agent: &str, choices: &Choices) {
        self.put(Kind::Choices.of_agent(channel, agent), choices);
    }

    /// Replaces what `agent` has spent.
    pub fn spending(&mut self, agent: &str, spending: &Spending) {
        self.put(Kind::Spending.named(name_key(agent)), spending);
    }

    /// Adds a rule.
    pub fn rule(&mut self, rule: &Rule) {
        self.put(Kind::Rule.named(&rule.id), rule);
    }

    /// Removes a rule.
    pub fn remove_rule(&mut self, id: &str) {
        self.remove(Kind::Rule.named(id));
    }

    /// Appends to the log of decisions. `order` comes from [`super::Store::next_id`].
    pub fn decision(&mut self, order: MessageId, decision: &Decision) {
        self.put(Kind::Decision.named(order.0.to_bytes()), decision);
    }

    pub(super) fn remove(&mut self, key: Vec<u8>) {
        self.0.push((key, None));
    }

    pub(super) fn remove_first(&mut self, keys: Vec<Vec<u8>>) {
        self.0.splice(..0, keys.into_iter().map(|key| (key, None)));
    }

    /// The keys that it removes.
    pub(super) fn removals(&self) -> impl Iterator<Item = &[u8]> {
        self.0.iter().filter(|(_, value)| value.is_none()).map(|(key, _)| key.as_slice())
    }

    /// The keys of one kind that it changes, each with its new JSON or none.
    pub(super) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = (&[u8], Option<&str>)> {
        let changes = self.0.iter().filter(move |(key, _)| key.starts_with(&kind.prefix()));
        changes.map(|(key, json)| (&key[..], json.as_ref().and_then(|json| json.as_deref().ok())))
    }

    pub(super) fn put(&mut self, key: Vec<u8>, record: &impl Serialize) {
        self.0.push((key, Some(serde_json::to_string(record))));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Every value passes through here, so no kind of record can carry a credential to the disk.
    pub(super) fn into_changes(self, credentials: &Secrets) -> Result<Changes, Problem> {
        let encode = |json: String| records::encode(&credentials.mask(&json)).into();
        let changes = self.0.into_iter();
        changes
            .map(|(key, json)| Ok((key, json.transpose().map_err(failed)?.map(encode))))
            .collect()
    }
}
