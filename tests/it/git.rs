//! The `git` module, on real repositories whose paths have spaces and letters beyond ASCII.

mod conflicts;
mod landing;
mod reading;
mod requests;
mod worktrees;

use std::fs;
use std::path::{Path, PathBuf};

use sidekicks::api::{Code, Problem};
use sidekicks::git::{Git, Repository, Worktree};
use sidekicks::process::Keeper;
use sidekicks::shell_path::ShellEnvironment;

use crate::sandbox::Sandbox;

const FOLDER: &str = "my café 상점";
const BRANCH: &str = "sidekicks/001-health";
const LINES: &str = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";
const FAIL: &str = "echo the hook says no >&2; exit 1";

/// A repository with `a.txt`, `b.txt` and a `.gitignore` committed on `main`.
struct Shop {
    sandbox: Sandbox,
    root: PathBuf,
    git: Git,
    keeper: Keeper,
}

impl Shop {
    fn new() -> Self {
        let sandbox = Sandbox::unconfigured();
        let identity = "[user]\nname = Person\nemail = person@example.com\n";
        sandbox.write("home/.gitconfig", identity);
        let root = sandbox.path(FOLDER);
        let keeper = Keeper::start(env!("CARGO_BIN_EXE_sidekicks").into()).unwrap();
        // As when the app is started from a hook of some other repository.
        let variables = [
            ("HOME", sandbox.path("home").display().to_string()),
            ("PATH", format!("{}:/usr/bin:/bin", sandbox.path("bin").display())),
            ("GIT_CONFIG_NOSYSTEM", "1".into()),
            ("GIT_DIR", sandbox.path("other.git").display().to_string()),
            ("GIT_INDEX_FILE", sandbox.path("other-index").display().to_string()),
            ("GIT_DIFF_OPTS", "-u0".into()),
        ];
        let git = Git::new(ShellEnvironment::from_variables(variables), keeper.clone());
        let shop = Self { sandbox, root, git, keeper };
        fs::create_dir(&shop.root).unwrap();
        shop.run("init -q -b main");
        shop.commit(&[("a.txt", LINES), ("b.txt", "b\n"), (".gitignore", "*.log\n")]);
        shop
    }

    fn run(&self, arguments: &str) -> String {
        self.run_in(&self.root, arguments)
    }

    fn run_in(&self, folder: &Path, arguments: &str) -> String {
        let arguments = shell_words::split(&self.sandbox.expand(arguments)).unwrap();
        let output = self.sandbox.program("git").current_dir(folder).args(&arguments).output();
        let output = output.unwrap();
        assert!(output.status.success(), "git {arguments:?}: {output:?}");
        String::from_utf8(output.stdout).unwrap().trim_end().into()
    }

    /// A commit of the person's.
    fn commit(&self, files: &[(&str, &str)]) {
        write(&self.root, files);
        self.run("add -A");
        self.run("commit -q -m 'A change by the person'");
    }

    fn hook(&self, name: &str, script: &str) -> PathBuf {
        self.sandbox
            .script(&format!("{FOLDER}/.git/hooks/{name}"), &format!("#!/bin/sh\n{script}\n"))
    }

    async fn repository(&self) -> Repository {
        self.git.discover(&self.root).await.unwrap()
    }

    async fn add(&self) -> (Worktree, bool) {
        let path = self.sandbox.path("data folder/tâche 001");
        self.repository().await.add_worktree(&path, BRANCH, "main").await.unwrap()
    }

    /// The task's worktree, with `files` committed in it.
    async fn task(&self, files: &[(&str, &str)]) -> Worktree {
        let (worktree, _) = self.add().await;
        write(worktree.path(), files);
        worktree.commit_all("A change by the task").await.unwrap();
        worktree
    }

    /// The person's branch, index, stash and files.
    fn state(&self) -> String {
        let mut files = crate::sandbox::files_in(&self.root);
        files.retain(|path, _| !path.starts_with(self.root.join(".git")));
        let asked =
            ["rev-parse HEAD main", "ls-files --stage", "stash list"].map(|it| self.run(it));
        format!("{asked:?} {files:?}")
    }
}

impl Drop for Shop {
    fn drop(&mut self) {
        self.keeper.finish();
    }
}

fn write(folder: &Path, files: &[(&str, &str)]) {
    for (name, text) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), text).unwrap();
    }
}

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

/// The words of the problem, which must have this code.
#[track_caller]
fn refusal<T>(result: Result<T, Problem>, code: Code) -> String {
    let problem = result.err().expect("it should have failed");
    assert_eq!(problem.code, code, "{problem}");
    problem.to_string()
}
