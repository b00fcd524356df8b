//! The way of a write to the disk, and what becomes of it when there is no room.
//!
//! After one failed write, sled takes no other until it is opened again. So room is checked first, and each write
//! is kept until it is flushed, to be made again.

use std::collections::VecDeque;
use std::fs;
use std::io::{self, Read};
use std::sync::MutexGuard;

use tokio::sync::watch;

use super::db::{Changes, Health};
use super::faults::{disk_problem, require_growth, require_room};
use super::mark::{Footprint, Parting};
use super::{Store, Write};
use crate::api::Problem;
use crate::paths;
use crate::threads::{blocking, lock};

/// Beside a write itself, sled may rewrite pages and fill up a segment.
const SPARE_BYTES: u64 = 256 << 10;
/// Opening writes a snapshot.
const REOPENING_BYTES: u64 = 64 << 10;
const EARLY_REOPENINGS: u32 = 4;

/// The writes that are not known to be on disk, oldest first.
#[derive(Default)]
pub(super) struct Queue {
    writes: VecDeque<Unsaved>,
    /// How many of them sled has. The rest wait.
    applied: usize,
    last_number: u64,
    /// Since a write was last saved.
    reopenings: u32,
}

struct Unsaved {
    number: u64,
    changes: Changes,
    if_blocked: IfBlocked,
}

/// What becomes of a write that the disk does not take.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum IfBlocked {
    Fail,
    Wait,
}

impl Store {
    /// Applies `write` and waits until it is on disk, and the attached files that it lets go are deleted.
    ///
    /// If the disk does not take it, it is dropped.
    pub async fn commit(&self, write: Write) -> Result<(), Problem> {
        if self.db.obstacle().is_some() {
            if write.is_empty() {
                return Ok(());
            }
            let store = self.clone();
            blocking(move || store.resume()).await?;
        }
        let era = self.db.era();
        self.enter(write, IfBlocked::Fail)?;
        let store = self.clone();
        blocking(move || store.sync(era)).await
    }

    /// As [`Store::commit`], but a write that the disk does not take can be read all the same, and is saved later.
    pub async fn commit_or_hold(&self, write: Write) -> Result<(), Problem> {
        self.stage(write)?;
        let store = self.clone();
        blocking(move || store.flush()).await
    }

    /// Applies `write`, which reaches the disk with the next commit that has room. For what a crash may forget.
    pub fn stage(&self, write: Write) -> Result<(), Problem> {
        self.enter(write, IfBlocked::Wait)
    }

    /// Blocks until what has been staged or held is on disk.
    pub fn flush(&self) -> Result<(), Problem> {
        self.resume()?;
        self.sync(self.db.era())
    }

    /// Flushes, and notes that the files were left in good order, which spares the next launch a look at them.
    pub fn close(&self) -> Result<(), Problem> {
        self.flush()?;
        let queue = self.queue();
        if queue.writes.is_empty() {
            lock(&self.db.marker).leave(Parting::Closed(Footprint::of(&self.db.folder).print));
        }
        Ok(())
    }

    /// Closes it for good, so that this process can open the folder again at once.
    pub fn release(self) -> Result<(), Problem> {
        self.close()?;
        self.db.give_up(self.db.era());
        Ok(())
    }

    /// What is wrong, now and as it changes.
    pub fn health(&self) -> watch::Receiver<Health> {
        self.db.health.subscribe()
    }

    /// The size of the database's files, without the attached ones.
    pub fn bytes_on_disk(&self) -> u64 {
        Footprint::of(&self.db.folder).bytes
    }

    fn enter(&self, mut write: Write, if_blocked: IfBlocked) -> Result<(), Problem> {
        let (let_go, abandoned) = (self.let_go(&mut write)?, self.abandoned_sessions(&write));
        self.submit(write.into_changes(&self.credentials)?, if_blocked)?;
        lock(&self.released).extend(let_go);
        abandoned.iter().for_each(|file| drop(fs::remove_file(file)));
        Ok(())
    }

    /// Applies `changes` as they are, all or none.
    pub(super) fn submit(&self, changes: Changes, if_blocked: IfBlocked) -> Result<(), Problem> {
        if changes.is_empty() {
            return Ok(());
        }
        let mut queue = self.queue();
        let applied = self.db.obstacle().map_or_else(|| self.try_apply(&changes), Err);
        if applied.is_err() && if_blocked == IfBlocked::Fail {
            return applied;
        }
        queue.last_number += 1;
        let number = queue.last_number;
        queue.writes.push_back(Unsaved { number, changes, if_blocked });
        match applied {
            Ok(()) => queue.applied += 1,
            Err(problem) => self.report(&mut queue, Some(problem)),
        }
        Ok(())
    }

    fn try_apply(&self, changes: &Changes) -> Result<(), Problem> {
        let era = self.db.era();
        self.require_era(era)?;
        self.require_room(room_for(changes))?;
        lock(&self.db.marker).leave(Parting::Open);
        // A page that has grown too full is split by its next read, which is best done while there is room.
        let split = |tree: &sled::Db| {
            let mut stored = changes.iter().filter(|(_, value)| value.is_some());
            stored.try_for_each(|(key, _)| tree.contains_key(key).map(drop))
        };
        let applied = self.apply(changes).and_then(|()| self.db.call(split));
        applied.inspect_err(|problem| self.db.fail(era, problem))
    }

