//! The commands, events and records that the runtime and its front ends share.
//!
//! Nothing here knows ACP, the database or a window. `web/src/api/types.ts` is generated from these types.

mod backup;
mod browser;
mod command;
mod data;
mod event;
mod glossary;
mod memory;
mod message;
mod model_progress;
mod part;
mod problem;
mod question;
mod rows;
mod session;
mod settings;
mod setup;
mod sources;
mod state;
mod task;
mod toolkits;
#[cfg(test)]
mod typescript;
mod window;
mod wording;
mod writing;

pub use backup::BackupRequest;
pub use browser::{
    Automation, BrowserAction, BrowserEntry, BrowserOutcome, BrowserRequest, BrowserState,
    BrowserStatus, BrowserStep, Caution, SharedTab,
};
pub use command::{Command, Frame, NewMessage, PopoverAction, Reply, Request};
pub use data::{ExportFormat, Found, Hit, Imported, Progress, Search, Stretch};
pub use event::Event;
pub use glossary::{
    Definition, GlossaryReply, GlossaryRequest, Ingestion, TermEntry, TermKind, TermProposal,
};
pub use memory::{Fact, MAX_FACT_CHARS, MemoryRequest};
pub use message::{
    APP, Cost, Message, MessageId, MessageStatus, PERSON, Role, StopReason, Turn, TurnPhase, Usage,
};
pub use model_progress::{ModelProgress, size};
pub use part::{
    Diff, Image, Location, Part, PlanStep, StepStatus, Terminal, ToolCall, ToolContent, ToolKind,
    ToolStatus,
};
pub use problem::{Code, Problem};
pub use question::{
    Answer, Asks, Decider, Decision, Field, FieldKind, FieldValue, Outcome, Question, Rule, Scope,
};
pub use session::{
    Choice, LoginMethod, OptionKind, OptionValue, SessionInfo, SessionOption, SlashCommand,
};
pub use settings::{
    AgentEdit, AgentEntry, AgentForm, CommandLink, DownloadedModel, KeySource, LogLine, LogOrigin,
    Preference, ProviderEdit, ProviderEntry, SettingsReply, SettingsRequest, TestResult, Variable,
};
pub use setup::{
    AgentPick, FoundProgram, FoundServer, Installing, KeyedProvider, LocalModel, ModelList,
    PastedKey, SetupState, Survey,
};
pub use sources::{
    AuditEntry, Cell, Engine, QueryOutcome, QueryResult, Rows, SourceEdit, SourceEntry,
    SourceReply, SourceRequest, SourceSummary,
};
pub use state::{AgentState, AgentStatus, Channel, Language, Preferences, Snapshot, Status, Theme};
pub use task::{
    MAX_SPEC_BYTES, PhaseId, PhaseState, TASK_CHANNEL_PREFIX, TaskCast, TaskChanges, TaskCommand,
    TaskCriterion, TaskDetail, TaskDiff, TaskNote, TaskPart, TaskPhase, TaskRun, TaskSource,
    TaskStage, TaskState, TaskSummary, TaskTurn, TraceEntry, TraceKind,
};
pub(crate) use toolkits::with_toolkits;
pub use toolkits::{TOKEN_VARIABLE, TOOLKITS};
pub use window::{FromPage, Resize, Timing, ToPage, WindowMode, WindowState};
pub use wording::{label, label_with, set_label_language};
pub use writing::{Attachment, AttachmentSource, MAX_ATTACHED_BYTES, MAX_ATTACHMENTS, SavedPrompt};

/// The form in which names of agents and channels are compared: no leading `#` or `@`, lower case.
pub fn name_key(name: &str) -> String {
    bare_name(name).to_lowercase()
}

/// A name as it is shown and stored: trimmed, without a leading `#` or `@`.
pub fn bare_name(name: &str) -> &str {
    let name = name.trim();
    name.strip_prefix(['#', '@']).unwrap_or(name)
}

/// Whether `name` can be stored as a channel's.
pub fn is_channel_name(name: &str) -> bool {
    let is_plain = !name.contains(char::is_control) && bare_name(name) == name;
    is_plain && (1..=MAX_NAME_CHARS).contains(&name.chars().count())
}

/// On or off, as a person may type it.
pub fn read_switch(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "y" | "yes" | "on" | "true" => Some(true),
        "n" | "no" | "off" | "false" => Some(false),
        _ => None,
    }
}

/// The most characters in the name of an agent or a channel.
pub const MAX_NAME_CHARS: usize = 64;

/// The most bytes in one message from a person.
pub const MAX_MESSAGE_BYTES: usize = 8 << 20;
