//! What a task needs of git. It runs the `git` program, so hooks, signing and LFS behave as the person expects.
//!
//! [`Git::discover`] gives a [`Repository`], and [`Repository::add_worktree`] a [`Worktree`]. Only
//! [`Worktree::merge_into`] changes a branch, an index or a tracked file of the person's.
//!
//! A parameter named `branch` or `target` is a local branch's short name. Any other is a commit's id, or
//! anything else that git resolves to a commit. Names of files are relative to the repository's top.

mod combine;
mod diff;
mod foreign;
mod forge;
mod landing;
mod placing;
mod repository;
mod run;
mod worktree;

pub use combine::Combined;
pub use diff::{Change, FileChange};
pub use landing::Landed;
pub use placing::Removal;
pub use repository::{Commit, Repository};
pub use run::Git;
pub use worktree::Worktree;

use crate::api::{Code, Problem};

/// The app's folder in a repository and in each worktree, which is kept out of git.
pub const OWN_FOLDER: &str = ".sidekicks";

/// How many files a sentence names. The details have them all.
const MAX_NAMED_FILES: usize = 10;

/// A problem that names `files`.
fn about_files(code: Code, files: &[String]) -> Problem {
    match files.split_at_checked(MAX_NAMED_FILES) {
        Some((named, [_, ..])) => Problem::new(code)
            .with("files", format!("{}…", named.join(", ")))
            .because(files.join("\n")),
        _ => Problem::new(code).with_list("files", files),
    }
}

/// A branch's full name, which neither a tag nor an option can be mistaken for.
fn full_name(branch: &str) -> String {
    format!("refs/heads/{branch}")
}
