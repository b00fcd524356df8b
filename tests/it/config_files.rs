//! Configuration files and the login shell, through the real executable.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::sandbox::{ALICE, ALICE_AND_BOB, Sandbox, eventually};

const EVERY_KEY: &str = include_str!("../../src/config/tests/full.yaml");

fn with_shell(config: &str, shell: &str) -> Sandbox {
    let mut sandbox = Sandbox::new(config);
    let missing = |_| panic!("this test needs `{shell}` on PATH; packaging/test installs it");
    sandbox.set_env("SHELL", which::which(shell).unwrap_or_else(missing));
    sandbox
}

#[test]
fn check_prints_every_key_and_no_secret() {
    let mut sandbox = Sandbox::new(EVERY_KEY);
    sandbox.set_env("MY_TOKEN", "planted-token");
    sandbox.set_env("WORK_KEY", "planted-key");
    for arguments in [&["check"][..], &["check", "--json"]] {
        let ran = sandbox.run(arguments);
        ran.assert(0, &["“opencode” isn't installed"]);
        assert!(
            ran.stdout.contains("some-model") && !format!("{ran:?}").contains("planted"),
            "{ran:?}"
        );
    }
    let printed: Value = serde_json::from_str(&sandbox.ok(&["check", "--json"])).unwrap();
    assert_eq!(printed["channels"]["shop"]["cwd"], json!(sandbox.path("home/code/shop")));
}

#[test]
fn equivalent_files_print_the_same() {
    let sandbox = Sandbox::new("agents:\n  alice:\n    command: sh\n    args: ['1.10']\n");
    let saved_on_windows = "\u{feff}x-a: &a {Command: sh, Args: 1.10}\r\nAgents:\r\n  @alice:\r\n    \
                            <<: *a\r\nChannels:\r\n  '#general': {agents: ALICE}\r\nLimits:\r\n";
    let bytes: Vec<u8> = saved_on_windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(sandbox.path("other.yaml"), bytes).unwrap();
    assert_eq!(sandbox.ok(&["check", "--config", "other.yaml"]), sandbox.ok(&["check"]));
}

#[test]
fn a_mistake_names_the_file_the_line_and_the_likely_word() {
    let sandbox = Sandbox::new("agents:\n  alice:\n    comand: sh\n");
    let ran = sandbox.run(&["check", "--json"]);
    ran.assert(2, &["sidekicks.yaml, line 3", "“comand”", "“command”"]);
    assert_eq!(ran.stdout, "");
}

#[test]
fn files_past_the_limits_are_refused() {
    let sandbox = Sandbox::new(&format!("agents: {}", "[".repeat(50_000)));
    sandbox.run(&["check"]).assert(2, &["32 levels"]);
    sandbox.run(&["check", "--config", "/dev/zero"]).assert(2, &["not a file"]);
    sandbox.run(&["check", "--config", "missing.yaml"]).assert(2, &["no such file"]);
    assert!(!sandbox.path("missing.yaml").exists());
}

#[test]
fn a_first_launch_writes_a_starter_with_the_agents_on_path() {
    let mut sandbox = Sandbox::unconfigured();
    for program in ["bin/opencode", "bin/gemini"] {
        sandbox.script(program, "#!/bin/sh\nexec AGENT\n");
    }
    sandbox.set_env("PATH", sandbox.path("bin"));
    let _serve = sandbox.serve();
    sandbox.await_state("opencode", "ready");
    assert_eq!(sandbox.agent("gemini")["state"], "stopped");
    assert_eq!(sandbox.status()["problems"], json!([]));
}

#[test]
fn a_linked_file_is_followed_through_a_mistake() {
    let sandbox = Sandbox::unconfigured();
    fs::create_dir(sandbox.path("config")).unwrap();
    symlink(sandbox.write("dotfiles/a.yaml", ALICE), sandbox.config()).unwrap();
    let _serve = sandbox.serve();
    let alice = sandbox.await_state("alice", "ready");

    sandbox.write("dotfiles/a.yaml", "agnets:\n");
    eventually("the mistake is listed", || {
        sandbox.status()["problems"].to_string().contains("agnets")
    });
    fs::rename(sandbox.write("draft", ALICE_AND_BOB), sandbox.path("dotfiles/a.yaml")).unwrap();
    sandbox.await_state("bob", "ready");
    eventually("the mistake is gone", || sandbox.status()["problems"] == json!([]));
    assert_eq!(sandbox.agent("alice"), alice);
}

#[test]
fn an_agent_starts_whose_interpreter_only_zshrc_adds() {
    let sandbox = with_shell("agents: {alice: {command: my-agent}}", "zsh");
    sandbox.write(
        "home/.zshrc",
        "echo Welcome\nread 'reply?Update? '\nexport PATH=ROOT/tools:$PATH\n",
    );
    sandbox.script("tools/my-node", "#!/bin/sh\nexec AGENT\n");
    sandbox.script("tools/my-agent", "#!/usr/bin/env my-node\n");
    let _serve = sandbox.serve();
    sandbox.await_state("alice", "ready");
}

#[test]
fn doctor_says_why_the_shell_gave_no_path_and_agents_still_start() {
    for (start_up, why) in [("exec sh", "replaced itself"), ("sleep 1000", "timed out")] {
        let sandbox = with_shell(ALICE, "bash");
        sandbox.write("home/.bash_profile", start_up);
        let report = sandbox.run(&["doctor"]);
        assert!(
            report.stdout.contains(why) && report.stdout.contains("/usr/bin:/bin"),
            "{report:?}"
        );
        let _serve = sandbox.serve();
        sandbox.await_state("alice", "ready");
    }
}

/// The configuration checks hotkeys without the library that registers them, so the two could drift apart.
#[cfg(feature = "desktop")]
#[test]
fn every_hotkey_that_loads_means_the_same_to_the_desktop() {
    use global_hotkey::hotkey::HotKey;
    use sidekicks::shell_path::ShellEnvironment;

    let sandbox = Sandbox::new("");
    let shell = ShellEnvironment::from_variables([("SHELL", "/bin/sh")]);
    // The source holds every spelling of its tables, among words that are simply refused.
    let words =
        include_str!("../../src/config/hotkey.rs").split([' ', '|', '"', '\n']).map(String::from);
    let numbered = (0..40).flat_map(|n| ["F", "Num", "Digit"].map(|prefix| format!("{prefix}{n}")));
    let mut accepted = 0;
    for word in words.chain(numbered).collect::<std::collections::BTreeSet<_>>() {
        for written in [format!("Alt+{word}"), format!("{word}+Alt+K")] {
            fs::write(
                sandbox.config(),
                json!({ "preferences": { "hotkey": written } }).to_string(),
            )
            .unwrap();
            let Ok(loaded) = sidekicks::config::load(&sandbox.config(), &shell) else { continue };
            let registered: HotKey =
                loaded.config.preferences.hotkey.unwrap().parse().expect(&written);
            assert_eq!(written.parse().unwrap_or(registered), registered, "{written}");
            accepted += 1;
        }
    }
    assert!(accepted > 140, "only {accepted} hotkeys were compared");
}
