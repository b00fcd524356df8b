//! One line of an export, written and read.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::Timestamp;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use ulid::Ulid;

use crate::api::{
    Attachment, Code, MAX_NAME_CHARS, Message, MessageId, MessageStatus, Part, Problem, Role,
    bare_name, is_channel_name,
};
use crate::store::{ChannelRecord, Record, SHAPES, Shape, Store};

const CHANNEL: &str = "channel";
const REMOVED: &str = "removed";
/// The type of a backup's last line.
pub(super) const LABEL: &str = "backup";

pub(super) enum Line {
    Message(Box<Incoming>),
    Channel(Box<ChannelRecord>),
    Record {
        shape: &'static Shape,
        channel: Option<String>,
        record: Record,
    },
    /// In a backup of changes: the store's key of what has gone.
    Removed(Vec<u8>),
    /// What a backup says of itself.
    Label,
    /// Of a type that a later version has.
    Unknown,
}

/// A message that has no place yet.
pub(super) struct Incoming {
    /// Its id is nil unless the line's is a ULID.
    pub message: Message,
    /// The line's id, in whatever form.
    pub label: Option<String>,
    /// The bytes of those of its attachments that the line has them for.
    pub files: Vec<(Attachment, Vec<u8>)>,
}

/// What is read of an entry of `attachments`. The rest is in the message's parts.
#[derive(Deserialize)]
struct File {
    id: Ulid,
    data: Option<String>,
}

/// The fields that `history --json` has, and then whatever else the message holds.
pub(super) fn of_message(message: &Message, store: &Store) -> Value {
    let Message {
        id,
        channel,
        author,
        role,
        parts,
        status,
        at,
        reply_to,
        problem,
        chain,
        stop_reason,
        usage,
    } = message;
    let is_plain =
        *role != Role::Notice && matches!(&parts[..], [Part::Text { text }] if !text.is_empty());
    let files: Vec<_> = Attachment::among(parts).map(|it| of_file(it, store)).collect();
    let mut line = json!({
        "id": id,
        "channel": channel,
        "author": author,
        "role": role,
        "text": message.text(),
        "status": status,
        "at": format!("{at:.3}"),
    });
    for (name, value) in [
        ("problem", json!(problem.as_ref().map(Problem::with_sentences))),
        ("parts", json!((!is_plain).then_some(parts))),
        ("reply_to", json!(reply_to)),
        ("chain", json!(chain)),
        ("stop_reason", json!(stop_reason)),
        ("usage", json!(usage)),
        ("attachments", (!files.is_empty()).then_some(files).into()),
    ] {
        if !value.is_null() {
            line[name] = value;
        }
    }
    line
}

/// A copy that has gone or changed does not keep the rest from being saved.
fn of_file(attachment: &Attachment, store: &Store) -> Value {
    let mut value = json!(attachment);
    match store.read_attachment(attachment) {
        Ok(bytes) if bytes.len() != attachment.size => tracing::warn!("{}", attachment.missing()),
        Ok(bytes) => value["data"] = BASE64_STANDARD.encode(bytes).into(),
        Err(problem) => tracing::warn!("{problem}"),
    }
    value
}

/// Without its id, which means nothing in another database.
pub(super) fn of_channel(channel: &ChannelRecord) -> Value {
    let mut value = json!(channel);
    value.as_object_mut().and_then(|fields| fields.shift_remove("id"));
    json!({ "type": CHANNEL, "value": value })
}

/// With its id, which names its folder and its drafts.
pub(super) fn of_backed_up_channel(channel: &ChannelRecord) -> Value {
    json!({ "type": CHANNEL, "value": channel })
}

pub(super) fn of_removal(key: &[u8]) -> Value {
    json!({ "type": REMOVED, "key": BASE64_STANDARD.encode(key) })
}

pub(super) fn of_record(shape: &Shape, channel: &str, Record { key, value }: Record) -> Value {
    match shape.is_in_channel {
        true => json!({ "type": shape.name, "channel": channel, "key": key, "value": value }),
        false => json!({ "type": shape.name, "key": key, "value": value }),
    }
}

/// The error says what is wrong with the line.
pub(super) fn read(text: &str) -> Result<Line, String> {
    let Value::Object(fields) = crate::json::parse(text).map_err(not_json)? else {
        return Err("it isn't a JSON object".into());
    };
    let mut fields = Fields(fields);
    let Some(kind) = fields.optional::<String>("type")? else { return fields.message() };
    match SHAPES.iter().find(|shape| shape.name == kind) {
        Some(shape) => fields.record(shape),
        None if kind == CHANNEL => fields.channel(),
        None if kind == REMOVED => Ok(fields.removal().map_or(Line::Unknown, Line::Removed)),
        None if kind == LABEL => Ok(Line::Label),
        None if kind == "message" || fields.has_all(["role", "text"]) => fields.message(),
        None => Ok(Line::Unknown),
    }
}

/// Without serde's "line 1", which would contradict the line's number in the file.
fn not_json(error: serde_json::Error) -> String {
    let cause = error.to_string();
    let cause = cause.split(" at line ").next().unwrap_or_default();
    format!("it isn't JSON: {cause}, at column {}", error.column())
}

