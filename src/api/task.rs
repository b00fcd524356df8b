//! Coding tasks: what is shown of them, and what the person can do with them.
//!
//! [`super::Snapshot::tasks`] lists every task, and [`super::Event::Task`] keeps that list current. A view of one task
//! sends [`TaskCommand::Show`], and sends it again whenever the summary's `revision` changes.
//!
//! A task has a hidden channel, named by [`TaskSummary::channel`], that is in no list of channels. `history` reads it
//! like any other: each step is a prompt (role `user`, author `sidekicks`) and the agent's reply. Its live turns are in
//! the snapshot's `turns`, and its questions in `questions`, under that channel's name. [`TaskDetail::turns`] says
//! which role and phase each reply belongs to.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Cost, Diff, MessageId, Problem};

/// What the name of a task's hidden channel starts with. The task's id follows.
pub const TASK_CHANNEL_PREFIX: &str = "task/";

/// The most bytes in a spec or a note.
pub const MAX_SPEC_BYTES: usize = 256 << 10;

/// Where a task stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum TaskState {
    /// The spec waits for approval or, while the task is `busy`, is being drafted.
    SpecReview,
    /// The worktree is set up and the plan is written.
    Planning,
    /// The phases are built and combined.
    Coding,
    /// The checks and the reviewer run.
    Qa,
    /// What was rejected is repaired, or a conflict with the target branch is resolved.
    Fixing,
    /// By the person, a quit, a crash or a usage limit. `resume` goes on.
    Paused,
    /// It cannot go on alone. `resume` tries again.
    NeedsHuman,
    /// Approved and checked. It waits for merge, pull request or discard.
    Ready,
    /// Git has confirmed that the work is on the target branch.
    Merged,
    /// Given up.
    Discarded,
}

impl TaskState {
    /// Whether nothing more can happen to the task.
    pub fn is_final(self) -> bool {
        matches!(self, Self::Merged | Self::Discarded)
    }
}

/// The five stages of the progress bar, in order. Those before a task's own are done.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum TaskStage {
    Spec,
    Plan,
    Code,
    Qa,
    Merge,
}

/// A part that an agent plays. The planner also drafts specs, and the fixer also resolves conflicts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum TaskPart {
    Planner,
    Coder,
    Reviewer,
    Fixer,
}

/// A task in a list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TaskSummary {
    /// At least three digits, such as `003`.
    pub id: String,
    /// A few words of the title, such as `health-endpoint`.
    pub name: String,
    /// The spec's first heading or line.
    pub title: String,
    /// The repository's folder, with `~` for the home folder.
    pub repo: String,
    /// The name of its hidden channel: `task/` and the id.
    pub channel: String,
    /// Where it stands.
    pub state: TaskState,
    /// How far it has come, also while it is paused.
    pub stage: TaskStage,
    /// Why it is paused or needs a human. In other states, what the person should know, such as why a merge was refused.
    pub reason: Option<Problem>,
    /// Work is under way: a step, a draft, a merge or a push.
    pub busy: bool,
    /// The reviews that have ended. In the state `qa`, the round under way is one more.
    pub qa_rounds: u32,
    /// When it was created.
    #[cfg_attr(test, ts(type = "string"))]
    pub created: Timestamp,
    /// Changes whenever its detail, its trace or its diff may have.
    pub revision: u32,
}

/// All that is shown of one task. In JSON the summary's fields stand beside the others.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TaskDetail {
    /// As in the list.
    #[serde(flatten)]
    pub summary: TaskSummary,
    /// Markdown.
    pub spec: String,
    /// The branch that it starts from and is merged into.
    pub target: String,
    /// Its own branch, which exists from the first approval on.
    pub branch: String,
    /// Its worktree's absolute path, likewise.
    pub worktree: String,
    /// The absolute path of the folder in the repository that mirrors its spec, plan and reports.
    pub spec_dir: String,
    /// Shell lines that run once in each new worktree.
    pub setup: Vec<String>,
    /// Shell lines that must succeed.
    pub checks: Vec<String>,
    /// Commands that its agents may run unasked, beside those of the project's stack.
    pub allow: Vec<String>,
    /// Who plays each part.
    pub cast: Vec<TaskCast>,
    /// The planner's judgement, in its own word, such as `simple`.
    pub complexity: Option<String>,
    /// Empty until there is a plan.
    pub phases: Vec<TaskPhase>,
    /// From the latest report, or else from the spec.
    pub criteria: Vec<TaskCriterion>,
    /// How the checks ended in the latest round.
    pub check_results: Vec<TaskRun>,
    /// The latest report of the reviewer, as Markdown.
    pub report: Option<String>,
    /// What is committed on its branch, once there is something.
    pub changes: Option<TaskChanges>,
    /// The person's notes, oldest first.
    pub notes: Vec<TaskNote>,
    /// Every reply in its channel, finished or not, oldest first.
    pub turns: Vec<TaskTurn>,
    /// The time that it has worked, without pauses, up to the moment of this answer.
    pub seconds: u32,
    /// What its agents have reported, if anything.
    pub cost: Option<Cost>,
    /// The address of its pull request. The task stays `ready`.
    pub pull_request: Option<String>,
    /// Marks its lines in the runtime's log.
    pub trace_id: String,
}

/// The agent that plays one part.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TaskCast {
    /// The part.
    pub part: TaskPart,
    /// The agent's name.
    pub agent: String,
}

/// How far a phase or a subtask has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum PhaseState {
    /// Not begun, or begun and now paused.
    Pending,
    /// Being built or combined.
    Running,
    /// Committed on the task's branch.
    Done,
    /// Its attempts are used up.
    Failed,
}

/// A phase's id, as the planner wrote it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
#[expect(missing_docs, reason = "the names say it")]
pub enum PhaseId {
    Number(u32),
    Name(String),
}

