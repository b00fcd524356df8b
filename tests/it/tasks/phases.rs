//! Planning and coding.

use serde_json::json;

use super::shop::{CODE, ONE_PHASE, Shop, assert_reason};

const TWO_AT_ONCE: &str = r#"{"phases": [{"id": 1, "goal": "Build alpha", "parallel": true},
    {"id": 2, "goal": "Build beta", "parallel": true}]}"#;

#[test]
fn a_faulty_plan_is_sent_back_a_bounded_number_of_times() {
    let shop = Shop::new("");
    shop.plan(r#"{"phases": [{"id": 1, "goal": "a", "depends_on": [2]}, {"id": 2, "goal": "b", "depends_on": [1]}]}"#);
    let id = shop.start();
    assert_reason(&shop.settle(&id, "needs_human"), "task_attempts_used", "cycle");
    let prompts = shop.prompts("planner");
    assert!(
        prompts.len() == 3
            && prompts[1].contains("can never start")
            && shop.prompts("coder").is_empty()
    );

    shop.role(
        "planner",
        &format!(r#"plan "$(printf '\357\273\277```json\r\n%s\r\n```' '{ONE_PHASE}')""#),
    );
    shop.ok(&["task", "resume", &id]);
    shop.settle(&id, "ready");
}

#[test]
fn independent_work_runs_at_once_in_worktrees_of_its_own_and_is_combined() {
    let shop = Shop::new("  setup: [pwd >> ROOT/setups]\n");
    shop.plan(
        r#"{"phases": [{"id": "last", "goal": "Build omega", "depends_on": [1, 2]},
        {"id": 1, "goal": "Build alpha", "parallel": true},
        {"id": 2, "goal": "Both", "parallel": true, "subtasks": ["Build beta", "Build gamma"]}]}"#,
    );
    // None of the first three can end before all have begun.
    let meet = r#"touch "ROOT/$part"; await alpha; await beta; await gamma; ls > "$part.txt""#;
    shop.role("coder", meet);
    let id = shop.start();
    let branch = shop.settle(&id, "ready")["branch"].as_str().unwrap().to_owned();
    assert_eq!(shop.git(&["show", &format!("{branch}:beta.txt")]), "beta.txt\nnotes.txt");
    assert_eq!(shop.git(&["show", &format!("{branch}:omega.txt")]).lines().count(), 5);
    assert_eq!(shop.read("setups").lines().collect::<std::collections::HashSet<_>>().len(), 4);
    assert_eq!(shop.git(&["worktree", "list"]).lines().count(), 2);
}

#[test]
fn subtasks_run_at_once_and_what_setup_made_is_committed_only_if_they_change_it() {
    let shop = Shop::new("  setup: [pwd > where.out; pwd > lock]\n");
    shop.plan(
        r#"{"phases": [{"id": 1, "goal": "Both", "subtasks": ["Build alpha", "Build beta"]}]}"#,
    );
    let meet = r#"touch "ROOT/$part"; await alpha; await beta; [ -e ROOT/beta ] || exit"#;
    let change = r#"touch "$part.txt"; [ $part = alpha ] || echo pinned > lock"#;
    shop.role("coder", &format!("{meet}; {change}"));
    let id = shop.start();
    shop.settle(&id, "ready");
    shop.ok(&["task", "merge", &id]);
    assert_eq!(shop.files("main"), "alpha.txt beta.txt lock notes.txt");
    assert_eq!(shop.git(&["worktree", "list"]).lines().count(), 1);
}

#[test]
fn a_nested_repository_and_the_app_s_own_files_are_kept_out_of_the_branch() {
    let shop = Shop::new("");
    let commit = "git add -Af . && git -c user.name=A -c user.email=a@example.com commit -qm Mine";
    let scaffold = format!("mkdir web; (cd web; touch app.js; git init -q; {commit}); {commit}");
    shop.role(
        "coder",
        &format!(
            "if [ $n = 1 ]; then {scaffold}; else rm -rf web/.git; git rm -qf --cached web; fi"
        ),
    );
    let id = shop.start();
    shop.settle(&id, "ready");
    assert!(shop.prompts("coder")[1].contains("web is a repository of its own"));
    shop.ok(&["task", "merge", &id]);
    assert_eq!(shop.files("main"), "notes.txt web/app.js");
}

