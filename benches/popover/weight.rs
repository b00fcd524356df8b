//! What the page weighs: its script at start-up, and its memory over a long conversation.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use regex::Regex;

use super::reading::REPLY;
use super::report::{percentile, report};
use crate::harness::window::app::App;
use crate::sandbox::ALICE;

const SCRIPT_TARGET_KB: f64 = 150.0;
const GROWTH_TARGET_PERCENT: f64 = 5.0;

const TURNS: usize = 1_000;
const TURNS_A_SAMPLE: usize = 25;

/// The page's script, with all that it imports before it can run.
pub fn script() -> Vec<bool> {
    let page = Path::new(env!("SIDEKICKS_BUILT_PAGE"));
    let reference = Regex::new(r#"(?:src=|from ?|import ?)"\./([^"]+\.js)""#).unwrap();
    let (mut unread, mut scripts) = (vec![page.join("index.html")], BTreeSet::new());
    while let Some(file) = unread.pop() {
        let text = fs::read_to_string(&file).unwrap();
        let named = reference.captures_iter(&text).map(|it| file.with_file_name(&it[1]));
        unread.extend(named.filter(|script| scripts.insert(script.clone())));
    }
    assert!(!scripts.is_empty(), "the page names no script");
    let zipped = Command::new("gzip").arg("-c").args(&scripts).output().unwrap();
    assert!(zipped.status.success());
    let size = zipped.stdout.len() as f64 / 1000.0;
    vec![report("start-up script, gzipped", size, SCRIPT_TARGET_KB, " kB")]
}

/// With the popover on screen. Collecting garbage makes a sawtooth, so each quarter gives its median.
pub fn memory() -> Vec<bool> {
    let app = App::start(ALICE);
    app.open();
    let reply = REPLY.replace(';', "").replace('\n', "\\n");
    let mut samples = Vec::new();
    for turn in 1..=TURNS {
        app.sandbox.ask(&format!("tool Read {turn}.rs; say {reply}That was turn {turn}."));
        if turn % TURNS_A_SAMPLE == 0 {
            samples.push(app.processes().into_iter().map(megabytes).sum());
        }
    }
    app.await_text(&format!("That was turn {TURNS}."));
    let quarters: Vec<_> = samples.chunks(samples.len() / 4).map(|it| percentile(it, 50)).collect();
    println!("memory of all processes, by quarter of {TURNS} turns: {quarters:.0?} MB");
    let growth = 100.0 * (quarters[3] / quarters[2] - 1.0);
    vec![report("memory's growth in the last quarter", growth, GROWTH_TARGET_PERCENT, "%")]
}

/// The proportional set size, which counts a shared page once over all who share it.
fn megabytes(pid: u32) -> f64 {
    let rollup = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).unwrap_or_default();
    let kilobytes = rollup.split_whitespace().skip_while(|word| *word != "Pss:").nth(1);
    kilobytes.map_or(0.0, |it| it.parse::<f64>().unwrap() / 1000.0)
}
