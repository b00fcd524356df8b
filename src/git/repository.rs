//! The person's repository, and what can be learnt from it without changing it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::run::{Call, failed_at};
use super::{Git, OWN_FOLDER, full_name};
use crate::api::{Code, Problem};
use crate::paths;

const USUAL_BRANCHES: [&str; 4] = ["main", "master", "trunk", "develop"];

/// A repository with at least one commit. Cheap to clone.
#[derive(Clone)]
pub struct Repository {
    pub(super) git: Git,
    root: PathBuf,
    /// The `.git` folder that all its worktrees share.
    pub(super) common: PathBuf,
}

/// One entry of a log.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Commit {
    /// The full id.
    pub id: String,
    /// The subject and the body.
    pub message: String,
}

impl Git {
    /// The repository that `folder` is in.
    pub async fn discover(&self, folder: &Path) -> Result<Repository, Problem> {
        let folder = std::path::absolute(folder).map_err(failed_at(folder))?;
        let about = |code| Problem::new(code).with("folder", paths::abbreviate(&folder));
        let ask = |what| self.at(&folder).args(["rev-parse", "--path-format=absolute", what]);
        let top = ask("--show-toplevel").output().await?;
        // Git itself fails with 128. What a Mac without the developer tools has in its place fails with 1.
        let is_git = top.code != Some(1);
        let top = top.or(about(if is_git { Code::GitNotRepository } else { Code::GitMissing }))?;
        // `rev-parse` repeats an option that it does not know.
        if top.stdout.starts_with(b"--path-format") {
            return Err(Code::GitTooOld.into());
        }
        let root = top.path();
        let common = ask("--git-common-dir").run().await?.path();
        let repository = Repository { git: self.clone(), root, common };
        // Without the first option, git fails on the HEAD of a worktree that is still being made.
        if repository
            .call()
            .args(["rev-list", "--single-worktree", "-n1", "--all"])
            .text()
            .await?
            .is_empty()
        {
            return Err(about(Code::GitNoCommits));
        }
        Ok(repository)
    }
}

impl Repository {
    /// The top of the person's folder, which may itself be a linked worktree.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The local branches, the latest changed first.
    pub async fn branches(&self) -> Result<Vec<String>, Problem> {
        let list = ["for-each-ref", "--sort=-committerdate", "--format=%(refname:lstrip=2)"];
        let names = self.call().args(list).arg("refs/heads").text().await?;
        Ok(names.lines().map(str::to_owned).collect())
    }

    /// The branch that the remote calls its default, or else a usual name, or else the one checked out.
    pub async fn default_branch(&self) -> Result<String, Problem> {
        let pointed = async |name: &str, prefix: &str| {
            let full = self.call().args(["symbolic-ref", "-q", name]).answer().await?;
            Ok::<_, Problem>(full.and_then(|it| it.strip_prefix(prefix).map(str::to_owned)))
        };
        let branches = self.branches().await?;
        let remote = pointed("refs/remotes/origin/HEAD", "refs/remotes/origin/").await?;
        let configured = self.setting("init.defaultBranch").await?;
        let current = pointed("HEAD", "refs/heads/").await?;
        let usual = USUAL_BRANCHES.map(str::to_owned);
        let mut wanted = remote.into_iter().chain(configured).chain(usual).chain(current);
        let found = wanted.find(|name| branches.contains(name));
        found.or_else(|| branches.first().cloned()).ok_or_else(|| no_branch("main"))
    }

    /// The commit at the tip of `branch`. Fails with `git_no_branch` if there is none.
    pub async fn tip(&self, branch: &str) -> Result<String, Problem> {
        self.find_tip(branch).await?.ok_or_else(|| no_branch(branch))
    }

    /// As [`Self::tip`], for a branch that need not exist.
    pub async fn find_tip(&self, branch: &str) -> Result<Option<String>, Problem> {
        let show = self.call().args(["show-ref", "--verify", "--hash", &full_name(branch)]);
        let output = show.output().await?;
        if output.words().contains("not a valid ref") {
            return Ok(None);
        }
        Ok(Some(output.or(Code::GitFailed)?.text()))
    }

