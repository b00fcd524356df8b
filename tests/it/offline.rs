//! Runs a test where a third party's program can reach nothing but the test's own servers.

use std::env;
use std::process::Command;

/// Set in the copy of the executable that runs inside the namespace.
const INSIDE: &str = "SIDEKICKS_TEST_OFFLINE";

/// Runs `test` in a network namespace that has loopback alone. macOS has no such thing, and runs it as it is.
pub fn offline(test: impl FnOnce()) {
    way_offline().map_or_else(test, run_again);
}

/// Runs `test` where it may mount file systems, which nothing else sees.
#[cfg(target_os = "linux")]
pub fn with_own_mounts(test: impl FnOnce()) {
    if env::var_os(INSIDE).is_some() {
        return test();
    }
    let mut command = Command::new("unshare");
    command.args((!rustix::process::geteuid().is_root()).then_some("--map-root-user"));
    command.arg("--mount").arg(env::current_exe().unwrap()).env(INSIDE, "1");
    run_again(command);
}

fn run_again(mut again: Command) {
    let name = std::thread::current().name().expect("a test's thread has its name").to_owned();
    let output = again.args(["--exact", &name]).output();
    let output = output.expect("this test needs unshare, from util-linux");
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|out| String::from_utf8_lossy(out));
    assert!(
        output.status.success() && stdout.contains(" 1 passed;"),
        "it failed in its namespace, or this system lets the user make none:\n{stdout}{stderr}"
    );
}

/// The command that runs this executable again in such a namespace, unless it is in one.
///
/// Only a whole process can enter a user namespace.
pub fn way_offline() -> Option<Command> {
    if cfg!(target_os = "macos") {
        return None;
    }
    if env::var_os(INSIDE).is_some() {
        assert_eq!(ip(&["-oneline", "link", "show", "up"]), "", "this is no new network namespace");
        ip(&["link", "set", "lo", "up"]);
        return None;
    }
    let mut command = Command::new("unshare");
    if !rustix::process::geteuid().is_root() {
        command.args(["--map-current-user", "--keep-caps"]);
    }
    command.arg("--net").arg(env::current_exe().unwrap()).env(INSIDE, "1");
    Some(command)
}

fn ip(arguments: &[&str]) -> String {
    let output = Command::new("ip").args(arguments).output();
    let output = output.expect("this test needs ip, from iproute2");
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}
