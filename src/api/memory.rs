//! What agents are to remember, and the requests about it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// The most characters in one fact.
pub const MAX_FACT_CHARS: usize = 1000;

/// Something that agents are reminded of when it bears on a message.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Fact {
    /// Names it in requests.
    pub id: String,
    /// The fact.
    pub text: String,
    /// The name of the only channel that it holds in. `None` is everywhere.
    pub channel: Option<String>,
    /// It goes with every message, whatever that is about.
    pub pinned: bool,
    /// The agent that proposed it. `None` is the person.
    pub by: Option<String>,
    /// When it was last changed.
    #[cfg_attr(test, ts(type = "string"))]
    pub at: Timestamp,
}

/// Each is answered with [`super::Reply::Facts`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum MemoryRequest {
    /// Those that hold in `channel`, or else every fact. The latest first.
    List { channel: Option<String> },
    /// Adds a fact, or replaces the one with `id`. The answer is that fact.
    Save { id: Option<String>, text: String, channel: Option<String>, pinned: bool },
    /// The answer is the fact that is gone.
    Forget { id: String },
}