impl std::fmt::Display for PhaseId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}

/// One phase of the plan.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TaskPhase {
    /// Unique in the plan.
    pub id: PhaseId,
    /// What it is to achieve.
    pub goal: String,
    /// How far it has come.
    pub state: PhaseState,
    /// It may run beside others.
    pub parallel: bool,
    /// The phases that must be done first.
    pub depends_on: Vec<PhaseId>,
    /// The goals of its subtasks, if it has any.
    pub subtasks: Vec<String>,
    /// The time of its ended turns, added up.
    pub seconds: u32,
}

/// One acceptance criterion.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TaskCriterion {
    /// One line of Markdown.
    pub text: String,
    /// `None` until a reviewer has said.
    pub met: Option<bool>,
}

/// A command that was run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TaskRun {
    /// The command line.
    pub command: String,
    /// Whether it succeeded.
    pub passed: bool,
    /// `None` if a signal ended it, or an agent ran it and did not say.
    pub exit_code: Option<i32>,
    /// The end of what it printed.
    pub output: String,
}

/// The size of a task's work.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TaskChanges {
    /// Files changed.
    pub files: usize,
    /// Lines added.
    pub added: usize,
    /// Lines removed.
    pub removed: usize,
}

/// Something that the person told a task's agents.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TaskNote {
    /// The words.
    pub text: String,
    /// The one part that it is for. `None` is whichever comes next.
    pub part: Option<TaskPart>,
    /// An agent has finished a turn with it in its prompt.
    pub delivered: bool,
}

/// What a reply in a task's channel was for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TaskTurn {
    /// The id of the live turn, and then of the stored reply, whose `reply_to` is the prompt.
    pub id: MessageId,
    /// The part that was played.
    pub part: TaskPart,
    /// Who played it.
    pub agent: String,
    /// What was done.
    pub kind: TraceKind,
    /// The phase, for a coder.
    pub phase: Option<PhaseId>,
}

/// What an entry of the trace records.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum TraceKind {
    Draft,
    Setup,
    Plan,
    Code,
    Checks,
    Review,
    Fix,
    Resolve,
    Merge,
    PullRequest,
}

/// One thing that an agent or the app did for a task.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TraceEntry {
    /// Entries sort by it. For an agent's turn, it is the reply's id.
    pub id: MessageId,
    /// What was done.
    pub kind: TraceKind,
    /// `None` is the app itself.
    pub agent: Option<String>,
    /// The phase, for a coder.
    pub phase: Option<PhaseId>,
    /// When it began.
    #[cfg_attr(test, ts(type = "string"))]
    pub at: Timestamp,
    /// How long it took. `None` while it runs, or if a crash cut it off.
    pub millis: Option<u32>,
    /// The tokens in the session at its end, if the agent reported them.
    #[cfg_attr(test, ts(type = "number | null"))]
    pub tokens: Option<u64>,
    /// What it cost, likewise.
    pub cost: Option<Cost>,
    /// What was run.
    pub commands: Vec<TaskRun>,
    /// The agent's thoughts, shortened. The reply has them whole.
    pub reasoning: String,
    /// Why it failed.
    pub problem: Option<Problem>,
}

/// Where a new task's spec comes from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum TaskSource {
    /// A finished spec.
    Spec { text: String },
    /// A finished spec in a file, whose path is absolute or from `~`.
    File { path: String },
    /// A wish, from which the planner drafts a spec.
    Sentence { text: String },
    /// The planner drafts a spec from the channel's current topic, and from `text`, which may be empty.
    Conversation { channel: String, text: String },
}

/// A request about tasks, sent as `{"type": "task", "action": …}`. All are answered out of order.
///
/// Unless its comment says otherwise, each is answered with [`super::Reply::Task`], the task as it then is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum TaskCommand {
    /// Answered with [`super::Reply::Tasks`].
    List,
    /// The local branches of the repository that holds the folder `repo`. Answered with [`super::Reply::Branches`].
    Branches { repo: String },
    /// Creates a task. `repo` is absolute or from `~`. Without `target`, it is the default branch. `approve` passes the spec review.
    New { repo: String, source: TaskSource, target: Option<String>, approve: bool },
    /// Only looks.
    Show { id: String },
    /// Replaces the spec. A task that was approved stops, and needs approval again.
    EditSpec { id: String, spec: String },
    /// Chooses the target branch, until the first approval. `setup` and `checks` are read again.
    SetTarget { id: String, target: String },
    /// Approves the spec. With `seen`, it fails with `task_spec_changed` unless that is still the spec.
    Approve { id: String, seen: Option<String> },
    /// Stops the steps under way. Their work stays.
    Pause { id: String },
    /// Goes on from `paused` or `needs_human`.
    Resume { id: String },
    /// Adds a note to the next prompt, or to the next one of `part`.
    Note { id: String, text: String, part: Option<TaskPart> },
    /// Merges a task that is `ready`. It fails with `task_conflict` when an agent must first resolve one: the task then goes through `fixing` and `qa` to `ready` again.
    Merge { id: String },
    /// Pushes a task that is `ready`, and opens a pull request.
    PullRequest { id: String },
    /// Stops the task, and removes its worktrees and branches. The front end asks first.
    Discard { id: String },
    /// What is committed on its branch, file by file. Answered with [`super::Reply::TaskDiff`].
    Diff { id: String },
    /// The same as one patch. Answered with [`super::Reply::TaskPatch`].
    Patch { id: String },
    /// Answered with [`super::Reply::TaskTrace`].
    Trace { id: String },
}

/// A task's changes, file by file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TaskDiff {
    /// A binary file has an empty patch.
    pub files: Vec<Diff>,
}
