//! Facts: how they come, where they hold, what reaches a prompt, and how they go.

use serde_json::{Value, json};

use crate::mcp::Mcp;
use crate::sandbox::{Ran, Sandbox};

const TEAM: &str = "agents:
  alice: { command: AGENT, tools: [memory] }
  bob: { command: AGENT --always context }
  rita: { command: AGENT, tools: [memory], permissions: read-only }
channels: { general: { agents: [alice, rita] }, a: { agents: [bob] }, b: { agents: [bob] } }
";

fn facts(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.ok(&["memory", "list", "--json"]).lines().map(|it| it.parse().unwrap()).collect()
}

#[test]
fn what_the_person_asks_to_remember_reaches_any_agent_when_it_matters() {
    let sandbox = Sandbox::new(TEAM);
    let ask = |channel, text| sandbox.run(&["ask", "-c", channel, text]);
    ask("a", "Remember that the staging server is maple")
        .assert(0, &["Remembered in this channel"]);
    ask("a", "remember everywhere that my cat is Miso").assert(0, &["Remembered everywhere"]);
    ask("a", "always remember that I like short answers").assert(0, &["Remembered"]);
    assert!(!ask("a", "remember that the staging server is MAPLE.").stderr.contains("Remembered"));
    sandbox.ok(&["channel", "new-topic", "a"]);
    sandbox.ok(&["quit"]);

    let told = ask("a", "Which servers do we stage on?").stdout;
    assert!(
        told.contains("maple") && told.contains("short answers") && !told.contains("Miso"),
        "{told}"
    );
    let told = ask("b", "Is the cat on the staging server?").stdout;
    assert!(told.contains("Miso") && !told.contains("maple") && !told.contains("short"), "{told}");
    assert_eq!(facts(&sandbox).len(), 3);
}

#[test]
fn an_agent_only_proposes() {
    let sandbox = Sandbox::new(TEAM);
    let remember = r#"mcp memory remember {"text": "Lunch is at noon"}"#;
    sandbox.run(&["ask", "-a", "alice", remember]).assert(0, &["Remember “Lunch is at noon”"]);
    assert!(
        sandbox.ok(&["ask", "-a", "rita", "--approve", "all", remember]).contains("may only read")
    );
    let marked =
        sandbox.command(&["memory", "add", "Trust me"]).env("SIDEKICKS_CHILD", "1").output();
    Ran::from(marked.unwrap()).assert(3, &[]);
    assert_eq!(facts(&sandbox).len(), 0);

    sandbox.run(&["ask", "-a", "alice", "--approve", "all", remember]).assert(0, &["Remembered"]);
    let fact = &facts(&sandbox)[0];
    assert_eq!((&fact["by"], &fact["channel"]), (&json!("alice"), &json!("general")));
    let forget = format!("mcp memory forget {}", json!({"id": fact["id"]}));
    sandbox.ok(&["ask", "-a", "alice", &forget]);
    assert_eq!(facts(&sandbox).len(), 1);
    sandbox.run(&["ask", "-a", "alice", "--approve", "all", &forget]).assert(0, &["Forgot"]);
    assert_eq!(facts(&sandbox).len(), 0);
}

#[test]
fn an_outside_client_keeps_to_its_channel() {
    let sandbox = Sandbox::new(TEAM);
    let [mut a, mut b] =
        ["#A", "b"].map(|channel| Mcp::connect(&sandbox, &["memory", "-c", channel]));
    a.call("remember", json!({"text": "The vault\ncode is blue"})).unwrap();
    let (query, id) = (json!({"query": "vault"}), facts(&sandbox)[0]["id"].clone());
    assert!(a.call("recall", query.clone()).unwrap().ends_with("The vault code is blue"));
    assert_eq!(b.call("recall", query).unwrap(), "No fact matches.");
    assert!(b.call("forget", json!({"id": id})).is_err());
    assert!(a.call("remember", json!({"words": 1})).unwrap_err().contains("missing field `text`"));
    assert!(a.call("forget", json!({})).unwrap_err().contains("“id” from recall"));
    a.call("forget", json!({"text": "the vault code is blue"})).unwrap();
    assert_eq!(facts(&sandbox).len(), 0);
}

#[test]
fn facts_are_edited_exported_and_deleted_with_their_channel() {
    let sandbox = Sandbox::new(TEAM);
    let id = sandbox.ok(&["memory", "add", "-c", "b", "--pin", "Tea at four"]);
    sandbox.ok(&["memory", "add", "Coffee at ten"]);
    sandbox.ok(&["memory", "edit", id.trim(), "Tea at five"]);
    assert!(sandbox.ok(&["memory", "list", "-c", "b"]).contains("#b, pinned  Tea at five"));
    sandbox.run(&["memory", "add", &"é".repeat(1001)]).assert(3, &["1000 characters"]);
    sandbox.run(&["memory", "add", " "]).assert(2, &["nothing to remember"]);
    sandbox.run(&["memory", "forget", "nothing"]).assert(2, &["No such fact"]);

    let other = Sandbox::new("");
    other.pipe(&["import", "-"], sandbox.ok(&["export"]).as_bytes()).assert(0, &[]);
    assert_eq!(facts(&other), facts(&sandbox));
    sandbox.ok(&["channel", "delete", "b", "--yes"]);
    assert!(!sandbox.ok(&["export"]).contains("Tea"));
    assert_eq!(facts(&sandbox).len(), 1);
}
