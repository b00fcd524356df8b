//! What the app adds to each step of a task, on a small repository, with agents that answer at once.
//!
//! `cargo build --release --example scripted-agent && cargo bench --bench tasks`

#[expect(dead_code, reason = "the benchmark needs only part of the tests' sandbox")]
#[path = "../tests/it/sandbox.rs"]
mod sandbox;
#[expect(dead_code, reason = "likewise")]
#[path = "../tests/it/tasks/shop.rs"]
mod shop;

mod measure;

use std::process::ExitCode;
use std::time::Instant;

use measure::{conclude, percentile, report};
use shop::{APPROVE, Shop};

const RUNS: usize = 9;
const TARGET_MILLIS: f64 = 200.0;
const PLAN: &str = r#"{"phases": [{"id": 1, "goal": "Build alpha"}, {"id": 2, "goal": "Build beta"},
    {"id": 3, "goal": "Build gamma"}]}"#;
/// The plan, three phases, a rejection, a repair and an approval.
const STEPS: usize = 7;

fn main() -> ExitCode {
    let shop = Shop::new("  checks: ['true']\n");
    (0..100)
        .for_each(|n| drop(shop.write(&format!("my shop/src/{n}.txt"), &"a line\n".repeat(100))));
    shop.commit("Fill the shelves");
    shop.plan(PLAN);
    shop.role("reviewer", &format!("report REJECTED; [ ! -e fixed.txt ] || {APPROVE}"));
    let _serve = shop.serve();

    let times: Vec<_> = (0..RUNS).map(|_| per_step(&shop)).collect();
    let what = format!(
        "a step of a task, median of {RUNS} tasks (slowest {:.1})",
        percentile(&times, 100)
    );
    conclude(&[report(&what, percentile(&times, 50), TARGET_MILLIS, " ms")])
}

/// From `task new` to `ready`, so with the worktree, git, the checkpoints and the agents' own starts and scripts.
fn per_step(shop: &Shop) -> f64 {
    // The scripts count their turns there, more slowly with each.
    std::fs::remove_dir_all(shop.path("turns"))
        .and_then(|()| std::fs::create_dir(shop.path("turns")))
        .unwrap();
    let began = Instant::now();
    let id = shop.start();
    assert_eq!(shop.ok(&["task", "wait", &id]), "ready\n");
    let took = began.elapsed();
    assert_eq!(shop.show(&id)["turns"].as_array().unwrap().len(), STEPS);
    took.as_secs_f64() * 1000.0 / STEPS as f64
}
