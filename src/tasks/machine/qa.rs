//! What follows from a review.

use serde::{Deserialize, Serialize};

use super::{Halt, Limits, Stage, Task};
use crate::api::{Code, Problem, TaskRun};
use crate::tasks::report::{Report, Verdict};

/// This many rounds in a row without progress stop a task.
const MAX_STALLS: u32 = 3;

/// The rounds so far.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Qa {
    pub rounds: u32,
    /// The rounds that do not count against the limit, because the person has let it go on since.
    pub forgiven: u32,
    pub stalls: u32,
    /// The trees that were rejected. To come back to one is no progress.
    pub rejected: Vec<String>,
    pub last: Option<Review>,
}

/// One round's findings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Review {
    /// Git's id for the files that were reviewed.
    pub tree: String,
    pub checks: Vec<TaskRun>,
    pub report: Report,
}

impl Review {
    pub fn failed_checks(&self) -> impl Iterator<Item = &TaskRun> {
        self.checks.iter().filter(|check| !check.passed)
    }

    fn finds_the_same_as(&self, other: &Self) -> bool {
        self.report == other.report && self.failed_checks().eq(other.failed_checks())
    }

    /// What stands between the work and approval.
    pub fn objections(&self) -> String {
        let checks = self.failed_checks().map(|check| {
            let status =
                check.exit_code.map_or("a signal".into(), |it| format!("exit status {it}"));
            format!(
                "The check `{}` failed with {status}:\n\n{}",
                check.command,
                check.output.trim()
            )
        });
        let words = [&self.report.fix_request, &self.report.text].into_iter().flatten().next();
        let words = words.filter(|_| self.report.verdict != Verdict::Approved);
        checks.chain(words.cloned()).collect::<Vec<_>>().join("\n\n")
    }
}

impl Task {
    pub(super) fn take_review(&mut self, review: Review, limits: &Limits) {
        let Stage::Review(commit) = self.stage.clone() else { return };
        let qa = &mut self.qa;
        qa.rounds += 1;
        let is_checked = review.failed_checks().next().is_none();
        let verdict = review.report.verdict;
        if verdict == Verdict::Approved && is_checked {
            (qa.stalls, qa.last) = (0, Some(review));
            qa.rejected.clear();
            // A note that came during the review may ask for more, and no later prompt would carry it.
            if self.notes.iter().any(|note| !note.delivered && note.part.is_none()) {
                self.stage = Stage::Seal;
            } else {
                (self.stage, self.halt, self.remark) = (Stage::Ready(commit), None, None);
            }
            return;
        }

        let is_stuck = verdict == Verdict::Unclear
            || qa.rejected.contains(&review.tree)
            || qa.last.as_ref().is_some_and(|last| last.finds_the_same_as(&review));
        qa.stalls = if is_stuck { qa.stalls + 1 } else { 0 };
        // With nothing to repair, only another review can help.
        let is_repairable = verdict != Verdict::Unclear || !is_checked;
        if is_repairable {
            qa.rejected.push(review.tree.clone());
        }
        self.stage = if is_repairable { Stage::Fix } else { Stage::Seal };

        let code = match verdict {
            Verdict::Unclear if qa.stalls >= MAX_STALLS => Some(Code::TaskVerdictUnclear),
            _ if qa.stalls >= MAX_STALLS => Some(Code::TaskNoProgress),
            _ if qa.rounds - qa.forgiven >= limits.max_qa_rounds => Some(Code::TaskRoundLimit),
            _ => None,
        };
        if let Some(code) = code {
            let problem = Problem::new(code).with("rounds", qa.rounds);
            self.halt = Some(Halt::NeedsHuman(problem.because(review.objections())));
        }
        qa.last = Some(review);
    }
}
