//! How soon the popover paints after the hotkey, and what it costs hidden, with a conversation on the page.

use std::fs;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::harness::window::app::{App, HOTKEY};
use crate::measure::{logged_times, percentile, report};
use crate::sandbox::{ALICE, pid_of};

const PAINT_TARGET_MS: f64 = 16.0;
const CPU_TARGET_PERCENT: f64 = 0.3;

const TURNS: usize = 25;
const OPENINGS: usize = 31;
/// After a hiding, WebKit spends a while collecting garbage and releasing memory.
const SETTLING: Duration = Duration::from_secs(10);
const IDLING: Duration = Duration::from_secs(30);

pub fn painting() -> Vec<bool> {
    let app = conversing();
    (0..=OPENINGS).for_each(|_| open_and_hide(&app));
    let mut times = logged_times(&app.log(), "painted in ");
    println!("first opening: {:.1} ms", times.remove(0));
    let [fastest, median, slowest] = [0, 50, 100].map(|percent| percentile(&times, percent));
    println!("fastest and slowest after it: {fastest:.1} and {slowest:.1} ms");
    vec![report("hotkey handler to painted, median", median, PAINT_TARGET_MS, " ms")]
}

pub fn idling() -> Vec<bool> {
    let app = conversing();
    open_and_hide(&app);
    vec![report("hidden CPU, all processes", hidden_cpu(&app), CPU_TARGET_PERCENT, "% of a core")]
}

fn conversing() -> App {
    let app = App::start(ALICE);
    for turn in 0..TURNS {
        app.sandbox
            .ask(&format!("tool Read {turn}.rs; say **Done.**\\n\\n- one `item`\\n- another"));
    }
    app
}

/// The app times this by its own clock. Nothing polls meanwhile, which would take a core from it.
fn open_and_hide(app: &App) {
    app.opens(|| drop(app.desk.xdotool(&["key", HOTKEY, "sleep", "0.3"])));
    app.desk.xdotool(&["key", HOTKEY, "sleep", "0.3"]);
    app.await_hidden();
}

/// The app with WebKit's processes, and the runtime with its agent.
fn hidden_cpu(app: &App) -> f64 {
    let runtime = pid_of(&app.sandbox.status());
    sleep(SETTLING);
    let processes = app.processes();
    assert!(processes.contains(&runtime), "the runtime is not among the app's descendants");
    let used = || processes.iter().map(|pid| cpu_time(*pid)).sum::<Duration>();
    let (before, start) = (used(), Instant::now());
    sleep(IDLING);
    assert_eq!(app.processes(), processes, "processes came or went");
    println!("processes: {}", processes.len());
    100.0 * (used() - before).as_secs_f64() / start.elapsed().as_secs_f64()
}

/// In user and system mode, by all threads, including those that have ended.
fn cpu_time(pid: u32) -> Duration {
    /// Linux reports in these, whatever its own tick is.
    const TICK: Duration = Duration::from_millis(10);
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    let after_name = stat.rsplit_once(')').unwrap().1.split_whitespace();
    after_name.skip(11).take(2).map(|ticks| TICK * ticks.parse::<u32>().unwrap()).sum()
}
