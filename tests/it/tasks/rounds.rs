//! QA, and the ways in which it stops.

use serde_json::json;

use super::shop::{APPROVE, CODE, Shop, assert_reason};

#[test]
fn a_rejection_reaches_the_fixer_and_a_failing_check_overrules_approval() {
    let shop = Shop::new("  checks: ['grep -q 2 fixed.txt || { echo expected two; exit 1; }']\n");
    let reject =
        "report REJECTED '- [ ] It greets'; echo 'Say hello' > .sidekicks/task/QA_FIX_REQUEST.md";
    shop.role("reviewer", &format!("if [ $n = 1 ]; then {reject}; else {APPROVE}; fi"));
    assert_eq!(shop.settle(&shop.start(), "ready")["qa_rounds"], 3);
    let prompts = shop.prompts("fixer");
    assert!(prompts[0].contains("Say hello") && !prompts[1].contains("Say hello"));
    assert!(prompts[1].contains("expected two"));
}

#[test]
fn what_a_reviewer_or_a_check_changes_does_not_slip_in() {
    let shop = Shop::new("  checks: [touch coverage.txt]\n");
    let commit = "git -c user.name=A -c user.email=a@example.com commit -qam Mine";
    shop.role("reviewer", &format!("echo mine > alpha.txt; {commit}; touch stray.txt; {APPROVE}"));
    let id = shop.start();
    shop.settle(&id, "ready");
    shop.ok(&["task", "merge", &id]);
    assert_eq!(
        (shop.files("main"), shop.read("my shop/alpha.txt")),
        ("alpha.txt notes.txt".into(), "alpha\n".into())
    );
}

#[test]
fn a_missing_stale_or_unreadable_verdict_is_never_approval() {
    let shop = Shop::new("");
    shop.role("coder", &format!("{CODE}; {APPROVE}"));
    shop.role(
        "reviewer",
        "case $n in 2) report 'Probably APPROVED' ;; 3) echo 'say APPROVED' ;; esac",
    );
    let task = shop.settle(&shop.start(), "needs_human");
    assert_reason(&task, "task_verdict_unclear", "nothing is approved");
    assert_eq!((&task["qa_rounds"], shop.prompts("fixer").len()), (&json!(3), 0));
}

#[test]
fn rounds_without_progress_stop_it_and_are_counted_across_a_restart() {
    let shop = Shop::new("");
    shop.role("reviewer", r#"report REJECTED "- [ ] It greets, take $n""#);
    shop.role("fixer", "[ $n != 2 ] || hold");
    let id = shop.start();
    shop.await_hold();
    shop.ok(&["quit"]);
    assert_eq!(shop.settle(&id, "paused")["qa_rounds"], 2);
    shop.ok(&["task", "resume", &id]);
    let task = shop.settle(&id, "needs_human");
    assert_reason(&task, "task_no_progress", "take 4");
    assert_eq!(task["qa_rounds"], 4);
    assert!(shop.read(shop.folder(&id, "spec_dir").join("NEEDS_HUMAN.md")).contains("no progress"));
    shop.run(&["task", "merge", &id]).assert(3, &["needs_human"]);
}

#[test]
fn the_limit_on_rounds_holds_even_with_progress() {
    let shop = Shop::new("  max_qa_rounds: 5\n");
    shop.role("reviewer", r#"report REJECTED "- [ ] Point $n""#);
    let task = shop.settle(&shop.start(), "needs_human");
    assert_reason(&task, "task_round_limit", "round 5");
    assert_eq!(shop.prompts("fixer").len(), 4);
}

#[test]
fn a_quota_error_pauses_it_at_once() {
    let shop = Shop::new("");
    shop.role(
        "reviewer",
        &format!("{APPROVE}; [ $n != 1 ] || echo 'error 429 rate limit exceeded'"),
    );
    let id = shop.start();
    assert_reason(&shop.settle(&id, "paused"), "agent_quota", "usage limit");
    shop.ok(&["task", "resume", &id]);
    assert_eq!(shop.settle(&id, "ready")["qa_rounds"], 1);
    assert_eq!(shop.prompts("coder").len(), 1);
}

#[test]
fn a_cost_budget_stops_it_and_keeps_the_step_that_was_paid_for() {
    let shop = Shop::new("  max_cost: 1\n");
    shop.role("coder", &format!("{CODE}; echo 'usage 10 1.5'"));
    let id = shop.start();
    assert_reason(&shop.settle(&id, "needs_human"), "task_cost_limit", "1.50 USD");
    shop.ok(&["task", "resume", &id]);
    shop.settle(&id, "ready");
    assert_eq!(shop.prompts("coder").len(), 1);
}

#[test]
fn a_time_budget_ends_a_step_that_never_would() {
    let shop = Shop::new("  max_time: 1s\n");
    shop.role("planner", "hold");
    assert_reason(&shop.settle(&shop.start(), "needs_human"), "task_time_limit", "1s");
}

#[test]
fn a_check_that_hangs_fails() {
    let shop = Shop::new("  checks: [sleep 100]\n  command_timeout: 200ms\n  max_qa_rounds: 1\n");
    assert_reason(
        &shop.settle(&shop.start(), "needs_human"),
        "task_round_limit",
        "command_timeout",
    );
}
