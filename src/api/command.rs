//! What a client may ask, and the lines that travel on the socket.

use serde::{Deserialize, Serialize};

use super::data::{ExportFormat, Found, Imported, Progress, Search};
use super::writing::{Attachment, AttachmentSource, SavedPrompt};
use super::{
    AgentPick, Answer, Decision, Event, LoginMethod, Message, MessageId, ModelList, OptionValue,
    PastedKey, Problem, SessionInfo, Status, Survey,
};
use super::{TaskCommand, TaskDetail, TaskDiff, TaskSummary, TraceEntry};

/// A message that the person wants to send.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct NewMessage {
    /// Without one, the default channel.
    pub channel: Option<String>,
    /// The words. Mentions in them pick who answers.
    pub text: String,
    /// Picks who answers, whatever the text mentions.
    pub agent: Option<String>,
    /// Piped input. It follows the text, and mentions in it pick nobody.
    pub piped: Option<String>,
    /// The sender prints the replies itself, so they never count as unread.
    pub watched: Option<bool>,
    /// From `attach`, or from another message. With one, the text may be empty.
    pub attachments: Option<Vec<Attachment>>,
}

/// What to do with the popover.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum PopoverAction {
    /// Show it, if it is hidden.
    Show,
    /// Show it if hidden, and hide it if shown.
    Toggle,
}

