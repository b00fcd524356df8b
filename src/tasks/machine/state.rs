//! A task as it is checkpointed. A field added later needs a default.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::qa::Qa;
use super::units::Unit;
use crate::api::{Cost, Problem, TaskChanges, TaskNote, TaskStage, TaskState};
use crate::config::Recipe;
use crate::tasks::plan::Plan;

/// All that is known of a task, but for its transcripts and its trace.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Task {
    pub number: u32,
    /// Part of the names of its folders and branches, so it never changes.
    pub name: String,
    pub repo: PathBuf,
    pub created: Timestamp,
    pub trace_id: String,
    pub origin: Origin,
    pub spec: String,
    /// What the spec is being drafted from.
    pub wish: Option<Wish>,
    pub is_approved: bool,
    /// The spec that the work so far is for.
    pub last_approved: Option<String>,
    /// Counts the specs that were approved. What a step did for an earlier one is not taken.
    pub edition: u32,
    pub stage: Stage,
    pub halt: Option<Halt>,
    pub errand: Option<Errand>,
    /// What the person should know although nothing is held up.
    pub remark: Option<Problem>,
    pub plan: Option<Plan>,
    pub units: Vec<Unit>,
    /// Of the steps that have not succeeded yet, oldest first.
    pub attempts: Vec<(Step, Attempt)>,
    pub qa: Qa,
    pub notes: Vec<TaskNote>,
    pub spent: Spent,
    /// What had been spent when the budgets last began anew.
    pub forgiven: Spent,
    pub extent: Option<Extent>,
    pub pull_request: Option<String>,
}

/// Where the work starts and where it goes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub target: String,
    /// The commit that the task's branch starts at.
    pub base: String,
    /// What `.sidekicks.yaml` says in that commit.
    pub recipe: Recipe,
}

/// A change that is described, but has no spec yet.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Wish {
    pub text: String,
    pub conversation: String,
    /// The person has passed the review in advance.
    pub approve: bool,
}

/// How far the work has come.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    #[default]
    Plan,
    Code,
    /// Whatever is in the worktree is committed, to be reviewed.
    Seal,
    /// This commit is reviewed. Whatever differs from it is a reviewer's or a check's.
    Review(String),
    Fix,
    /// The target branch is merged into the task's.
    Sync,
    /// This commit is approved.
    Ready(String),
    Merged,
    Discarded,
}

/// Why nothing runs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Halt {
    Paused(Problem),
    NeedsHuman(Problem),
}

/// What the person has asked to be done with the work.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Errand {
    Merge,
    /// Asks git whether a merge that was cut off took place.
    Confirm,
    Publish,
    /// Removes the worktrees and branches.
    Sweep,
    /// Sets aside what a review that was cut off has changed, before the person edits there.
    Tidy,
}

/// An effect. Each can be cut off at any point and run again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Draft,
    Plan,
    /// Builds the unit with this index.
    Code(usize),
    /// Merges that unit's own branch into the task's.
    Combine(usize),
    Seal,
    Review,
    Fix,
    Sync,
    Errand(Errand),
}

/// A try that failed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub problem: Problem,
    /// What the agent did and said.
    pub tried: String,
}

/// Time and money.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Spent {
    pub millis: u64,
    pub cost: Option<Cost>,
}

/// The work on the task's branch, as last measured.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Extent {
    pub from: String,
    pub to: String,
    pub changes: TaskChanges,
}

impl Spent {
    pub fn amount(&self) -> f64 {
        self.cost.as_ref().map_or(0.0, |cost| cost.amount)
    }

    pub(super) fn add(&mut self, more: Self) {
        self.millis += more.millis;
        if let Some(cost) = more.cost {
            self.cost = Some(Cost { amount: self.amount() + cost.amount, ..cost });
        }
    }
}

impl Task {
    /// As the person types it.
    pub fn id(&self) -> String {
        format!("{:03}", self.number)
    }

    /// `003-health-endpoint`.
    pub fn full_name(&self) -> String {
        format!("{}-{}", self.id(), self.name)
    }

    pub fn state(&self) -> TaskState {
        let is_waiting = !self.is_approved && self.wish.is_none();
        match (&self.stage, &self.halt) {
            (Stage::Merged, _) => TaskState::Merged,
            (Stage::Discarded, _) => TaskState::Discarded,
            _ if is_waiting => TaskState::SpecReview,
            (_, Some(Halt::Paused(_))) => TaskState::Paused,
            (_, Some(Halt::NeedsHuman(_))) => TaskState::NeedsHuman,
            _ if !self.is_approved => TaskState::SpecReview,
            (Stage::Plan, _) => TaskState::Planning,
            (Stage::Code, _) => TaskState::Coding,
            (Stage::Seal | Stage::Review(_), _) => TaskState::Qa,
            (Stage::Fix | Stage::Sync, _) => TaskState::Fixing,
            (Stage::Ready(_), _) => TaskState::Ready,
        }
    }

    pub fn shown_stage(&self) -> TaskStage {
        match self.stage {
            Stage::Merged | Stage::Discarded => TaskStage::Merge,
            _ if !self.is_approved => TaskStage::Spec,
            Stage::Plan => TaskStage::Plan,
            Stage::Code => TaskStage::Code,
            Stage::Seal | Stage::Review(_) | Stage::Fix | Stage::Sync => TaskStage::Qa,
            Stage::Ready(_) => TaskStage::Merge,
        }
    }

    pub fn reason(&self) -> Option<&Problem> {
        match &self.halt {
            Some(Halt::Paused(problem) | Halt::NeedsHuman(problem)) => Some(problem),
            None => self.remark.as_ref(),
        }
    }

    /// Whether it goes on by itself.
    pub fn is_working(&self) -> bool {
        let has_work = !matches!(self.stage, Stage::Ready(_) | Stage::Merged | Stage::Discarded);
        has_work && self.halt.is_none() && (self.is_approved || self.wish.is_some())
    }

    /// The failed tries of `step`, oldest first.
    pub fn attempts_at(&self, step: Step) -> impl Iterator<Item = &Attempt> {
        self.attempts.iter().filter(move |(it, _)| *it == step).map(|(_, attempt)| attempt)
    }
}
