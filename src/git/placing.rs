//! Making and removing worktrees. Each step can be repeated after a crash.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::repository::hide_own_folder;
use super::run::{failed, failed_at};
use super::{Repository, Worktree, about_files, full_name};
use crate::api::{Code, Problem};

/// Why a worktree may go.
#[derive(Debug, Clone, Copy)]
pub enum Removal<'a> {
    /// Its work is on this branch. Git is asked to confirm that, and uncommitted files stop the removal.
    MergedInto(&'a str),
    /// The person has thrown the work away, with whatever was set aside.
    Discarded,
    /// The same, but what was set aside or shelved stays.
    Shelved,
}

/// A folder that git lists as a worktree, the main one included.
#[derive(Default)]
pub(super) struct Checkout {
    pub(super) path: PathBuf,
    /// In full.
    pub(super) branch: Option<String>,
    /// Git was killed while it made it, so nobody has worked in it.
    is_half_made: bool,
}

impl Repository {
    /// Makes sure that `path`, which is absolute, is a worktree of `branch`. A new branch starts at `start`.
    ///
    /// Call it again before going on after a crash or a pause. It keeps uncommitted work, clears stale locks,
    /// and makes a vanished folder anew from the branch. The flag says that the files were checked out just now.
    pub async fn add_worktree(
        &self,
        path: &Path,
        branch: &str,
        start: &str,
    ) -> Result<(Worktree, bool), Problem> {
        let worktree = self.worktree(path, branch);
        self.exclude_own_folder()?;
        worktree.clear_stale_locks().await?;
        let is_new = worktree.place(start).await?;
        hide_own_folder(path)?;
        worktree.recover_from_landing().await?;
        Ok((worktree, is_new))
    }

    pub(super) async fn checkouts(&self) -> Result<Vec<Checkout>, Problem> {
        let output = self.call().args(["worktree", "list", "--porcelain"]).run().await?;
        let mut all: Vec<Checkout> = Vec::new();
        for line in output.stdout.split(|byte| *byte == b'\n') {
            if let Some(path) = line.strip_prefix(b"worktree ") {
                all.push(Checkout { path: OsStr::from_bytes(path).into(), ..Default::default() });
            } else if let Some(last) = all.last_mut() {
                if let Some(branch) = line.strip_prefix(b"branch ") {
                    last.branch = Some(String::from_utf8_lossy(branch).into());
                }
                last.is_half_made |= line == b"locked initializing";
            }
        }
        Ok(all)
    }
}

impl Worktree {
    /// Removes the folder and the branch. What has gone already is no fault.
    pub async fn remove(&self, why: Removal<'_>) -> Result<(), Problem> {
        let repository = &self.repository;
        let own = full_name(&self.branch);
        self.clear_stale_locks().await?;
        let tip = repository.find_tip(&self.branch).await?;
        if let Removal::MergedInto(target) = why {
            self.require_merged(target, tip.clone()).await?;
        }
        if !matches!(why, Removal::Discarded) && self.records().is_ok() {
            let inner = self.inner_work().await?;
            if !inner.is_empty() {
                return Err(about_files(Code::GitInnerWork, &inner).with("folder", self.shown()));
            }
        }

        let _turn = repository.git.placing.lock().await;
        self.delete_folder().await?;
        let is_in_use = |it: &Checkout| it.branch.as_ref() == Some(&own);
        // The person may have checked the branch out to try it. Then it is theirs.
        if let Some(tip) = tip
            && !repository.checkouts().await?.iter().any(is_in_use)
        {
            repository.call().without_hooks().args(["update-ref", "-d", &own, &tip]).run().await?;
        }
        if matches!(why, Removal::Discarded) {
            let list = ["for-each-ref", "--format=%(refname)", &self.aside_prefix()];
            for name in repository.call().args(list).text().await?.lines() {
                repository.call().without_hooks().args(["update-ref", "-d", name]).run().await?;
            }
        }
        Ok(())
    }

    async fn require_merged(&self, target: &str, tip: Option<String>) -> Result<(), Problem> {
        let mut commits = Vec::from_iter(tip);
        if has_files(&self.path) {
            self.recover_from_landing().await?;
            self.require_clean().await?;
            commits.push(self.head().await?);
        }
        for commit in commits {
            self.require_on(target, &commit).await?;
        }
        Ok(())
    }