/// A request to the runtime. Unless its comment says otherwise, it is answered with [`Reply::Done`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Command {
    /// Starts the events with a snapshot. Sent again, it gives a new snapshot.
    Subscribe,
    /// Answered with [`Reply::Status`].
    Status,
    /// The latest `limit` messages older than `before`. Answered with [`Reply::History`].
    History { channel: String, before: Option<MessageId>, limit: u32 },
    /// The first `limit` messages from the id `from` on, which need not exist. Answered with [`Reply::HistoryFrom`].
    HistoryFrom { channel: String, from: MessageId, limit: u32 },
    /// Sends the person's message `id` again with other words, as a new message. Answered with [`Reply::Sent`].
    Resend { channel: String, id: MessageId, text: String },
    /// Deletes a message that no turn depends on. Sessions that were given it still remember it.
    DeleteMessage { channel: String, id: MessageId },
    /// Stores a message and asks for replies. Answered with [`Reply::Sent`], once it is on disk.
    Send(NewMessage),
    /// Asks the author of the stored reply `id` to answer the same message again. Answered with [`Reply::Sent`].
    Retry { channel: String, id: MessageId },
    /// Has `agent` take over from the reply or turn `from`, or else from the latest reply. It becomes a member if it is not one. Answered with [`Reply::Sent`].
    Continue { channel: String, agent: String, from: Option<MessageId> },
    /// Cancels every turn of these chains, running or queued, and their hand-offs.
    Stop { chains: Vec<MessageId> },
    /// Takes back the person's message `id` while all its turns are still queued.
    Unqueue { channel: String, id: MessageId },
    /// Gives every member a fresh session from the next message on. The history stays.
    NewTopic { channel: String },
    /// Opens the agent's session in a channel, so that its commands and options are known. Answered with [`Reply::Session`], out of order.
    OpenSession { channel: String, agent: String },
    /// Sets one of the session's options and remembers it for the channel. Answered with [`Reply::Session`], out of order.
    SetOption { channel: String, agent: String, option: String, value: OptionValue },
    /// Stores a copy of a file, to be sent. One for a `draft` outlasts a restart. Answered with [`Reply::Attachments`], out of order.
    Attach { source: AttachmentSource, draft: bool },
    /// Keeps these copies for a draft, whatever becomes of their messages. Answered with [`Reply::Attachments`]: those that exist.
    KeepAttachments { attachments: Vec<Attachment> },
    /// Deletes these copies, but for those that a message has.
    DiscardAttachments { attachments: Vec<Attachment> },
    /// Answered with [`Reply::Picture`], out of order.
    AttachedPicture { attachment: Attachment },
    /// Looks for files in the channel's folder by a piece of their path. Answered with [`Reply::Files`], out of order.
    FindFiles { channel: String, query: String },
    /// Answered with [`Reply::SavedPrompts`].
    SavedPrompts,
    /// Saves a new prompt, or one that `replaces` the one with that name. Answered with [`Reply::SavedPrompts`].
    SavePrompt { prompt: SavedPrompt, replaces: Option<String> },
    /// Answered with [`Reply::SavedPrompts`].
    DeletePrompt { name: String },
    /// Answers a question. The first answer wins.
    Answer { question: String, answer: Answer },
    /// Forgets a rule.
    Revoke { rule: String },
    /// The latest `limit` decisions. Answered with [`Reply::Decisions`].
    Decisions { limit: u32 },
    /// Starts the agent if need be. Answered with [`Reply::LoginMethods`], out of order.
    LoginMethods { agent: String },
    /// Logs in, and then lets the agent's waiting messages go. Answered out of order, once that is done or, for a terminal method, once a terminal window has been opened for it.
    Login { agent: String, method: String },
    /// The person has logged in by other means: lets the agent's waiting messages go.
    LoggedIn { agent: String },
    /// The person has seen the channel's replies.
    MarkRead { channel: String },
    /// Creates a channel with a folder of its own. Answered with [`Reply::Channel`].
    CreateChannel { name: String, agents: Vec<String> },
    /// Replaces a channel's members.
    SetMembers { channel: String, agents: Vec<String> },
    /// Renames a channel that has no turn under way. Answered with [`Reply::Channel`].
    RenameChannel { channel: String, name: String },
    /// Gives a channel a folder that exists, absolute or from `~`. Without one, it gets its own back.
    SetFolder { channel: String, folder: Option<String> },
    /// Puts a channel away, or brings it back.
    ArchiveChannel { channel: String, archived: bool },
    /// Deletes a channel that has no turn under way, with its messages. Its folder stays.
    DeleteChannel { channel: String },
    /// Ends the agent's process, with any turn in it, and starts a new one.
    RestartAgent { agent: String },
    /// Answered with [`Reply::Found`], out of order.
    Search(Search),
    /// Starts an export of one channel's messages, or of everything. Answered with its first [`Reply::Page`].
    Export { channel: Option<String>, format: ExportFormat },
    /// Answered with the next [`Reply::Page`] of this connection's export.
    ExportMore,
    /// Writes an export to `file`, whole or not at all. Answered with [`Reply::Exported`], out of order.
    ExportFile { channel: Option<String>, format: ExportFormat, file: String },
    /// Adds what is new in `file`, which errors call `name`. Only with `trust` do its rules and options count. Answered with [`Reply::Imported`], out of order.
    Import { file: String, name: Option<String>, trust: bool },
    /// Imports the history that the moved configuration `file` has left, and is answered as an import is; or declines it for good.
    Adopt { file: String, decline: bool },
    /// Something about backups. Answered out of order.
    Backup { request: super::BackupRequest },
    /// Answered with [`Reply::Progress`].
    Progress,
    /// Looks for agents and model servers on this computer. Answered with [`Reply::Survey`], out of order.
    Survey,
    /// Tests `key` and stores it if it works, or without one tests the key that is set. Answered with [`Reply::Models`], out of order.
    TestKey { provider: String, key: Option<PastedKey> },
    /// Adds an agent to the configuration unless it is there, and addresses it in `channel` or else the default one. Answered with [`Reply::Channel`], out of order.
    AddAgent { pick: AgentPick, channel: Option<String> },
    /// Stops the installation of an adapter. Its `add_agent` fails with `setup_cancelled`.
    CancelInstall,
    /// Reads or changes the settings. Answered with [`Reply::Settings`], out of order unless it sets a preference.
    Settings { request: super::SettingsRequest },
    /// Reads or changes the glossary. Answered with [`Reply::Glossary`].
    Glossary { request: Box<super::GlossaryRequest> },
    /// Something about a task. [`TaskCommand`] says how each is answered.
    Task { action: TaskCommand },
    /// Reads or changes what is remembered. Answered with [`Reply::Facts`].
    Memory { request: super::MemoryRequest },
    /// Asks a database, or changes the sources. Answered with [`Reply::Sources`], out of order.
    Sources { request: Box<super::SourceRequest> },
    /// Once this is answered, the connection carries MCP and nothing else. An agent's `token` decides its channel.
    Mcp { toolkit: String, channel: Option<String>, token: Option<String> },
    /// Something about the browser toolkit. [`super::BrowserRequest`] says how each is answered.
    Browser { request: super::BrowserRequest },
    /// Says that this connection is the menu-bar app, and what is wrong there. Sent again, it replaces the problems.
    Desktop { pid: u32, problems: Vec<Problem> },
    /// Passed on to the menu-bar app. Fails with `no_desktop` when none is attached.
    Popover { action: PopoverAction },
    /// Stops the runtime, its agents and the menu-bar app.
    Quit,
}

