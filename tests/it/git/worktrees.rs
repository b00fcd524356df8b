use std::fs;
use std::time::{Duration, SystemTime};

use sidekicks::api::Code;
use sidekicks::git::Removal;
use sidekicks::process::is_running;

use super::{BRANCH, FAIL, Shop, read, refusal, write};
use crate::sandbox::eventually;

#[tokio::test]
async fn adding_again_keeps_uncommitted_work_and_clears_a_dead_gits_lock() {
    let shop = Shop::new();
    shop.hook("post-checkout", FAIL);
    let (task, is_new) = shop.add().await;
    assert!(is_new);
    write(task.path(), &[("draft é.txt", "half done")]);
    let lock = shop.run_in(task.path(), "rev-parse --path-format=absolute --git-path index.lock");
    let long_ago = SystemTime::now() - Duration::from_secs(60);
    fs::File::create(lock).unwrap().set_modified(long_ago).unwrap();

    assert!(!shop.add().await.1);
    assert_eq!(task.uncommitted().await.unwrap(), ["draft é.txt"]);
    let commit = task.commit_all("Draft").await.unwrap();
    assert_eq!(commit.unwrap(), shop.run(&format!("rev-parse {BRANCH}")));
    assert_eq!(shop.run("status --porcelain"), "");
}

#[tokio::test]
async fn a_vanished_or_half_made_folder_is_made_anew_and_the_persons_worktrees_are_not_pruned() {
    let shop = Shop::new();
    shop.run("worktree add -q -b side ROOT/unplugged");
    fs::remove_dir_all(shop.sandbox.path("unplugged")).unwrap();
    let task = shop.task(&[("done.txt", "done")]).await;
    fs::remove_dir_all(shop.sandbox.path("data folder")).unwrap();
    assert!(shop.add().await.1);
    assert_eq!(read(task.path(), "done.txt"), "done");

    shop.run_in(task.path(), "worktree lock --reason initializing .");
    fs::remove_file(task.path().join("a.txt")).unwrap();
    assert!(shop.add().await.1);
    assert!(!task.is_dirty().await.unwrap());
    assert!(shop.run("worktree list").contains("unplugged"));
}

#[tokio::test]
async fn files_that_git_has_lost_track_of_are_taken_back_with_their_work() {
    let mut shop = Shop::new();
    let task = shop.task(&[("done.txt", "done")]).await;
    write(task.path(), &[("draft.txt", "half done")]);
    let recovers = async |shop: &Shop| {
        let (task, is_new) = shop.add().await;
        assert_eq!((task.uncommitted().await.unwrap(), is_new), (vec!["draft.txt".into()], false));
    };
    shop.run("init -q 'ROOT/data folder'");
    fs::remove_file(task.path().join(".git")).unwrap();
    refusal(task.commit_all("Not into the repository around it").await, Code::GitFailed);
    recovers(&shop).await;

    fs::remove_dir_all(shop.root.join(".git/worktrees")).unwrap();
    recovers(&shop).await;

    fs::rename(&shop.root, shop.sandbox.path("moved")).unwrap();
    shop.root = shop.sandbox.path("moved");
    recovers(&shop).await;
}

#[tokio::test]
async fn several_tasks_work_in_one_repository_at_once() {
    let shop = Shop::new();
    let repository = shop.repository().await;
    let mut tasks = tokio::task::JoinSet::new();
    for number in 0..4 {
        let (repository, name) = (repository.clone(), format!("task-{number}"));
        let path = shop.sandbox.path(&name);
        tasks.spawn(async move {
            let target = repository.default_branch().await?;
            let (task, _) = repository.add_worktree(&path, &name, &target).await?;
            write(&path, &[(&name, "")]);
            task.commit_all(&name).await?;
            task.combine(&target, "Catch up").await?;
            task.merge_into(&target, &name).await?;
            task.remove(Removal::MergedInto(&target)).await
        });
    }
    tasks.join_all().await.into_iter().for_each(Result::unwrap);
    assert_eq!(shop.run("ls-files task-*"), "task-0\ntask-1\ntask-2\ntask-3");
    assert_eq!(shop.run("status --porcelain"), "");
    assert_eq!(repository.branches().await.unwrap(), ["main"]);
}

#[tokio::test]
async fn commit_hooks_run_and_a_refusal_keeps_the_files() {
    let shop = Shop::new();
    let (task, _) = shop.add().await;
    write(task.path(), &[("new.txt", "untidy")]);
    shop.hook("pre-commit", FAIL);
    let refused = refusal(task.commit_all("Add").await, Code::GitCommitRefused);
    assert!(refused.contains("the hook says no"), "{refused}");
    assert_eq!(read(task.path(), "new.txt"), "untidy");

    shop.hook("pre-commit", "grep -qx tidy new.txt || { echo tidy > new.txt; exit 1; }");
    task.commit_all("Add").await.unwrap();
    assert_eq!(shop.run(&format!("show {BRANCH}:new.txt")), "tidy");
}

