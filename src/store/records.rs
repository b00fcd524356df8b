//! Values as they are on disk: a version byte, then JSON. A field added later needs a default.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::failed;
use crate::api::{
    APP, Cost, Message, MessageId, MessageStatus, OptionValue, Part, Problem, Role, StopReason,
    Usage,
};

const VALUE_VERSION: u8 = 1;

/// Names a channel for good, whatever it is called.
pub type ChannelId = u64;

/// A channel.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ChannelRecord {
    /// Part of the key of each of its messages.
    pub id: ChannelId,
    /// Without `#`.
    pub name: String,
    /// `None` is every agent. Names stay while their agent is missing from the configuration.
    pub members: Option<Vec<String>>,
    /// `None` is a folder of its own.
    pub cwd: Option<PathBuf>,
    /// Who was last addressed.
    pub addressed: Vec<String>,
    /// Replies that the person has not seen.
    pub unread: u32,
    /// The earliest of them.
    pub first_unread: Option<MessageId>,
    /// What the configuration last said about it, to tell which keys change.
    pub declared: Option<Declaration>,
    /// The divider that began the current topic. Agents are told nothing from before it.
    pub topic: Option<MessageId>,
    /// Put away.
    pub archived: bool,
    /// Kept only so that its id is not used again and its declaration does not bring it back.
    pub deleted: bool,
}

/// A channel as the configuration declares it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Declaration {
    /// Its key in the file.
    pub name: String,
    /// `None` is every agent.
    pub agents: Option<Vec<String>>,
    /// `None` is a folder of its own.
    pub cwd: Option<PathBuf>,
}

/// An agent's session in a channel, and what it has been told there.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionRecord {
    /// The agent's own id for it. Empty once the agent has given that to another.
    pub id: String,
    /// The folder that it works in.
    pub folder: PathBuf,
    /// The channel's topic when it was opened.
    pub topic: Option<MessageId>,
    /// It has been given the messages up to this one, but for `missed`.
    pub seen: Option<MessageId>,
    /// Replies before `seen` that were still being written then.
    pub missed: Vec<MessageId>,
    /// The instructions that it was given.
    pub instructions: Option<String>,
    /// The other members that it was told of.
    pub others: Vec<String>,
    /// Its cost so far, as the agent last reported it.
    pub cost: f64,
}

/// What was chosen for an agent's options in a channel, by option id.
pub type Choices = BTreeMap<String, OptionValue>;

/// What an agent has spent on one day.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Spending {
    /// In the person's time zone.
    pub day: jiff::civil::Date,
    /// Over all channels.
    pub spent: Cost,
    /// The amount up to which the person has let it go on today.
    pub granted: f64,
}

/// A message without what its key says.
#[derive(Serialize, Deserialize)]
pub(super) struct MessageRecord<'a> {
    author: Cow<'a, str>,
    role: Role,
    status: MessageStatus,
    at: Timestamp,
    parts: Cow<'a, [Part]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reply_to: Option<MessageId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    problem: Option<Problem>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    chain: Option<MessageId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stop_reason: Option<StopReason>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    usage: Option<Usage>,
}

impl<'a> From<&'a Message> for MessageRecord<'a> {
    fn from(message: &'a Message) -> Self {
        Self {
            author: Cow::Borrowed(&message.author),
            role: message.role,
            status: message.status,
            at: message.at,
            parts: Cow::Borrowed(&message.parts),
            reply_to: message.reply_to,
            problem: message.problem.clone(),
            chain: message.chain,
            stop_reason: message.stop_reason,
            usage: message.usage.clone(),
        }
    }
}

impl MessageRecord<'_> {
    /// A damaged value reads as a notice in its place, so that it does not hide the rest of the channel.
    pub(super) fn read(value: &[u8], id: MessageId, channel: &str) -> Message {
        let record = decode(value).unwrap_or_else(|problem| MessageRecord {
            author: APP.into(),
            role: Role::Notice,
            status: MessageStatus::Failed,
            at: Timestamp::try_from(id.0.datetime()).unwrap_or_default(),
            parts: Cow::default(),
            reply_to: None,
            problem: Some(problem),
            chain: None,
            stop_reason: None,
            usage: None,
        });
        Message {
            id,
            channel: channel.into(),
            author: record.author.into_owned(),
            role: record.role,
            parts: record.parts.into_owned(),
            status: record.status,
            at: record.at,
            reply_to: record.reply_to,
            problem: record.problem,
            chain: record.chain,
            stop_reason: record.stop_reason,
            usage: record.usage,
        }
    }
}

pub(super) fn encode(json: &str) -> Vec<u8> {
    [&[VALUE_VERSION], json.as_bytes()].concat()
}

pub(super) fn decode<T: DeserializeOwned>(value: &[u8]) -> Result<T, Problem> {
    match value.split_first() {
        Some((&VALUE_VERSION, json)) => serde_json::from_slice(json).map_err(failed),
        _ => Err(failed("a stored value has an unknown version")),
    }
}
