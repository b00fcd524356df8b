//! Backs the store up after it changes, and saves what has waited for room. Neither has a timer otherwise.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use super::data::Data;
use super::runtime::Runtime;
use crate::api::{BackupRequest, Code, Problem};
use crate::events::Source;
use crate::paths::{self, Paths};
use crate::store::Store;
use crate::threads::{aside, blocking};
use crate::transfer::{self, Backups, Occasion, Tracker};

/// How often a disk that took no writes is tried again.
const RETRY: Duration = Duration::from_secs(1);
/// The pause after a backup has failed doubles up to this.
const LONGEST_PAUSE: Duration = Duration::from_secs(60 * 60);
/// How long a quit waits for its backup. The next launch makes one that was cut off.
const LAST_MOMENTS: Duration = Duration::from_secs(4);

/// The backups of the runtime's store.
pub(super) struct Safekeeping {
    store: Store,
    paths: Paths,
    backups: Backups,
    /// Held while one is made.
    turn: Arc<Mutex<()>>,
}

impl Safekeeping {
    pub(super) fn new(paths: &Paths, store: &Store) -> Self {
        let (backups, turn) = (Backups::of(paths), Arc::default());
        Self { store: store.clone(), paths: paths.clone(), backups, turn }
    }

    /// What a read has met, for which the runtime stops.
    pub(super) fn damage(&self) -> Option<Problem> {
        self.store.health().borrow().damage.clone()
    }

    /// The last backup, and the last flush.
    pub(super) async fn close(&self, data: &Data) {
        let occasion = if self.damage().is_some() { Occasion::Damage } else { Occasion::Quit };
        let stop = CancellationToken::new();
        let late = stop.clone();
        tokio::spawn(async move {
            tokio::time::sleep(LAST_MOMENTS).await;
            late.cancel();
        });
        if let Err(problem) = self.back_up(data, occasion, stop, false).await {
            tracing::warn!("no last backup: {problem}");
        }
        let store = self.store.clone();
        if let Err(problem) = blocking(move || store.close()).await {
            tracing::error!("{problem}");
        }
    }

    async fn back_up(
        &self,
        data: &Data,
        occasion: Occasion,
        stop: CancellationToken,
        replaces: bool,
    ) -> Result<(), Problem> {
        let (store, backups) = (self.store.clone(), self.backups.clone());
        let (turn, cutoff) = (self.turn.clone().lock_owned().await, data.retention.cutoff());
        blocking(move || {
            let _turn = turn;
            backups.make(&store, occasion, &Tracker::default().until(stop))?;
            backups.rotate(cutoff);
            if replaces { backups.keep_only_latest() } else { Ok(()) }
        })
        .await
    }

    /// How long the next backup should wait, if one is needed.
    async fn due(&self) -> Option<Duration> {
        let (store, backups) = (self.store.clone(), self.backups.clone());
        let due = move || (backups.are_behind(&store) != Ok(false)).then(|| backups.pause());
        aside(due).await.ok()?
    }

    fn failure(&self, cause: Problem) -> Problem {
        let folder = paths::abbreviate(self.backups.folder());
        Problem::new(Code::BackupFailed).with("folder", folder).because(cause.details)
    }
}

impl Runtime {
    /// Starts both tasks, which end with the runtime.
    pub(super) fn keep_safe(self: &Arc<Self>) {
        let notice = transfer::recovery_notice(&self.safekeeping.paths);
        self.hub.set_problems(Source::Recovery, notice.into_iter().collect());
        tokio::spawn(self.quit.clone().run_until_cancelled_owned(self.clone().follow_changes()));
        tokio::spawn(self.quit.clone().run_until_cancelled_owned(self.clone().follow_health()));
    }

    pub(super) async fn answer_backup(&self, request: BackupRequest) -> Result<(), Problem> {
        match request {
            BackupRequest::Create { replace } => self.back_up(Occasion::Request, replace).await,
            BackupRequest::Dismiss => {
                transfer::dismiss_recovery(&self.safekeeping.paths)?;
                self.hub.set_problems(Source::Recovery, Vec::new());
                Ok(())
            }
        }
    }

    async fn back_up(&self, occasion: Occasion, replaces: bool) -> Result<(), Problem> {
        self.safekeeping.back_up(&self.data, occasion, self.quit.clone(), replaces).await?;
        self.hub.set_problems(Source::Backups, Vec::new());
        Ok(())
    }

    async fn follow_changes(self: Arc<Self>) {
        let keeping = &self.safekeeping;
        let (mut revisions, mut health) = (keeping.store.revisions(), keeping.store.health());
        let mut failures = 0_u32;
        loop {
            revisions.mark_unchanged();
            let Some(pause) = keeping.due().await else {
                let _ = revisions.changed().await;
                continue;
            };
            let pause = LONGEST_PAUSE.min(pause * (1 << failures.min(12)));
            // What failed for want of room is tried again as soon as there is some.
            let _ = tokio::time::timeout(pause, health.changed()).await;
            self.data.idle().await;
            let _ = health.wait_for(|health| health.obstacle.is_none()).await;
            match self.back_up(Occasion::Change, false).await {
                Ok(()) => failures = 0,
                Err(problem) => {
                    tracing::warn!("no backup: {problem}");
                    failures += 1;
                    self.hub.set_problems(Source::Backups, vec![keeping.failure(problem)]);
                }
            }
        }
    }

    async fn follow_health(self: Arc<Self>) {
        let (store, mut was_blocked) = (&self.safekeeping.store, false);
        let mut changes = store.health();
        loop {
            let health = changes.borrow_and_update().clone();
            if health.damage.is_some() {
                return self.quit.cancel();
            }
            let is_blocked = health.obstacle.is_some();
            self.hub.set_problems(Source::Disk, health.obstacle.into_iter().collect());
            if is_blocked {
                if was_blocked {
                    tokio::time::sleep(RETRY).await;
                }
                let store = store.clone();
                // A failure shows in the health.
                let _ = blocking(move || store.flush()).await;
            } else {
                if was_blocked {
                    // Replies were shown as unsaved.
                    self.hub.resync_all();
                }
                let _ = changes.changed().await;
            }
            was_blocked = is_blocked;
        }
    }
}