/// The result of a [`Command`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Reply {
    /// Nothing to report.
    Done,
    /// The runtime's state.
    Status(Status),
    /// Oldest first; `more` says whether older ones exist.
    History { messages: Vec<Message>, more: bool },
    /// Oldest first; `next` is the message after them, if there is one.
    HistoryFrom { messages: Vec<Message>, next: Option<MessageId> },
    /// The channel's name as stored, the chain that has begun, and its first turns.
    Sent { channel: String, chain: MessageId, turns: Vec<MessageId> },
    /// Stored copies of files.
    Attachments(Vec<Attachment>),
    /// An attached picture.
    Picture(super::Image),
    /// Relative paths, best first; `cut` says that the folder was too large to look through whole.
    Files { paths: Vec<String>, cut: bool },
    /// All of them, by name.
    SavedPrompts(Vec<SavedPrompt>),
    /// The session as it now is.
    Session(SessionInfo),
    /// Oldest first.
    Decisions(Vec<Decision>),
    /// How the browser toolkit stands.
    Browser(super::BrowserStatus),
    /// Oldest first.
    BrowserLog(Vec<super::BrowserEntry>),
    /// One page of hits.
    Found(Found),
    /// Whole lines of an export. Empty at its end.
    Page(String),
    /// How many messages the file has.
    Exported { messages: usize },
    /// What was added, and what was left out.
    Imported(Imported),
    /// Of the latest import or export to a file.
    Progress(Progress),
    /// In the agent's order.
    LoginMethods(Vec<LoginMethod>),
    /// The channel's name as stored.
    Channel { name: String },
    /// What was found.
    Survey(Survey),
    /// What the request's own comment says.
    Settings(super::SettingsReply),
    /// The models of a provider that accepted the key.
    Models(ModelList),
    /// What the request's own comment says.
    Facts(Vec<super::Fact>),
    /// What the request's own comment says.
    Sources(super::SourceReply),
    /// Every task, oldest first.
    Tasks(Vec<TaskSummary>),
    /// What the request's own comment says.
    Glossary(super::GlossaryReply),
    /// One task.
    Task(Box<TaskDetail>),
    /// A task's changes.
    TaskDiff(TaskDiff),
    /// A task's changes as git prints them.
    TaskPatch(String),
    /// A task's trace, oldest first.
    TaskTrace(Vec<TraceEntry>),
    /// A repository's own folder, its local branches, and the default one.
    Branches { repo: String, branches: Vec<String>, default: String },
}

/// One line from a client.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Request {
    /// Chosen by the client and repeated in the answer.
    pub id: u32,
    /// What to do.
    pub command: Command,
}

/// One line from the runtime. Commands of one connection are answered in order, but for those that say otherwise.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Frame {
    /// The first line: the runtime has finished starting.
    Hello { version: String, pid: u32 },
    /// Request `id` succeeded.
    Reply { id: u32, reply: Reply },
    /// Request `id` failed.
    Failed { id: u32, problem: Problem },
    /// For a subscriber.
    Event(Event),
}