#[test]
fn phases_that_collide_are_reconciled_and_markers_never_pass() {
    let shop = Shop::new("");
    shop.plan(TWO_AT_ONCE);
    shop.role("coder", r#"touch "ROOT/$part"; await alpha; await beta; echo "$part" > same.txt"#);
    shop.role("fixer", "git -c user.name=A -c user.email=a@example.com commit -qam Resolved");
    let id = shop.start();
    assert_reason(&shop.settle(&id, "needs_human"), "task_attempts_used", "same.txt");
    assert!(shop.prompts("reviewer").is_empty());
    let prompt = &shop.prompts("fixer")[0];
    assert!(prompt.contains("- Build alpha") && prompt.contains("- Build beta"), "{prompt}");

    shop.role("fixer", "echo both > same.txt");
    shop.ok(&["task", "resume", &id]);
    shop.settle(&id, "ready");
    assert_eq!(shop.read(shop.folder(&id, "worktree").join("same.txt")), "both\n");
}

#[test]
fn a_failed_attempt_is_retried_with_what_was_tried() {
    let shop = Shop::new("");
    shop.script("my shop/.git/hooks/pre-commit", "#!/bin/sh\n! grep -s sloppy alpha.txt\n");
    shop.role(
        "coder",
        r#"case $n in
        1) echo half > half.txt; echo 'tool Sawing'; echo 'say I sawed.'; echo crash ;;
        2) echo sloppy > alpha.txt ;;
        3) echo neat > alpha.txt; echo 'Saw it neatly' > .sidekicks/task/commit_message.txt ;;
        esac"#,
    );
    let task = shop.settle(&shop.start(), "ready");
    let (prompts, branch) = (shop.prompts("coder"), task["branch"].as_str().unwrap());
    for told in ["Sawing", "I sawed.", "out of cheese", "half.txt"] {
        assert!(prompts[1].contains(told), "{}", prompts[1]);
    }
    assert!(prompts[2].contains("sloppy"));
    assert_eq!(shop.files(branch), "alpha.txt half.txt notes.txt");
    assert_eq!(shop.git(&["log", "-1", "--format=%s", branch]), "Saw it neatly");
}

#[test]
fn a_failed_setup_stops_the_task_before_any_agent() {
    let shop = Shop::new("  setup: ['test -e ROOT/go || { echo no network; exit 4; }']\n");
    let id = shop.start();
    assert_reason(&shop.settle(&id, "needs_human"), "task_setup_failed", "no network");
    assert!(shop.prompts("planner").is_empty());
    shop.release();
    shop.ok(&["task", "resume", &id]);
    shop.settle(&id, "ready");
}

#[test]
fn a_role_sets_its_thinking_level_and_keeps_its_agent_s_servers() {
    let shop = Shop::new(
        "  coder: { agent: coder, thinking: high }\nmcp_servers: { files: { command: cat } }\n",
    );
    let config = std::fs::read_to_string(shop.config()).unwrap();
    shop.write_config(&config.replace("coder.sh]", "coder.sh, --thinking], tools: [files]"));
    shop.role("coder", &format!(r#"echo "$OPTIONS" > ROOT/options; {CODE}"#));
    shop.settle(&shop.start(), "ready");
    assert!(shop.read("options").contains(r#""thought_level":"high""#));
    assert_eq!(shop.sent("coder", "session/new")[0]["mcpServers"][0]["name"], "files");
}

#[test]
fn a_role_and_a_phase_choose_their_model() {
    let shop = Shop::new("  reviewer: { agent: coder, model: large }\n");
    shop.plan(
        r#"{"phases": [{"id": 1, "goal": "a", "model": "large"}, {"id": 2, "goal": "b"},
        {"id": 3, "goal": "c", "model": "unheard-of"}]}"#,
    );
    shop.role("coder", &format!(r#"echo "$OPTIONS" >> ROOT/options; {CODE}; report APPROVED"#));
    shop.settle(&shop.start(), "ready");
    let options = shop.read("options");
    let models = options
        .lines()
        .map(|it| serde_json::from_str::<serde_json::Value>(it).unwrap()["model"].take());
    assert_eq!(json!(models.collect::<Vec<_>>()), json!(["large", "small", "small", "large"]));
    assert!(shop.ok(&["history", "task/001", "--full"]).contains("doesn't offer “unheard-of”"));
}

#[test]
fn tasks_queue_for_the_only_place_without_deadlock() {
    let shop = Shop::new("limits: { max_agents: 1 }\n");
    shop.plan(TWO_AT_ONCE);
    shop.role(
        "coder",
        &format!("mkdir ROOT/busy || touch ROOT/crowded; {CODE}; sleep 0.1; rmdir ROOT/busy"),
    );
    let ids = [shop.start(), shop.start()];
    assert_eq!(shop.ask("say hello"), "hello");
    ids.iter().for_each(|id| drop(shop.settle(id, "ready")));
    assert!(!shop.path("crowded").exists());
}

#[test]
fn a_worktree_that_git_is_still_making_is_in_no_other_tasks_way() {
    let shop = Shop::new("");
    shop.git(&["worktree", "add", "-q", "--detach", "../half"]);
    // What git first writes there.
    shop.write("my shop/.git/worktrees/half/HEAD", &format!("{}\n", "0".repeat(40)));
    let id = shop.start();
    shop.settle(&id, "ready");
    shop.ok(&["task", "merge", &id]);
}

#[test]
fn tasks_leave_a_place_for_chat() {
    let shop = Shop::new("limits: { max_agents: 2 }\n");
    shop.role("coder", &format!("{CODE}; hold"));
    let ids = [shop.start(), shop.start()];
    shop.await_hold();
    assert_eq!(shop.ask("say hello"), "hello");
    assert_eq!(shop.prompts("coder").len(), 1);
    shop.release();
    ids.iter().for_each(|id| drop(shop.settle(id, "ready")));
}
