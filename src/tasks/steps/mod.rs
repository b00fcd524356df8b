//! The machine's effects. A step may be cut off anywhere and run again, so each first looks at what is there.

mod building;
mod errands;
mod reviewing;
mod shell;
mod turn;
mod workplace;

use std::sync::Arc;

use jiff::Timestamp;
use tokio_util::sync::CancellationToken;

use super::Workshop;
use super::driver::Handle;
use super::machine::{Errand, Outcome, Setback, Step, Task};
use super::plan::Phase;
use crate::api::{Problem, TraceEntry, TraceKind};
use crate::config::Config;
use crate::git::Repository;
use crate::store::Write;

/// What a step begins with.
pub struct Context {
    pub workshop: Arc<Workshop>,
    pub config: Arc<Config>,
    pub handle: Handle,
    /// As it was when the step began.
    pub task: Arc<Task>,
    pub step: Step,
    /// Ends an agent's turn and a shell line. Git is always left to finish.
    pub stop: CancellationToken,
}

/// A step under way.
struct Work {
    context: Context,
    repository: Repository,
}

type Ended = Result<Outcome, Setback>;

impl Context {
    pub async fn run(self) -> Ended {
        let work = Work { repository: self.workshop.repository(&self.task).await?, context: self };
        match work.context.step {
            Step::Draft => work.draft().await,
            Step::Plan => work.plan().await,
            Step::Code(unit) => work.code(unit).await,
            Step::Combine(unit) => work.combine(unit).await,
            Step::Seal => work.seal().await,
            Step::Review => work.review().await,
            Step::Fix => work.fix().await,
            Step::Sync => work.sync().await,
            Step::Errand(Errand::Merge) => work.traced(TraceKind::Merge, work.merge()).await,
            Step::Errand(Errand::Publish) => {
                work.traced(TraceKind::PullRequest, work.publish()).await
            }
            Step::Errand(Errand::Confirm) => work.confirm().await,
            Step::Errand(Errand::Sweep) => work.sweep().await,
            Step::Errand(Errand::Tidy) => work.tidy().await,
        }
    }
}

impl Work {
    fn task(&self) -> &Task {
        &self.context.task
    }

    /// The phase that this step builds or combines.
    fn phase(&self) -> Option<&Phase> {
        let (Step::Code(unit) | Step::Combine(unit)) = self.context.step else { return None };
        self.task().phases().get(self.task().units.get(unit)?.phase)
    }

    /// An entry that begins now.
    fn entry(&self, kind: TraceKind) -> TraceEntry {
        TraceEntry {
            id: self.context.workshop.services.store.next_id(),
            kind,
            agent: None,
            phase: self.phase().map(|phase| phase.id.clone()),
            at: Timestamp::now(),
            millis: None,
            tokens: None,
            cost: None,
            commands: Vec::new(),
            reasoning: String::new(),
            problem: None,
        }
    }

    /// Puts `entry` in the trace, where it reaches the disk with the next checkpoint.
    async fn record(&self, entry: &TraceEntry) -> Result<(), Problem> {
        let mut write = Write::default();
        write.trace(self.task().number, entry);
        self.context.workshop.services.store.stage(write)?;
        self.context.handle.touch().await;
        Ok(())
    }

    /// Records that `entry` ends now.
    async fn conclude(&self, entry: TraceEntry) -> Result<(), Problem> {
        let millis = Timestamp::now().as_millisecond() - entry.at.as_millisecond();
        self.record(&TraceEntry { millis: Some(millis.clamp(0, u32::MAX.into()) as u32), ..entry })
            .await
    }

    async fn traced(
        &self,
        kind: TraceKind,
        errand: impl Future<Output = Result<Outcome, Problem>>,
    ) -> Ended {
        let entry = self.entry(kind);
        let ended = errand.await;
        self.conclude(TraceEntry { problem: ended.as_ref().err().cloned(), ..entry }).await?;
        Ok(ended?)
    }
}
