//! Edits of the configuration while the runtime runs, and what the person changes in the app.

use serde_json::json;
use sidekicks::api::{Code, Command, NewMessage, Reply};
use sidekicks::process::is_running;

use crate::sandbox::{ALICE, ALICE_AND_BOB, Sandbox, eventually, pid_of};

const ALICE_CHANGED: &str =
    "agents:\n  alice: { command: AGENT, env: { MOOD: new } }\n  bob: { command: AGENT }\n";

#[test]
fn only_the_changed_agent_restarts_and_only_once_it_is_idle() {
    let sandbox = Sandbox::new(ALICE_AND_BOB);
    let bob = sandbox.ask("@bob pid");
    let mut ask = sandbox.spawn(&["ask", "@alice say a; wait ROOT/go; env MOOD"]);
    ask.expect("a");
    let alice = pid_of(&sandbox.agent("alice"));

    sandbox.write_config(ALICE_CHANGED);
    eventually("the edit is seen", || sandbox.ok(&["status"]).contains("restarts when idle"));
    assert!(is_running(alice));
    sandbox.write("go", "");
    assert_eq!(ask.wait().stdout, "aunset\n");
    assert_eq!([sandbox.ask("@alice env MOOD"), sandbox.ask("@bob pid")], ["new".into(), bob]);
}

#[test]
fn a_broken_edit_keeps_the_last_good_configuration() {
    let sandbox = Sandbox::new(ALICE);
    let pid = sandbox.ask("pid");
    sandbox.write_config("agents:\n  alice: { comand: AGENT }\n");
    eventually("the fault is listed", || {
        sandbox.status()["problems"][0]["code"] == "config_invalid"
    });
    assert_eq!(sandbox.ask("pid"), pid);

    sandbox.write_config(ALICE_AND_BOB);
    eventually("the fault is gone", || sandbox.status()["problems"] == json!([]));
    assert_eq!(sandbox.listed("channels", "general")["agents"], json!(["alice", "bob"]));
    assert_eq!(sandbox.ask("pid"), pid);
}

#[test]
fn a_broken_file_stops_a_start_unless_a_window_can_show_the_fault() {
    let sandbox = Sandbox::new("agents:\n  alice: { comand: AGENT }\n");
    for command in [&["ask", "hi"][..], &["serve"], &["history", "general"]] {
        sandbox.run(command).assert(2, &["line 2", "comand"]);
    }
    let _serve = sandbox.spawn(&["serve", "--tolerate-broken-config"]);
    eventually("it runs", || sandbox.run(&["status"]).status == Some(0));
    sandbox.run(&["ask", "hi"]).assert(2, &["comand"]);
    sandbox.write_config(ALICE);
    sandbox.await_state("alice", "ready");
    assert_eq!(sandbox.ask("say fixed"), "fixed");
}

#[test]
fn removing_an_agent_or_a_channel_deletes_no_conversation() {
    let sandbox = Sandbox::new(&format!("{ALICE_AND_BOB}channels:\n  shop: {{ agents: [bob] }}\n"));
    let bob = sandbox.ask("pid");
    sandbox.write_config(ALICE);
    eventually("bob has stopped", || !is_running(bob.parse().unwrap()));
    assert!(sandbox.agent("bob").is_null());
    assert_eq!(sandbox.transcript("shop")[1], format!("bob done: {bob}"));
    sandbox.run(&["ask", "-c", "shop", "hi"]).assert(2, &["#shop has no agents"]);
}

#[test]
fn only_the_changed_keys_of_a_declaration_are_applied() {
    let declare = |keys| format!("{ALICE_AND_BOB}channels:\n  shop: {{ {keys} }}\n");
    let sandbox = Sandbox::new(&declare("agents: [alice]"));
    sandbox.ask("hi");
    sandbox
        .client()
        .call(Command::SetMembers { channel: "shop".into(), agents: vec!["BOB".into()] })
        .unwrap();
    sandbox.ok(&["quit"]);

    sandbox.write_config(&declare("agents: [alice], cwd: ROOT"));
    assert_eq!(sandbox.ask("cwd"), sandbox.expand("ROOT"));
    assert_eq!(sandbox.listed("channels", "shop")["agents"], json!(["bob"]));
    sandbox.write_config(&declare("agents: [bob, alice], cwd: ROOT"));
    eventually("the members follow the file", || {
        sandbox.listed("channels", "shop")["agents"] == json!(["bob", "alice"])
    });
}

#[test]
fn a_created_channel_is_kept_and_bad_names_are_refused() {
    let sandbox = Sandbox::new(ALICE_AND_BOB);
    sandbox.ask("hi");
    let create = |name: &str, agent: &str| {
        sandbox
            .client()
            .call(Command::CreateChannel { name: name.into(), agents: vec![agent.into()] })
    };
    assert_eq!(
        create(" #Trip ../Rome ", "bob"),
        Ok(Reply::Channel { name: "Trip ../Rome".into() })
    );
    for (name, agent, code) in [
        ("trip ../rome", "bob", Code::ChannelExists),
        ("#", "bob", Code::ChannelName),
        ("a\nb", "bob", Code::ChannelName),
        (&"x".repeat(65), "bob", Code::ChannelName),
        ("new", "carol", Code::UnknownAgent),
    ] {
        assert_eq!(create(name, agent).unwrap_err().code, code, "{name}");
    }
    sandbox.ok(&["quit"]);
    sandbox.ok(&["ask", "-c", "trip ../rome", "say ciao"]);
    assert_eq!(sandbox.transcript("Trip ../Rome")[1], "bob done: ciao");
}

#[test]
fn retry_answers_the_same_message_again_and_replies_count_as_unread() {
    let sandbox = Sandbox::new(ALICE);
    sandbox.ask("say seen in a terminal");
    let mut client = sandbox.client();
    let text = sandbox.expand("flaky ROOT/once; say at last");
    let Ok(Reply::Sent { channel: general, turns, .. }) =
        client.call(Command::Send(NewMessage { text, ..Default::default() }))
    else {
        panic!("not sent");
    };
    eventually("it has failed", || sandbox.listed("channels", "general")["unread"] == 1);

    client.call(Command::Retry { channel: general.clone(), id: turns[0] }).unwrap();
    eventually("it has answered", || sandbox.listed("channels", "general")["unread"] == 2);
    assert_eq!(sandbox.transcript("general")[3..], ["alice failed: ", "alice done: at last"]);
    client.call(Command::MarkRead { channel: general }).unwrap();
    assert_eq!(sandbox.listed("channels", "general")["unread"], 0);
}
