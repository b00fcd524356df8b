//! Tasks' checkpoints and traces. Their transcripts are messages, in channels that have no record.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::keys::Kind;
use super::{ChannelId, Store, Write, records};
use crate::api::{Problem, TraceEntry};

/// Far above the id of any listed channel, and still exact as a number in JavaScript.
const FIRST_TASK_CHANNEL: ChannelId = 1 << 40;

/// The hidden channel in which an agent reads a document for the glossary. No task has its number.
pub const READING_CHANNEL: ChannelId = FIRST_TASK_CHANNEL;

/// The hidden channel of the task with this number.
pub fn task_channel(number: u32) -> ChannelId {
    FIRST_TASK_CHANNEL + ChannelId::from(number)
}

/// Whether `channel` is a task's.
pub fn is_task_channel(channel: ChannelId) -> bool {
    channel >= FIRST_TASK_CHANNEL
}

/// What the keys of `kind` start with in the channel of any task. The task's number follows.
pub(super) fn prefix(kind: Kind) -> Vec<u8> {
    kind.named(&FIRST_TASK_CHANNEL.to_be_bytes()[..4])
}

fn key(number: u32) -> Vec<u8> {
    Kind::Task.named(format!("{number:03}"))
}

impl Store {
    /// Every task's checkpoint, oldest first. One that cannot be read does not hide the others.
    pub fn tasks<T: DeserializeOwned>(&self) -> Result<Vec<Result<T, Problem>>, Problem> {
        let found = self.task_numbers()?.into_iter().map(|number| self.task(number));
        Ok(found.filter_map(Result::transpose).collect())
    }

    /// One task's checkpoint.
    pub fn task<T: DeserializeOwned>(&self, number: u32) -> Result<Option<T>, Problem> {
        self.get(&key(number))
    }

    /// The number of every task, readable or not, in rising order.
    pub fn task_numbers(&self) -> Result<Vec<u32>, Problem> {
        let keys: Result<Vec<_>, _> = self.db.scan_prefix(Kind::Task.prefix()).keys().collect();
        let number = |key: &sled::IVec| str::from_utf8(key.get(1..)?).ok()?.parse().ok();
        let mut numbers: Vec<_> = keys?.iter().filter_map(number).collect();
        numbers.sort_unstable();
        Ok(numbers)
    }

    /// The channels of the tasks that are merged or discarded. Retention leaves the others alone.
    pub(super) fn finished_task_channels(&self) -> Result<Vec<ChannelId>, Problem> {
        let is_finished = |number: &u32| {
            let task = self.task::<serde_json::Value>(*number).ok().flatten().unwrap_or_default();
            matches!(task["stage"].as_str(), Some("merged" | "discarded"))
        };
        Ok(self.task_numbers()?.into_iter().filter(is_finished).map(task_channel).collect())
    }

    /// A task's trace, oldest first.
    pub fn trace(&self, task: u32) -> Result<Vec<TraceEntry>, Problem> {
        let values = self.db.scan_prefix(Kind::Trace.of(task_channel(task))).values();
        values.map(|value| records::decode(&value?)).collect()
    }
}

impl Write {
    /// Creates or replaces a task's checkpoint.
    pub fn task(&mut self, number: u32, checkpoint: &impl Serialize) {
        self.put(key(number), checkpoint);
    }

    /// Adds an entry to a task's trace, or replaces the one with its id.
    pub fn trace(&mut self, task: u32, entry: &TraceEntry) {
        self.put(Kind::Trace.at(task_channel(task), entry.id), entry);
    }
}
