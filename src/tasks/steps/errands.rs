//! What the person chooses to do with the work: merge it, offer it, or give it up.

use super::workplace::SIDE;
use super::{Ended, Work};
use crate::api::{Code, Problem};
use crate::git::{Landed, Removal, Worktree};
use crate::paths;
use crate::tasks::machine::{Outcome, Stage};
use crate::tasks::{branch, view};

impl Work {
    /// The worktree, unless its branch has moved since the verdict, which holds for one commit.
    async fn approved(&self) -> Result<Option<Worktree>, Problem> {
        let home = self.bare_home().await?;
        let ends = [home.head().await?, self.repository.tip(home.branch()).await?];
        Ok(ends.into_iter().all(|end| self.task().stage == Stage::Ready(end)).then_some(home))
    }

    pub(super) async fn merge(&self) -> Result<Outcome, Problem> {
        let Some(home) = self.approved().await? else { return Ok(Outcome::Outdated) };
        let task = self.task();
        let message = format!("Merge task {}: {}", task.id(), view::title(task));
        Ok(match home.merge_into(&task.origin.target, &message).await? {
            Landed::Merged(_) => Outcome::Merged,
            Landed::Conflicts(files) => Outcome::Conflicts(files),
        })
    }

    pub(super) async fn confirm(&self) -> Ended {
        let target = self.repository.tip(&self.task().origin.target).await?;
        match &self.task().stage {
            Stage::Ready(commit) if self.repository.contains(&target, commit).await? => {
                Ok(Outcome::Merged)
            }
            _ => Err(Problem::new(Code::TaskErrandCutOff).into()),
        }
    }

    pub(super) async fn publish(&self) -> Result<Outcome, Problem> {
        let Some(home) = self.approved().await? else { return Ok(Outcome::Outdated) };
        let task = self.task();
        let report =
            task.qa.last.as_ref().and_then(|it| it.report.text.as_deref()).unwrap_or_default();
        let body = format!("{}\n\n## Review\n\n{}", task.spec.trim(), report.trim());
        let (target, title) = (&task.origin.target, view::title(task));
        self.repository
            .pull_request(home.branch(), target, &title, &body)
            .await
            .map(Outcome::Published)
    }

    /// Removes each worktree and branch of the task, but for those whose removal would lose work.
    pub(super) async fn sweep(&self) -> Ended {
        let own = self.task().full_name();
        let sides = branch(&format!("{own}{SIDE}"));
        let branches = self.repository.branches().await?;
        let sides = branches
            .iter()
            .filter_map(|it| it.strip_prefix(&sides))
            .map(|it| format!("{own}{SIDE}{it}"));
        let (mut kept, mut left) = (Vec::new(), None);
        for name in sides.chain([own.clone()]).collect::<Vec<_>>() {
            let removed = match self.task().stage {
                // A side worktree is still there only if an edit of the spec cut its work short.
                Stage::Merged if name == own => {
                    self.named(&name).remove(Removal::MergedInto(&self.task().origin.target)).await
                }
                _ => self.shelve(&name).await.map(|reference| kept.extend(reference)),
            };
            if let Err(problem) = removed {
                let folder = paths::abbreviate(self.named(&name).path());
                left = Some(
                    Problem::new(Code::TaskWorktreeKept).with("folder", folder).because(problem),
                );
            }
        }
        let shelved =
            (!kept.is_empty()).then(|| Problem::new(Code::TaskShelved).with_list("refs", &kept));
        Ok(Outcome::Swept(left.or(shelved)))
    }

    /// Removes a worktree whose work, committed or not, stays under the ref that is returned.
    async fn shelve(&self, name: &str) -> Result<Option<String>, Problem> {
        let (worktree, base) = (self.named(name), &self.task().origin.base);
        let mut kept = None;
        if worktree.path().exists() || self.repository.find_tip(worktree.branch()).await?.is_some()
        {
            kept = self.check_out(name, base).await?.shelve(base).await?;
        }
        worktree.remove(Removal::Shelved).await.map(|()| kept)
    }
}
