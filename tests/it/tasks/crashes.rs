//! `kill -9` in every state.

use std::fs;

use rustix::process::Signal;
use sidekicks::process::is_running;

use super::shop::{APPROVE, CODE, Shop, assert_reason};
use crate::opencode::processes;
use crate::sandbox::{eventually, pid_of, signal};

const PLAN: &str = r#"{"phases": [{"id": 1, "goal": "Build alpha"},
    {"id": 2, "goal": "Build beta", "depends_on": [1], "parallel": true},
    {"id": 3, "goal": "Build gamma", "depends_on": [1], "parallel": true}]}"#;

/// Stops for good the first time that it is run with a name, after saying so.
const TRAP: &str = "#!/bin/sh\nif mkdir \"ROOT/trap-$1\" 2>/dev/null; then sleep 100; fi\n";

fn kill(shop: &Shop) {
    let pid = pid_of(&shop.status());
    signal(pid, Signal::KILL);
    eventually("nothing is left", || !is_running(pid) && processes(shop).is_empty());
}

/// Kills the runtime once `trap` has sprung, which must be in `state`.
fn kill_at(shop: &Shop, id: &str, trap: &str, state: &str) {
    eventually(trap, || shop.path(&format!("trap-{trap}")).exists());
    assert_eq!(shop.show(id)["state"], state);
    kill(shop);
}

fn kill_and_resume(shop: &Shop, id: &str, trap: &str, state: &str) {
    kill_at(shop, id, trap, state);
    assert_reason(&shop.settle(id, "paused"), "task_interrupted", "Resume");
    shop.ok(&["task", "resume", id]);
}

fn kill_at_rest(shop: &Shop, id: &str, state: &str) {
    let before = shop.settle(id, state);
    kill(shop);
    let after = shop.settle(id, state);
    for key in ["reason", "qa_rounds", "phases", "spec"] {
        assert_eq!(before[key], after[key]);
    }
}

#[test]
fn a_task_that_is_killed_at_each_step_loses_nothing_and_redoes_no_phase() {
    let shop =
        Shop::new("  setup: [ROOT/trap setup]\n  checks: [touch litter.txt; ROOT/trap checks]\n");
    shop.script("trap", TRAP);
    shop.role("planner", &format!("ROOT/trap plan; plan '{PLAN}'"));
    // The second try writes no file, so the first one's must have survived uncommitted.
    shop.role("coder", &format!("[ $part = beta ] && [ -e ROOT/trap-code ] && exit; {CODE}; [ $part != beta ] || ROOT/trap code"));
    shop.role(
        "reviewer",
        &format!(
            "touch stray.txt; {APPROVE}; ROOT/trap review; [ -e fixed.txt ] || report REJECTED"
        ),
    );
    shop.role("fixer", "touch fixed.txt; ROOT/trap fix");
    let id = shop.create();
    kill_at_rest(&shop, &id, "spec_review");
    shop.ok(&["task", "approve", &id]);
    let traps = [
        ("setup", "planning"),
        ("plan", "planning"),
        ("code", "coding"),
        ("checks", "qa"),
        ("review", "qa"),
        ("fix", "fixing"),
    ];
    for (trap, state) in traps {
        kill_and_resume(&shop, &id, trap, state);
    }
    kill_at_rest(&shop, &id, "ready");
    assert_eq!(shop.show(&id)["qa_rounds"], 2);
    assert_eq!(shop.prompts("coder").iter().filter(|it| it.contains("Build alpha")).count(), 1);

    shop.script("my shop/.git/hooks/pre-merge-commit", "#!/bin/sh\nROOT/trap merge\n");
    let _merge = shop.spawn(&["task", "merge", &id]);
    kill_at(&shop, &id, "merge", "ready");
    assert_reason(&shop.settle(&id, "ready"), "task_errand_cut_off", "again");
    assert_eq!(shop.files("main"), "notes.txt");

    // This hook also runs in the person's own folder, after their branch has moved.
    shop.script("my shop/.git/hooks/post-merge", "#!/bin/sh\n[ ! -d .git ] || ROOT/trap merged\n");
    let _merge = shop.spawn(&["task", "merge", &id]);
    kill_at(&shop, &id, "merged", "ready");
    kill_at_rest(&shop, &id, "merged");
    assert_eq!(shop.files("main"), "alpha.txt beta.txt fixed.txt gamma.txt notes.txt");
    assert_eq!(shop.git(&["worktree", "list"]).lines().count(), 1);
}

#[test]
fn what_the_person_adds_after_a_review_was_killed_is_kept_and_a_late_note_is_read() {
    let shop = Shop::new("");
    shop.script("trap", TRAP);
    shop.role("reviewer", &format!("touch stray.txt; ROOT/trap review; {APPROVE}; hold"));
    let id = shop.start();
    kill_at(&shop, &id, "review", "qa");
    shop.settle(&id, "paused");
    fs::write(shop.folder(&id, "worktree").join("mine.txt"), "").unwrap();
    shop.ok(&["task", "resume", &id]);
    shop.await_hold();
    shop.ok(&["task", "note", &id, "Mind the tabs"]);
    shop.release();
    let task = shop.settle(&id, "ready");
    assert_eq!(shop.files(task["branch"].as_str().unwrap()), "alpha.txt mine.txt notes.txt");
    assert!(shop.prompts("reviewer")[2].contains("Mind the tabs"));
}

#[test]
fn a_draft_a_commit_a_conflict_and_each_halt_survive_a_kill() {
    let shop = Shop::new("  max_qa_rounds: 1\n");
    shop.script("trap", TRAP);
    shop.script("my shop/.git/hooks/pre-commit", "#!/bin/sh\n[ -d .git ] || ROOT/trap commit\n");
    shop.role("planner", &format!("ROOT/trap draft; plan '{}'", super::shop::ONE_PHASE));
    shop.role("reviewer", &format!("{APPROVE}; [ $n != 1 ] || report REJECTED"));
    shop.role("fixer", "[ -e ROOT/go ] || exit; ROOT/trap conflict; echo both > alpha.txt");
    let id =
        &shop.ok(&["task", "new", "--repo", "my shop", "--approve", "Greet"]).trim().to_owned();
    kill_and_resume(&shop, id, "draft", "spec_review");
    kill_at(&shop, id, "commit", "coding");
    kill_at_rest(&shop, id, "paused");
    shop.ok(&["task", "resume", id]);
    kill_at_rest(&shop, id, "needs_human");
    // Even the worktree's folder may go, since its commits are in the repository.
    fs::remove_dir_all(shop.folder(id, "worktree")).unwrap();
    shop.ok(&["task", "resume", id]);
    shop.settle(id, "ready");

    shop.release();
    shop.write("my shop/alpha.txt", "mine\n");
    shop.commit("Take the name");
    shop.run(&["task", "merge", id]).assert(1, &["alpha.txt"]);
    kill_and_resume(&shop, id, "conflict", "fixing");
    shop.settle(id, "ready");
    assert!(shop.ok(&["task", "diff", id]).contains("-mine\n+both"));
    shop.ok(&["task", "discard", id]);
    kill_at_rest(&shop, id, "discarded");
}