    /// Has git confirm that `target` contains `commit`.
    pub(super) async fn require_on(&self, target: &str, commit: &str) -> Result<(), Problem> {
        if self.repository.contains(&self.repository.tip(target).await?, commit).await? {
            return Ok(());
        }
        Err(Problem::new(Code::GitNotMerged).with("branch", &self.branch).with("target", target))
    }

    /// Whether it had to check the files out.
    async fn place(&self, start: &str) -> Result<bool, Problem> {
        let repository = &self.repository;
        let _turn = repository.git.placing.lock().await;
        let listed = self.listing().await?;
        let has_work = has_files(&self.path) && !listed.as_ref().is_some_and(|it| it.is_half_made);
        if has_work && listed.is_some() && self.records().is_ok() {
            return Ok(false);
        }
        if repository.find_tip(&self.branch).await?.is_none() {
            let create = ["branch", "--no-track", "--", &self.branch, start];
            if let Err(problem) = repository.call().args(create).run().await {
                return repository.require_room_for(&self.branch).await.and(Err(problem));
            }
        }
        if has_work {
            return self.reconnect().await.map(|()| false);
        }
        self.delete_folder().await?;
        let add = repository.call().args(["worktree", "add", "-q", "--"]);
        let added = add.arg(&self.path).arg(&self.branch).output().await?;
        // A post-checkout hook that fails has not undone the checkout.
        if self.records().is_err() {
            added.or(Code::GitFailed)?;
        }
        Ok(true)
    }

    /// For files that git no longer knows as a worktree: the repository has moved, or its records were pruned.
    async fn reconnect(&self) -> Result<(), Problem> {
        let repair = || self.repository.call().args(["worktree", "repair"]).arg(&self.path);
        repair().output().await?;
        if self.records().is_ok() && self.listing().await?.is_some() {
            return Ok(());
        }
        let stand_in = self.repository.worktree(&self.beside("new"), &self.branch);
        stand_in.delete_folder().await?;
        let add = self.repository.call().args(["worktree", "add", "-q", "--no-checkout", "--"]);
        add.arg(&stand_in.path).arg(&self.branch).run().await?;
        stand_in.call().args(["read-tree", "HEAD"]).run().await?;
        fs::rename(stand_in.path.join(".git"), self.path.join(".git"))
            .and_then(|()| fs::remove_dir(&stand_in.path))
            .map_err(failed_at(&self.path))?;
        repair().run().await.map(drop)
    }

    /// Strikes only this worktree off. `git worktree prune` would also forget the person's on an unplugged disk.
    async fn delete_folder(&self) -> Result<(), Problem> {
        if self.repository.root().starts_with(real_path(&self.path)) {
            return Err(failed(format!("{} holds the repository itself", self.path.display())));
        }
        let listed = self.listing().await?;
        let (path, rubbish) = (self.path.clone(), self.beside("old"));
        // Renamed first, so that a crash leaves no half-deleted folder to be taken for uncommitted work.
        let delete = move || {
            let clear = || if rubbish.exists() { fs::remove_dir_all(&rubbish) } else { Ok(()) };
            if path.exists() {
                clear().and_then(|()| fs::rename(&path, &rubbish))?;
            }
            if let Err(error) = clear() {
                tracing::warn!(%error, "{} could not be deleted", rubbish.display());
            }
            Ok(())
        };
        tokio::task::spawn_blocking(delete)
            .await
            .map_err(failed)?
            .map_err(failed_at(&self.path))?;
        if let Some(listed) = listed {
            let remove = self.repository.call().args(["worktree", "remove", "-ff", "--"]);
            remove.arg(listed.path).run().await?;
        }
        Ok(())
    }

    async fn listing(&self) -> Result<Option<Checkout>, Problem> {
        let real = real_path(&self.path);
        Ok(self.repository.checkouts().await?.into_iter().find(|it| real_path(&it.path) == real))
    }

    fn beside(&self, ending: &str) -> PathBuf {
        self.path.with_added_extension(ending)
    }
}

/// Whether the folder holds more than its link to the repository.
fn has_files(folder: &Path) -> bool {
    match fs::read_dir(folder) {
        Ok(entries) => entries.flatten().any(|entry| entry.file_name() != ".git"),
        Err(error) => error.kind() != std::io::ErrorKind::NotFound,
    }
}

/// `path` with the symlinks resolved in as much of it as exists.
fn real_path(path: &Path) -> PathBuf {
    let resolve = |part: &Path| Some(part.canonicalize().ok()?.join(path.strip_prefix(part).ok()?));
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.into())
}
