//! The pieces that a message is made of. They are stored as they are here.

use serde::{Deserialize, Serialize};

use super::{Attachment, ModelProgress, Problem};

/// One piece of a message, in the order in which it arrived.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Part {
    /// Words: Markdown from an agent, plain text from a person.
    Text { text: String },
    /// The agent's reasoning.
    Thought { text: String },
    /// A tool call.
    Tool(ToolCall),
    /// The agent's plan. A turn has at most one, which is updated in place.
    Plan { steps: Vec<PlanStep> },
    /// A picture.
    Image(Image),
    /// A file on a person's message.
    Attachment(Attachment),
    /// A command that the app ran for the agent.
    Terminal(Terminal),
    /// A query that the agent ran, with its rows.
    Query(Box<super::QueryResult>),
    /// Something the app has to say at this point of the reply, such as a cut.
    Note { problem: Problem },
}

impl Part {
    /// The words among `parts`, without thoughts or tool calls.
    pub fn words(parts: &[Part]) -> String {
        let texts = parts.iter().filter_map(|part| match part {
            Part::Text { text } => Some(text.as_str()),
            _ => None,
        });
        texts.collect()
    }

    /// Roughly what it takes in memory.
    pub fn bytes(&self) -> usize {
        let content = |content: &ToolContent| match content {
            ToolContent::Text { text, .. } => text.len(),
            ToolContent::Diff(diff) => diff.patch.len(),
            ToolContent::Image(image) => image.data.len(),
        };
        let texts = match self {
            Part::Text { text } | Part::Thought { text } => text.len(),
            Part::Tool(call) => {
                let detail = call.detail.as_ref().map_or(0, String::len);
                call.title.len() + detail + call.content.iter().map(content).sum::<usize>()
            }
            Part::Plan { steps } => steps.iter().map(|step| step.text.len()).sum(),
            Part::Image(image) => image.data.len(),
            Part::Attachment(attachment) => attachment.name.len(),
            Part::Terminal(terminal) => terminal.command.len() + terminal.output.len(),
            Part::Query(query) => {
                query.sql.len()
                    + query.definitions.iter().map(|it| it.definition.len()).sum::<usize>()
                    + query.table.rows.iter().flatten().map(super::Cell::bytes).sum::<usize>()
            }
            Part::Note { problem } => problem.details.len(),
        };
        texts + size_of::<Self>()
    }
}

/// A tool call, as far as it is known.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct ToolCall {
    /// What it does, in the agent's words.
    pub title: String,
    /// What sort of thing it does, by the agent's account.
    pub kind: ToolKind,
    /// How far it has come.
    pub status: ToolStatus,
    /// Its command line or, failing that, its arguments.
    pub detail: Option<String>,
    /// The files that it touches.
    pub locations: Vec<Location>,
    /// What it produced or proposes.
    pub content: Vec<ToolContent>,
    /// Set if it stands for a local model's step, which a front end can word by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub progress: Option<ModelProgress>,
    /// Set if the browser toolkit proposes it, which a front end can word by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub browser: Option<Box<super::BrowserStep>>,
}

/// What sort of thing a tool call does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum ToolKind {
    Read,
    Search,
    Think,
    Fetch,
    Edit,
    Delete,
    Move,
    Execute,
    SwitchMode,
    #[default]
    Other,
}

/// How far a tool call has come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ToolStatus {
    /// Announced or under way.
    #[default]
    Running,
    /// Completed.
    Done,
    /// The agent reported a failure.
    Failed,
    /// The turn ended and the agent never said how the call went.
    Unfinished,
}

/// A place in a file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Location {
    /// Relative to the session's folder when it is inside it.
    pub path: String,
    /// As the agent counts.
    pub line: Option<u32>,
}

/// Something that a tool call produced or proposes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum ToolContent {
    /// Output; `cut` says that its end was left out.
    Text { text: String, cut: bool },
    /// A change to a file.
    Diff(Diff),
    /// A picture.
    Image(Image),
}

/// A change to one file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Diff {
    /// Relative to the session's folder when it is inside it.
    pub path: String,
    /// Unified hunks without the file header: each line starts with `@@`, a space, `+`, `-` or `\`.
    pub patch: String,
    /// Lines added.
    pub added: usize,
    /// Lines removed.
    pub removed: usize,
    /// The end of the patch was left out.
    pub cut: bool,
}

/// A picture that an agent sent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Image {
    /// One of `image/png`, `image/jpeg`, `image/gif` and `image/webp`.
    pub mime: String,
    /// Base64, and nothing else.
    pub data: String,
}

/// One step of a plan.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlanStep {
    /// What is to be done.
    pub text: String,
    /// How far it had come when the agent last said. In a stored message nothing is still under way.
    pub status: StepStatus,
}

/// How far a step of a plan has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum StepStatus {
    Pending,
    InProgress,
    Done,
}

/// A command that the app ran for an agent.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Terminal {
    /// The command line.
    pub command: String,
    /// The end of its output, as it was written, escape sequences included.
    pub output: String,
    /// How many bytes came before that.
    pub dropped: usize,
    /// `Done` is exit status 0, and `Unfinished` is ended with the turn.
    pub status: ToolStatus,
    /// Its exit status, unless a signal ended it.
    pub exit_code: Option<u32>,
}