struct Fields(Map<String, Value>);

impl Fields {
    fn message(mut self) -> Result<Line, String> {
        let label = self.optional::<Value>("id")?.map(|id| match id {
            Value::String(text) => text,
            other => other.to_string(),
        });
        let id = label.as_ref().and_then(|it| Ulid::from_string(it).ok()).unwrap_or(Ulid::nil());
        let mut message = Message {
            id: MessageId(id),
            channel: channel_name(&self.required::<String>(CHANNEL)?)?,
            author: self.required("author")?,
            role: self.choice("role")?.ok_or_else(|| missing("role"))?,
            parts: self.optional("parts")?.unwrap_or_default(),
            status: self.choice("status")?.unwrap_or(MessageStatus::Done),
            at: time(&self.required::<String>("at")?)?,
            reply_to: self.optional("reply_to")?,
            problem: self.optional("problem")?,
            chain: self.optional("chain")?,
            stop_reason: self.optional("stop_reason")?,
            usage: self.optional("usage")?,
        };
        if message.author.trim().is_empty() {
            return Err("“author” is empty".into());
        }
        set_text(&mut message, self.required("text")?);
        let files = self.files(&message.parts)?;
        Ok(Line::Message(Box::new(Incoming { message, label, files })))
    }

    fn files(&mut self, parts: &[Part]) -> Result<Vec<(Attachment, Vec<u8>)>, String> {
        let sizes: Vec<_> = Attachment::among(parts).map(|it| it.size).collect();
        Attachment::check_limits(sizes.into_iter()).map_err(|problem| problem.title())?;
        let listed: Vec<File> = self.optional("attachments")?.unwrap_or_default();
        let with_data = listed.into_iter().filter_map(|file| Some((file.id, file.data?)));
        let read = |(id, data): (Ulid, String)| {
            let part = Attachment::among(parts).find(|it| it.id == id);
            let bytes = BASE64_STANDARD.decode(data).ok();
            let file = part.cloned().zip(bytes).filter(|(part, bytes)| part.size == bytes.len());
            file.ok_or_else(|| format!("“attachments”: {id} isn't the file that “parts” describes"))
        };
        with_data.map(read).collect()
    }

    fn channel(mut self) -> Result<Line, String> {
        let mut channel: ChannelRecord = self.required("value")?;
        if !channel.deleted {
            channel.name = channel_name(&channel.name)?;
        }
        Ok(Line::Channel(Box::new(channel)))
    }

    fn record(mut self, shape: &'static Shape) -> Result<Line, String> {
        let channel = shape.is_in_channel.then(|| channel_name(&self.required::<String>(CHANNEL)?));
        let record = Record { key: self.required("key")?, value: self.required("value")? };
        shape.check(&record)?;
        Ok(Line::Record { shape, channel: channel.transpose()?, record })
    }

    fn removal(mut self) -> Option<Vec<u8>> {
        BASE64_STANDARD.decode(self.required::<String>("key").ok()?).ok()
    }

    fn has_all(&self, names: [&str; 2]) -> bool {
        names.iter().all(|name| self.0.contains_key(*name))
    }

    fn required<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, String> {
        self.optional(name)?.ok_or_else(|| missing(name))
    }

    /// One of a few words, in any letter case.
    fn choice<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>, String> {
        if let Some(Value::String(word)) = self.0.get_mut(name) {
            *word = word.trim().to_lowercase();
        }
        self.optional(name)
    }

    fn optional<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>, String> {
        let value = self.0.get_mut(name).map(Value::take).unwrap_or_default();
        serde_json::from_value(value).map_err(|error| format!("“{name}”: {}", brief(&error)))
    }
}

fn missing(name: &str) -> String {
    format!("“{name}” is missing")
}

/// A value may be as long as its line.
fn brief(text: &impl ToString) -> String {
    text.to_string().chars().take(200).collect()
}

fn channel_name(written: &str) -> Result<String, String> {
    let name = bare_name(written).trim();
    if is_channel_name(name) {
        return Ok(name.into());
    }
    Err(format!("“{}” can't name a channel: use 1 to {MAX_NAME_CHARS} characters", brief(&name)))
}

fn time(written: &str) -> Result<Timestamp, String> {
    written.trim().parse().map_err(|_| {
        let written = brief(&written);
        format!("“at”: “{written}” isn't a time with a zone, such as 2026-03-01T09:30:00Z")
    })
}

/// `text` wins over the words in the parts, for somebody who edits an export. A notice's is only a translation.
fn set_text(message: &mut Message, text: String) {
    if message.role == Role::Notice {
        if message.parts.is_empty() && !text.is_empty() {
            message.parts.push(Part::Note { problem: Problem::new(Code::Other).because(text) });
        }
    } else if Part::words(&message.parts) != text {
        message.parts.retain(|part| !matches!(part, Part::Text { .. }));
        message.parts.extend((!text.is_empty()).then_some(Part::Text { text }));
    }
}
