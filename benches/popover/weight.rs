//! What the page weighs: its script at start-up, and its memory over a long conversation.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use regex::Regex;

use super::blank;
use super::reading::REPLY;
use crate::harness::window::app::{App, family};
use crate::measure::{percentile, report};
use crate::sandbox::{ALICE, Running};

const SCRIPT_TARGET_KB: f64 = 150.0;
const IDLE_TARGET_TIMES: f64 = 1.25;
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

/// The whole app without agents, runtime included, and then a blank window on the same desktop.
pub fn idle() -> Vec<bool> {
    let at_rest = |pid| {
        std::thread::sleep(std::time::Duration::from_secs(5));
        family(pid).into_iter().map(megabytes).sum::<f64>()
    };
    let mut app = App::start("");
    let ours = at_rest(app.pid());
    app.run(&["quit"]);
    app.await_exit();
    let mut command = app.sandbox.program(std::env::current_exe().unwrap());
    let mut window = Running::start(app.desk.admit(command.arg(blank::ARGUMENT)));
    window.expect(blank::READY);
    let theirs = at_rest(window.pid());
    let what = format!("idle memory, {ours:.0} MB against a blank window's {theirs:.0} MB");
    vec![report(&what, ours / theirs, IDLE_TARGET_TIMES, " times")]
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
