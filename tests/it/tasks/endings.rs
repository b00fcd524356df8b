//! Merge, pull request and discard.

use std::fs;

use super::shop::{CODE, Shop, assert_reason};

/// A task that is ready, whose coder ran `script`.
fn ready(script: &str) -> (Shop, String) {
    let shop = Shop::new("");
    shop.role("coder", script);
    let id = shop.start();
    shop.settle(&id, "ready");
    (shop, id)
}

#[test]
fn a_conflict_is_resolved_in_the_worktree_checked_and_shown_again() {
    let (shop, id) = ready("sed -i.old s/two/TWO/ notes.txt; rm notes.txt.old");
    shop.write("my shop/notes.txt", &shop.read("my shop/notes.txt").replace("two", "deux"));
    shop.commit("Translate the second line");
    let before = shop.git(&["rev-parse", "main"]);
    shop.role("fixer", "grep -v '^[<=>]' notes.txt > n; mv n notes.txt");
    shop.run(&["task", "merge", &id]).assert(1, &["Not merged", "notes.txt"]);
    assert_eq!(shop.settle(&id, "ready")["qa_rounds"], 2);
    assert_eq!(
        (shop.git(&["rev-parse", "main"]), shop.git(&["status", "--porcelain"])),
        (before, String::new())
    );
    let prompt = &shop.prompts("fixer")[0];
    assert!(prompt.contains("Translate the second line") && prompt.contains("Add a greeting"));
    assert!(shop.ok(&["task", "diff", &id]).contains("+TWO\n deux"));

    shop.ok(&["task", "merge", &id]);
    assert!(shop.read("my shop/notes.txt").contains("TWO\ndeux"));
}

#[test]
fn the_persons_changes_survive_and_an_overlap_is_refused_by_name() {
    let (shop, id) = ready(CODE);
    shop.write("my shop/staged.txt", "staged");
    shop.git(&["add", "staged.txt"]);
    shop.write("my shop/notes.txt", "unstaged");
    let mine = shop.write("my shop/alpha.txt", "untracked");
    shop.run(&["task", "merge", &id]).assert(3, &["alpha.txt"]);
    assert_reason(&shop.settle(&id, "ready"), "git_overlap", "alpha.txt");
    fs::rename(mine, shop.path("my shop/mine.txt")).unwrap();
    let status = shop.git(&["status", "--porcelain"]);
    shop.ok(&["task", "merge", &id]);
    assert_eq!(
        (shop.git(&["status", "--porcelain"]), shop.files("main")),
        (status, "alpha.txt notes.txt".into())
    );
}

#[test]
fn a_hook_that_refuses_the_merge_costs_nothing() {
    let (shop, id) = ready(CODE);
    shop.git(&["switch", "-qc", "elsewhere"]);
    let hook =
        shop.script("my shop/.git/hooks/pre-merge-commit", "#!/bin/sh\necho not today; exit 1\n");
    shop.run(&["task", "merge", &id]).assert(1, &["not today"]);
    shop.settle(&id, "ready");
    assert!(shop.folder(&id, "worktree").join("alpha.txt").exists());
    fs::remove_file(hook).unwrap();
    shop.ok(&["task", "merge", &id]);
    assert_eq!(
        (shop.files("main"), shop.files("HEAD")),
        ("alpha.txt notes.txt".into(), "notes.txt".into())
    );
}

#[test]
fn a_verdict_holds_for_one_commit_and_a_dirty_worktree_is_not_swept() {
    let (shop, id) = ready(CODE);
    let worktree = shop.folder(&id, "worktree");
    fs::write(worktree.join("late.txt"), "late").unwrap();
    shop.run(&["task", "merge", &id]).assert(3, &["late.txt"]);
    shop.git_in(&worktree, &["add", "late.txt"]);
    shop.git_in(&worktree, &["commit", "-qm", "Add more"]);
    shop.run(&["task", "merge", &id]).assert(3, &["checked again"]);
    assert_eq!(shop.files("main"), "notes.txt");
    assert_eq!(shop.settle(&id, "ready")["qa_rounds"], 2);
    shop.ok(&["task", "merge", &id]);
    assert_eq!(shop.files("main"), "alpha.txt late.txt notes.txt");
}

#[test]
fn a_pull_request_pushes_the_branch_and_prints_its_address() {
    let mut shop = Shop::new("");
    shop.script(
        "bin/gh",
        "#!/bin/sh\necho \"$@\" > ROOT/gh-said; echo https://example.com/pull/7\n",
    );
    let path = shop.expand("ROOT/bin:/usr/bin:/bin");
    shop.0.set_env("PATH", path);
    let id = shop.start();
    let branch = shop.settle(&id, "ready")["branch"].as_str().unwrap().to_owned();
    shop.run(&["task", "pr", &id]).assert(1, &["remote"]);
    shop.git(&["init", "-q", "--bare", "../origin.git"]);
    shop.git(&["remote", "add", "origin", &shop.expand("ROOT/origin.git")]);
    assert_eq!(shop.ok(&["task", "pr", &id]), "https://example.com/pull/7\n");
    assert!(shop.git(&["ls-remote", "origin"]).contains(&branch));
    assert!(shop.read("gh-said").contains("--title Add a greeting"));
    assert_eq!(shop.files("main"), "notes.txt");
}

#[test]
fn discarding_asks_on_a_terminal_stops_the_work_and_keeps_it_under_a_ref() {
    let shop = Shop::new("");
    shop.role("coder", &format!("{CODE}; hold"));
    let id = shop.start();
    shop.await_hold();
    let declined = shop
        .on_terminal(&["task", "discard", &id])
        .stdin(fs::File::open(shop.write("no", "n\n")).unwrap())
        .output();
    assert!(String::from_utf8_lossy(&declined.unwrap().stdout).contains("Nothing was discarded"));
    assert_eq!(shop.show(&id)["state"], "coding");

    shop.ok(&["task", "discard", &id]);
    let kept = shop.git(&["for-each-ref", "--format=%(refname)", "refs/sidekicks"]);
    assert_reason(&shop.settle(&id, "discarded"), "task_shelved", &kept);
    assert_eq!(shop.files(&kept), "alpha.txt notes.txt");
    assert!(!shop.folder(&id, "worktree").exists());
    assert_eq!(shop.git(&["branch", "--format=%(refname:short)"]), "main");
    shop.run(&["task", "resume", &id]).assert(3, &["discarded"]);
}