#[tokio::test]
async fn giving_up_on_a_commit_ends_its_hook() {
    let shop = Shop::new();
    let (task, _) = shop.add().await;
    write(task.path(), &[("new.txt", "")]);
    shop.hook("pre-commit", "echo $$ > ROOT/pid; exec sleep 600");
    let pid = || fs::read_to_string(shop.sandbox.path("pid")).ok()?.trim().parse::<u32>().ok();
    let started = async {
        while pid().is_none() {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::select! { ended = task.commit_all("Add") => panic!("{ended:?}"), () = started => {} }
    eventually("the hook ends", || !is_running(pid().unwrap()));
}

#[tokio::test]
async fn without_an_identity_the_app_signs_its_own_name() {
    let shop = Shop::new();
    let author = || shop.run(&format!("log -1 --format='%an %ae' {BRANCH}"));
    shop.task(&[("one", "")]).await;
    assert_eq!(author(), "Person person@example.com");
    shop.sandbox.write("home/.gitconfig", "[user]\nuseConfigOnly = true\n");
    let task = shop.task(&[("two", "")]).await;
    assert_eq!(author(), "Sidekicks sidekicks@localhost");
    task.merge_into("main", "Merge").await.unwrap();
    assert!(shop.root.join("two").exists() && !read(&shop.root, ".git/config").contains("user"));
}

#[tokio::test]
async fn an_agent_that_leaves_the_branch_commits_to_no_other() {
    let shop = Shop::new();
    shop.run("branch theirs");
    let task = shop.task(&[("one", "")]).await;
    shop.run_in(task.path(), "switch -q -c invented");
    write(task.path(), &[("two", "")]);
    task.commit_all("Two").await.unwrap();
    assert_eq!(shop.run(&format!("log -1 --format=%s {BRANCH}")), "Two");

    shop.run_in(task.path(), "switch -q theirs");
    write(task.path(), &[("three", "")]);
    refusal(task.commit_all("Three").await, Code::GitWorktreeAstray);
    assert_eq!(shop.run("rev-parse theirs"), shop.run("rev-parse main"));
}

#[tokio::test]
async fn a_reviewers_edits_and_commits_are_set_aside_not_destroyed() {
    let shop = Shop::new();
    let task = shop.task(&[("code", "reviewed")]).await;
    let reviewed = task.head().await.unwrap();
    assert_eq!(task.set_aside(&reviewed).await.unwrap(), None);

    write(task.path(), &[("code", "committed")]);
    shop.run_in(task.path(), "commit -qam 'By the reviewer'");
    let report = (".sidekicks/task/qa_report.md", "APPROVED");
    let hidden = [(".gitignore", "*.log\nhidden\n"), ("hidden", "sly")];
    write(task.path(), &[("code", "edited"), ("extra", "new"), ("build.log", "kept"), report]);
    write(task.path(), &hidden);
    let kept = task.set_aside(&reviewed).await.unwrap().unwrap();

    assert_eq!((task.head().await.unwrap(), task.is_dirty().await.unwrap()), (reviewed, false));
    let left = ["code", "build.log", report.0].map(|name| read(task.path(), name));
    assert_eq!(left, ["reviewed", "kept", "APPROVED"]);
    let history = shop.run(&format!("log -p -m {kept}"));
    for words in ["By the reviewer", "+edited", "+new", "+sly"] {
        assert!(history.contains(words), "{words}: {history}");
    }
    task.remove(Removal::Discarded).await.unwrap();
    assert_eq!(shop.run("for-each-ref --format=%(refname)"), "refs/heads/main");
}

#[tokio::test]
async fn only_merged_and_clean_or_discarded_work_is_removed() {
    let shop = Shop::new();
    let task = shop.task(&[("code", "")]).await;
    refusal(task.remove(Removal::MergedInto("main")).await, Code::GitNotMerged);
    task.merge_into("main", "Merge").await.unwrap();
    shop.run("config status.showUntrackedFiles no");
    write(task.path(), &[("late.txt", "")]);
    let refused = refusal(task.remove(Removal::MergedInto("main")).await, Code::GitWorktreeDirty);
    assert!(refused.contains("late.txt") && task.path().join("late.txt").exists());

    for _ in 0..2 {
        task.remove(Removal::Discarded).await.unwrap();
    }
    assert_eq!(fs::read_dir(shop.sandbox.path("data folder")).unwrap().count(), 0);
    assert_eq!(shop.run("worktree list").lines().count(), 1);
    let mistaken = shop.repository().await.worktree(&shop.root, "main");
    refusal(mistaken.remove(Removal::Discarded).await, Code::GitFailed);
    assert_eq!(shop.run("branch"), "* main");
}