    fn require_room(&self, bytes: u64) -> Result<(), Problem> {
        require_room(&self.db.folder, bytes)?;
        require_growth(&self.db.folder.join("db"), bytes)
    }

    /// Flushes what sled was given in `era`. Files go only after that, so that no crash leaves a message without them.
    fn sync(&self, era: u64) -> Result<(), Problem> {
        // Another flush may have taken this one's files, and must have deleted them before this returns.
        let turn = lock(&self.collecting);
        let mut let_go = std::mem::take(&mut *lock(&self.released));
        let _turn = (!let_go.is_empty()).then_some(turn);
        let (through, revision) = {
            let queue = self.queue();
            self.require_era(era)?;
            if queue.applied < queue.writes.len() {
                lock(&self.released).append(&mut let_go);
            }
            (queue.writes.range(..queue.applied).next_back().map(|it| it.number), self.revision())
        };
        self.db.call(|tree| tree.flush()).inspect_err(|problem| self.db.fail(era, problem))?;

        let mut queue = self.queue();
        self.require_era(era)?;
        let saved = queue.writes.iter().take_while(|it| Some(it.number) <= through).count();
        queue.writes.drain(..saved);
        queue.applied -= saved;
        if saved > 0 {
            queue.reopenings = 0;
        }
        lock(&self.db.marker).raise(revision);
        drop(queue);
        self.collect(&let_go);
        Ok(())
    }

    /// Gives sled the writes that wait, if there is room now.
    fn resume(&self) -> Result<(), Problem> {
        let mut queue = self.queue();
        if self.db.obstacle().is_none() {
            return Ok(());
        }
        let outcome = self.catch_up(&mut queue);
        self.report(&mut queue, outcome.as_ref().err().cloned());
        outcome
    }

    /// Each sled that is given up keeps its memory, so each further attempt to write wants twice the room.
    fn catch_up(&self, queue: &mut Queue) -> Result<(), Problem> {
        // One that was given up cannot read all that it holds, so the first few are replaced without waiting.
        if self.db.is_broken() && queue.reopenings < EARLY_REOPENINGS {
            self.reopen(queue)?;
        }
        if queue.reopenings > 0 {
            let waiting: u64 = queue.writes.iter().map(|it| bytes_of(&it.changes)).sum();
            let wanted = (SPARE_BYTES + waiting) << (queue.reopenings + 1).min(20);
            self.require_room(wanted).and_then(|()| self.probe(wanted))?;
        }
        if self.db.is_broken() {
            self.reopen(queue)?;
        }
        while let Some(changes) = queue.writes.get(queue.applied).map(|it| it.changes.clone()) {
            self.try_apply(&changes)?;
            queue.applied += 1;
        }
        Ok(())
    }

    fn reopen(&self, queue: &mut Queue) -> Result<(), Problem> {
        self.take_back(queue);
        self.db.health.borrow().damage.clone().map_or(Ok(()), Err)?;
        require_room(&self.db.folder, REOPENING_BYTES)?;
        self.db.hold(queue.writes.iter().map(|it| &it.changes));
        self.db.reopen()?;
        queue.reopenings += 1;
        tracing::info!("the database is open again");
        let era = self.db.era();
        self.resume_journals().inspect_err(|problem| self.db.fail(era, problem))
    }

    /// A quota shows only to one who writes.
    fn probe(&self, bytes: u64) -> Result<(), Problem> {
        let folder = self.db.folder.join("blobs");
        let path = folder.join("probe");
        let written = paths::private_file().write(true).open(&path).and_then(|mut file| {
            io::copy(&mut io::repeat(0xa5).take(bytes), &mut file)?;
            file.sync_all()
        });
        let _ = fs::remove_file(path);
        written.map_err(|error| disk_problem(&folder, &error))
    }

    /// If sled has been given up, what it had not flushed is dropped or waits again.
    fn queue(&self) -> MutexGuard<'_, Queue> {
        let mut queue = lock(&self.queue);
        self.take_back(&mut queue);
        queue
    }

    fn take_back(&self, queue: &mut Queue) {
        if self.db.is_broken() && queue.applied > 0 {
            queue.writes.retain(|it| it.if_blocked == IfBlocked::Wait);
            queue.applied = 0;
        }
    }

    fn report(&self, queue: &mut Queue, obstacle: Option<Problem>) {
        self.take_back(queue);
        self.db.hold(queue.writes.range(queue.applied..).map(|it| &it.changes));
        self.db.health.send_if_modified(|health| {
            // A read may have failed meanwhile.
            (obstacle.is_some() || !self.db.is_broken())
                && std::mem::replace(&mut health.obstacle, obstacle) != health.obstacle
        });
    }

    fn require_era(&self, era: u64) -> Result<(), Problem> {
        let is_sound = era == self.db.era() && !self.db.is_broken();
        if is_sound { Ok(()) } else { Err(self.db.last_failure()) }
    }
}

fn room_for(changes: &Changes) -> u64 {
    SPARE_BYTES + 3 * bytes_of(changes)
}

fn bytes_of(changes: &Changes) -> u64 {
    let sizes =
        changes.iter().map(|(key, value)| key.len() + value.as_ref().map_or(0, |it| it.len()));
    sizes.sum::<usize>() as u64
}
