//! Which pieces of the plan are built now, and where.

use serde::{Deserialize, Serialize};

use super::{Step, Task};
use crate::tasks::plan::{Phase, Plan};

/// What one coder builds: a phase, or one of its subtasks.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    /// Its index among the phases.
    pub phase: usize,
    pub subtask: Option<usize>,
    pub progress: Progress,
}

/// How far a unit has come.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    Waiting,
    /// Begun in the task's worktree, which nothing else may then use.
    Alone,
    /// Begun in a worktree of its own.
    Apart,
    /// This commit, on its own branch, waits to be combined.
    Built(String),
    /// The same, and its turn has come. A conflict may be open, so no other may overtake it.
    Combining(String),
    Done,
}

pub(super) fn of(plan: &Plan) -> Vec<Unit> {
    let split = |(index, phase): (usize, &Phase)| {
        let subtasks: Vec<_> = match phase.subtasks.len() {
            0 => vec![None],
            count => (0..count).map(Some).collect(),
        };
        let progress = Progress::Waiting;
        subtasks.into_iter().map(move |subtask| Unit {
            phase: index,
            subtask,
            progress: progress.clone(),
        })
    };
    plan.phases.iter().enumerate().flat_map(split).collect()
}

impl Task {
    pub fn phases(&self) -> &[Phase] {
        self.plan.as_ref().map_or(&[], |plan| &plan.phases)
    }

    pub fn is_phase_done(&self, phase: usize) -> bool {
        self.units.iter().all(|unit| unit.phase != phase || unit.progress == Progress::Done)
    }

    /// Begins the units whose dependencies are done, as far as there is room.
    pub(super) fn begin_units(&mut self, max_workers: usize) {
        if self.count(|it| matches!(it, Progress::Combining(_))) == 0 {
            for unit in &mut self.units {
                if let Progress::Built(commit) = &unit.progress {
                    unit.progress = Progress::Combining(commit.clone());
                    break;
                }
            }
        }
        for index in 0..self.units.len() {
            if self.count(|it| *it == Progress::Alone) > 0 {
                return;
            }
            if let Some(progress) = self.beginning(&self.units[index], max_workers) {
                self.units[index].progress = progress;
            }
        }
    }

    fn beginning(&self, unit: &Unit, max_workers: usize) -> Option<Progress> {
        let phase = self.phases().get(unit.phase)?;
        if unit.progress != Progress::Waiting
            || !phase.needs.iter().all(|needed| self.is_phase_done(*needed))
        {
            return None;
        }
        let is_at_rest = |it: &Progress| matches!(it, Progress::Waiting | Progress::Done);
        let is_parallel = |it: &Unit| self.phases().get(it.phase).is_some_and(|it| it.parallel);
        let goes_with = |it: &&Unit| it.phase == unit.phase || phase.parallel && is_parallel(it);
        if self.units.iter().any(|it| !is_at_rest(&it.progress) && !goes_with(&it)) {
            return None;
        }
        // A worktree costs a checkout and the setup, which only company makes worth while.
        let company =
            self.units.iter().filter(goes_with).filter(|it| it.progress != Progress::Done);
        if max_workers > 1 && company.count() > 1 {
            return (self.count(|it| *it == Progress::Apart) < max_workers)
                .then_some(Progress::Apart);
        }
        (self.count(is_at_rest) == self.units.len()).then_some(Progress::Alone)
    }

    pub(super) fn unit_steps(&self) -> Vec<Step> {
        let step = |(index, unit): (usize, &Unit)| match unit.progress {
            Progress::Alone | Progress::Apart => Some(Step::Code(index)),
            Progress::Combining(_) => Some(Step::Combine(index)),
            Progress::Waiting | Progress::Built(_) | Progress::Done => None,
        };
        self.units.iter().enumerate().filter_map(step).collect()
    }

    pub(super) fn count(&self, which: impl Fn(&Progress) -> bool) -> usize {
        self.units.iter().filter(|unit| which(&unit.progress)).count()
    }
}
