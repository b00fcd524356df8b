//! What is stored survives, and stays private.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use rustix::process::Signal;

use crate::sandbox::{ALICE, Sandbox, eventually, files_in, signal};

#[test]
fn quit_keeps_the_words_of_running_and_queued_turns() {
    let sandbox = Sandbox::new(ALICE);
    let mut running = sandbox.spawn(&["ask", "say half; hang ROOT/never"]);
    running.expect("half");
    let queued = sandbox.spawn(&["ask", "later"]);
    eventually("the second is queued", || sandbox.history("general").len() == 2);
    sandbox.ok(&["quit"]);

    running.wait().assert(1, &["interrupted"]);
    queued.wait().assert(1, &["interrupted"]);
    assert_eq!(
        sandbox.transcript("general")[1..],
        ["alice interrupted: half", "you done: later", "alice interrupted: "]
    );
}

#[test]
fn sigterm_stops_serve_in_good_order() {
    let sandbox = Sandbox::new(ALICE);
    let serve = sandbox.serve();
    let mut ask = sandbox.spawn(&["ask", "say half; wait ROOT/never"]);
    ask.expect("half");
    signal(serve.pid(), Signal::TERM);
    serve.wait().assert(0, &[]);
    assert_eq!(sandbox.transcript("general")[1], "alice interrupted: half");
}

#[test]
fn a_crash_costs_only_the_unfinished_reply_and_says_so() {
    let sandbox = Sandbox::new(ALICE);
    sandbox.ask("say kept");
    let mut ask = sandbox.spawn(&["ask", "say lost; wait ROOT/never"]);
    ask.expect("lost");
    sandbox.kill_runtime();
    ask.wait().assert(1, &["lost touch"]);
    sandbox.run(&["status"]).assert(1, &[]);

    let question = sandbox.expand("you done: say lost; wait ROOT/never");
    assert_eq!(
        sandbox.transcript("general")[1..],
        ["alice done: kept", &question, "alice interrupted: "]
    );
    assert_eq!(sandbox.ask("say on"), "on");
}

#[test]
fn a_database_from_a_newer_version_is_refused_untouched() {
    let sandbox = Sandbox::new(ALICE);
    sandbox.ask("hi");
    sandbox.ok(&["quit"]);
    let store = sandbox.paths().store();
    fs::write(store.join("format"), "999\n").unwrap();
    let before = files_in(&store);

    sandbox.run(&["ask", "hi"]).assert(1, &["newer version", "999"]);
    sandbox.run(&["serve"]).assert(1, &["newer version"]);
    assert!(sandbox.run(&["doctor"]).stdout.contains("✗ Store"));
    assert!(files_in(&store) == before);
}

#[test]
fn each_configuration_has_its_own_runtime_and_history() {
    let sandbox = Sandbox::new(ALICE);
    sandbox.write("config/other.yaml", ALICE);
    sandbox.ask("say mine");
    let other = sandbox.ok(&["history", "general", "--config", "config/other.yaml"]);
    sandbox.ok(&["--config", "ROOT/config/other.yaml", "quit"]);
    assert_eq!((other.as_str(), sandbox.history("general").len()), ("", 2));
}

#[test]
fn the_data_folder_and_the_socket_are_private() {
    let mut sandbox = Sandbox::new(ALICE);
    let home = sandbox.path(&"a folder too deep for a socket/".repeat(4));
    fs::create_dir_all(&home).unwrap();
    fs::set_permissions(&home, fs::Permissions::from_mode(0o755)).unwrap();
    sandbox.set_env("SIDEKICKS_HOME", &home);
    sandbox.ask("hi");

    let paths = sandbox.paths();
    for path in [
        home,
        paths.socket(),
        paths.socket().parent().unwrap().into(),
        paths.logs().join("agents/alice.log"),
    ] {
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[test]
fn a_planted_secret_reaches_the_agent_and_nothing_that_is_kept() {
    let secrets = [
        "sk-planted-4f9a1c77e2",
        "ghp_written\"down_81d0",
        "inherited-93b7e1d05a",
        "argument-6c1f09b3aa",
    ];
    let config = r#"agents:
  alice:
    command: AGENT
    args: [--api-key, argument-6c1f09b3aa]
    env: { TOKEN: "${MY_TOKEN}", GITHUB_KEY: 'ghp_written"down_81d0' }
"#;
    let mut sandbox = Sandbox::new(config);
    sandbox.set_env("MY_TOKEN", secrets[0]);
    sandbox.set_env("OPENAI_API_KEY", secrets[2]);
    sandbox.set_env("SIDEKICKS_LOG", "trace");
    assert_eq!(sandbox.ask("env TOKEN"), secrets[0]);
    sandbox.ask(&format!("my key is {}", secrets[0]));
    let failed = sandbox.run(&["ask", "leak TOKEN; leak GITHUB_KEY; leak OPENAI_API_KEY; crash"]);
    failed.assert(1, &["using ********"]);

    let shown =
        [&["status", "--json"][..], &["check"], &["doctor"], &["history", "general", "--json"]];
    let mut kept: Vec<_> =
        shown.iter().map(|command| format!("{:?}", sandbox.run(command))).collect();
    sandbox.ok(&["quit"]);
    kept.extend(
        files_in(&sandbox.path("data")).values().map(|bytes| String::from_utf8_lossy(bytes).into()),
    );
    kept.push(failed.stderr);
    for tail in secrets.map(|secret| &secret[secret.len() - 9..]) {
        assert!(!kept.iter().any(|text| text.contains(tail)), "{tail}");
    }
}

#[test]
fn a_password_that_is_a_word_is_not_struck_from_conversations() {
    let sandbox =
        Sandbox::new("agents:\n  alice: { command: AGENT, env: { PGPASSWORD: postgres } }\n");
    sandbox.ask("say use postgres");
    assert_eq!(sandbox.history("general")[1]["text"], "use postgres");
}