    /// Fails if a branch has the name of a folder that `branch` would be in, since git cannot have both.
    pub async fn require_room_for(&self, branch: &str) -> Result<(), Problem> {
        for (end, _) in branch.match_indices('/') {
            if self.find_tip(&branch[..end]).await?.is_some() {
                return Err(Problem::new(Code::GitBranchInWay).with("branch", &branch[..end]));
            }
        }
        Ok(())
    }

    /// The bytes of `file` as committed in `commit`, if it is there.
    pub async fn read_file(&self, commit: &str, file: &str) -> Result<Option<Vec<u8>>, Problem> {
        let list = self.call().args(["ls-tree", "-z", "--end-of-options", commit]);
        let entries = list.arg(literal(file)).entries().await?;
        let blob = entries.first().and_then(|it| it.split_once('\t')?.0.split_once(" blob "));
        let Some((_, id)) = blob else { return Ok(None) };
        Ok(Some(self.call().args(["cat-file", "blob", id]).run().await?.stdout))
    }

    /// The id of the files in `commit`, which two commits share if they differ only in their history.
    pub async fn tree(&self, commit: &str) -> Result<String, Problem> {
        let ask = ["rev-parse", "--verify", "--end-of-options", &format!("{commit}^{{tree}}")];
        self.call().args(ask).text().await
    }

    /// Whether `commit` is `history` or one of its ancestors.
    pub async fn contains(&self, history: &str, commit: &str) -> Result<bool, Problem> {
        let ask = ["merge-base", "--is-ancestor", "--end-of-options", commit, history];
        Ok(self.call().args(ask).answer().await?.is_some())
    }

    /// The latest `limit` commits that `side` has and `other` lacks, newest first, without merges.
    pub async fn log(&self, side: &str, other: &str, limit: usize) -> Result<Vec<Commit>, Problem> {
        let log = ["log", "-z", "--no-merges", "--no-show-signature", "--format=%H %B"];
        let call = self.call().args(log).arg(format!("-n{limit}")).arg("--end-of-options");
        let entries = call.args([side, &format!("^{other}"), "--"]).entries().await?;
        let commits = entries.iter().filter_map(|entry| entry.split_once(' '));
        Ok(commits
            .map(|(id, text)| Commit { id: id.into(), message: text.trim().into() })
            .collect())
    }

    /// Keeps `.sidekicks/` out of git in the person's folder and every worktree. No tracked file changes.
    pub fn exclude_own_folder(&self) -> Result<(), Problem> {
        let (list, rule) = (self.common.join("info/exclude"), format!("{OWN_FOLDER}/"));
        let old = fs::read(&list).unwrap_or_default();
        if !String::from_utf8_lossy(&old).lines().any(|line| line == rule) {
            let gap = if old.last().is_none_or(|last| *last == b'\n') { "" } else { "\n" };
            fs::create_dir_all(self.common.join("info"))
                .and_then(|()| fs::OpenOptions::new().create(true).append(true).open(&list))
                .and_then(|mut file| file.write_all(format!("{gap}{rule}\n").as_bytes()))
                .map_err(failed_at(&list))?;
        }
        hide_own_folder(&self.root)
    }

    pub(super) fn call(&self) -> Call {
        self.git.at(&self.root)
    }

    pub(super) async fn setting(&self, key: &str) -> Result<Option<String>, Problem> {
        self.call().args(["config", "--get", key]).answer().await
    }
}

/// Makes the folder ignore itself, since a `.gitignore` with a rule such as `!*/` overrules `info/exclude`.
pub(super) fn hide_own_folder(top: &Path) -> Result<(), Problem> {
    let folder = top.join(OWN_FOLDER);
    let rules = folder.join(".gitignore");
    if folder.is_symlink() || rules.symlink_metadata().is_ok() {
        return Ok(());
    }
    fs::create_dir_all(&folder).and_then(|()| fs::write(&rules, "*\n")).map_err(failed_at(&rules))
}

/// A pathspec for exactly this name, whatever wildcards it has.
pub(super) fn literal(file: &str) -> String {
    format!(":(literal){file}")
}

fn no_branch(branch: &str) -> Problem {
    Problem::new(Code::GitNoBranch).with("branch", branch)
}
