//! Merging other work into a worktree's branch, where conflicts can be resolved in peace.

use std::collections::BTreeSet;

use super::run::{Call, failed};
use super::worktree::{fit_message, status};
use super::{Worktree, about_files};
use crate::api::{Code, Problem};
use crate::files;

/// How [`Worktree::combine`] ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Combined {
    /// The branch has the other work, now or from before.
    Done,
    /// The merge is in progress, with conflicts in these files. [`Worktree::finish_merge`] concludes it.
    Conflicts(Vec<String>),
}

/// Overrules the settings that would make a merge stash, squash or wait.
pub(super) const MERGE: [&str; 7] = [
    "merge",
    "-q",
    "--commit",
    "--no-squash",
    "--no-autostash",
    "--no-edit",
    "--no-verify-signatures",
];

impl Worktree {
    /// Merges `other` into the branch. Uncommitted files are refused with `git_worktree_dirty`.
    ///
    /// Called again while a merge is in progress, it reports what is unresolved, or else concludes it.
    pub async fn combine(&self, other: &str, message: &str) -> Result<Combined, Problem> {
        self.clear_stale_locks().await?;
        if self.is_merging().await? {
            let files = self.unresolved().await?;
            if !files.is_empty() {
                return Ok(Combined::Conflicts(files));
            }
            self.commit_all(message).await?;
        }
        self.claim_head().await?;
        self.require_clean().await?;
        self.make_way_for(other).await?;
        let merge = self.as_author().await?.args(MERGE).arg("--ff");
        let combined = self.merge(merge, other, message, Code::GitCommitRefused.into()).await;
        if combined.is_err() && self.is_merging().await? {
            self.force_back("HEAD").await?;
        }
        combined
    }

    /// Whether a merge waits to be concluded.
    pub async fn is_merging(&self) -> Result<bool, Problem> {
        Ok(self.find("MERGE_HEAD").await?.is_some())
    }

    /// The files of the merge in progress, or of the merge that HEAD is, that are not resolved.
    ///
    /// Text is resolved once its markers are gone, staged or not. A conflict that has no markers, over a binary
    /// or a deleted file, is resolved by `git add`, `git rm` or deleting the file.
    pub async fn unresolved(&self) -> Result<Vec<String>, Problem> {
        let sides = match (self.find("MERGE_HEAD").await?, self.find("HEAD^2").await?) {
            (Some(theirs), _) => [self.head().await?, theirs],
            (None, Some(theirs)) => [format!("{}^1", self.head().await?), theirs],
            (None, None) => return Ok(Vec::new()),
        };
        let mut found = BTreeSet::new();
        for (state, file) in self.unmerged().await? {
            let has_markers = matches!(state.as_str(), "UU" | "AA")
                && self.read(&file).await?.is_some_and(|bytes| !bytes.contains(&0));
            if !has_markers && self.path.join(&file).symlink_metadata().is_ok() {
                found.insert(file);
            }
        }
        let (ours, theirs) = (self.differing(&sides[0]).await?, self.differing(&sides[1]).await?);
        for file in ours.intersection(&theirs) {
            if self.has_new_markers(file, &sides).await? {
                found.insert(file.clone());
            }
        }
        Ok(found.into_iter().collect())
    }

    /// Commits the resolved merge, even if an agent has done so already, and returns HEAD.
    ///
    /// Fails with `git_unresolved` while conflicts remain. An agent may also have abandoned the merge, which
    /// another [`Self::combine`] shows.
    pub async fn finish_merge(&self, message: &str) -> Result<String, Problem> {
        self.require_resolved().await?;
        self.commit_all(message).await?;
        self.head().await
    }

    pub(super) async fn require_resolved(&self) -> Result<(), Problem> {
        let files = self.unresolved().await?;
        if files.is_empty() { Ok(()) } else { Err(about_files(Code::GitUnresolved, &files)) }
    }

    /// Completes and runs a [`MERGE`]. A failure that leaves no conflict is `refused`.
    pub(super) async fn merge(
        &self,
        merge: Call,
        other: &str,
        message: &str,
        refused: Problem,
    ) -> Result<Combined, Problem> {
        let output = merge.args(["-m", &fit_message(message), "--", other]).output().await?;
        if output.succeeded() {
            return Ok(Combined::Done);
        }
        let files: Vec<_> = self.unmerged().await?.into_iter().map(|(_, file)| file).collect();
        if files.is_empty() {
            return Err(refused.because(output.words()));
        }
        Ok(Combined::Conflicts(files))
    }

    async fn unmerged(&self) -> Result<Vec<(String, String)>, Problem> {
        let mut files = status(self.call(), "no").await?;
        files.retain(|(state, _)| state.contains('U') || state == "AA" || state == "DD");
        Ok(files)
    }

    async fn differing(&self, commit: &str) -> Result<BTreeSet<String>, Problem> {
        let compare = self.call().args(["diff-index", "-z", "--name-only", commit, "--"]);
        Ok(compare.entries().await?.into_iter().collect())
    }

    /// A file may show markers on purpose, as a page about git does.
    async fn has_new_markers(&self, file: &str, sides: &[String]) -> Result<bool, Problem> {
        let count = markers(&self.read(file).await?.unwrap_or_default());
        for side in sides {
            if count == 0
                || count
                    <= markers(&self.repository.read_file(side, file).await?.unwrap_or_default())
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    async fn read(&self, file: &str) -> Result<Option<Vec<u8>>, Problem> {
        let path = self.path.join(file);
        tokio::task::spawn_blocking(move || files::read(&path).ok()).await.map_err(failed)
    }

    async fn find(&self, name: &str) -> Result<Option<String>, Problem> {
        self.call().args(["rev-parse", "-q", "--verify", name]).answer().await
    }
}

fn markers(text: &[u8]) -> usize {
    let is_marker = |line: &&[u8]| line.starts_with(b"<<<<<<<") || line.starts_with(b">>>>>>>");
    text.split(|byte| *byte == b'\n').filter(is_marker).count()
}
