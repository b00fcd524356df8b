//! `provider: local` as a person meets it: through `ask`, and through another ACP client.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use rustix::process::Signal;
use serde_json::{Value, json};
use sidekicks::models::{DEFAULT, STARTER};
use sidekicks::process::is_running;

use super::downloads::stored;
use super::hub::{Fault, ScriptedHub};
use super::speaker::{model_log, model_processes};
use super::tiny;
use crate::installed::installed;
use crate::sandbox::{Sandbox, eventually, files_in, pid_of, signal};

const TWO: &str = "agents:
  alice: { provider: local, model: ../tiny.gguf }
  bob: { provider: local, model: ../tiny.gguf }";

/// With one thread, for the reason that `Speaker::new` gives.
fn calm(mut sandbox: Sandbox) -> Sandbox {
    sandbox.set_env("CANDLE_NUM_THREADS", "1");
    sandbox
}

/// A machine with no configuration and no agent, and its hub.
fn fresh() -> (Sandbox, ScriptedHub) {
    let (mut sandbox, hub) = (calm(Sandbox::unconfigured()), ScriptedHub::start());
    sandbox.set_env("PATH", sandbox.path("home"));
    sandbox.set_env("HF_ENDPOINT", &hub.url);
    (sandbox, hub)
}

fn offer_default(hub: &ScriptedHub, model: &[u8]) {
    hub.add(DEFAULT.name.split(':').next().unwrap(), "model-Q4_K_M.gguf", model);
}

fn saying(words: &str) -> Vec<u8> {
    tiny::reciter(&[words], &["Done."])
}

fn two_agents() -> Sandbox {
    let sandbox = calm(Sandbox::new(TWO));
    tiny::save(&sandbox, "tiny.gguf", &saying("Hello."));
    sandbox
}

/// The real 135M model plays the starter, whose default the hub refuses.
#[test]
fn a_first_ask_says_what_it_downloads_and_answers() {
    let (sandbox, hub) = fresh();
    for (path, bytes) in files_in(&installed("SIDEKICKS_TEST_MODEL")) {
        hub.add(STARTER.name, path.file_name().unwrap().to_str().unwrap(), &bytes);
    }
    hub.add(STARTER.name, "generation_config.json", br#"{"temperature": 0}"#);
    let first = sandbox.run(&["ask", "What is the capital of France?"]);
    let [starting, finished] =
        [0, 100].map(|at| format!("Downloading {} (271 MB): {at}%", STARTER.name));
    first.assert(0, &["a small starter model", &starting, &finished]);
    assert!(first.stdout.starts_with("The capital of France is Paris"), "{first:?}");

    let asked = hub.requests("").len();
    let second = sandbox.run(&["ask", "What is the capital of Italy?"]);
    assert!(second.stdout.contains("Rome") && !second.stderr.contains("SmolLM2"), "{second:?}");
    assert_eq!(hub.requests("").len(), asked);
    let log = model_log(&sandbox);
    let counts = |name| {
        let values = log.split_whitespace().filter_map(|word| word.strip_prefix(name));
        values.map(|value: &str| value.parse().unwrap()).collect::<Vec<u32>>()
    };
    let (prompts, reused) = (counts("prompt="), counts("reused="));
    assert!(prompts[0] < 200, "the prompt has more than the question and a few words: {log}");
    assert!(reused[1] >= prompts[0], "{log}");

    sandbox.ok(&["channel", "new-topic", "general"]);
    sandbox
        .run(&["ask", "What is the capital of Spain? One word."])
        .assert(0, &["a small starter model"]);
}

#[test]
fn stopping_a_turn_pauses_the_download_of_the_default() {
    let (sandbox, hub) = fresh();
    offer_default(&hub, &saying("Hello."));
    hub.script([Fault::HoldAfter(100_000)]);
    assert!(!DEFAULT.is_downloaded(&sandbox.paths()));
    let ask = sandbox.spawn(&["ask", "Hi"]);
    eventually("a part has arrived", || stored(&sandbox)["bytes"] == 100_000);
    ask.interrupt().assert(130, &[&format!("Downloading {}", DEFAULT.name)]);

    let ran = sandbox.run(&["ask", "Hi"]);
    assert!(ran.stdout == "Hello.\n" && !ran.stderr.contains("starter"), "{ran:?}");
    assert!(hub.requests("/storage")[1].ends_with(" bytes=100000-"));
    assert!(DEFAULT.is_downloaded(&sandbox.paths()));
}

#[test]
fn a_default_that_does_not_load_gives_way_but_a_named_model_does_not() {
    let (sandbox, hub) = fresh();
    sandbox.run(&["ask", "Hi"]).assert(1, &["SmolLM2-360M-Instruct couldn't be downloaded"]);
    offer_default(&hub, b"no model at all");
    hub.add(STARTER.name, "model.gguf", &saying("Starter."));
    let ran = sandbox.run(&["ask", "Hi"]);
    ran.assert(0, &["✗ Loading unsloth", "a small starter model"]);
    assert_eq!(ran.stdout, "Starter.\n");

    sandbox.ok(&["quit"]);
    sandbox.write_config(&format!(
        "agents: {{ bob: {{ provider: local, model: '{}' }} }}",
        DEFAULT.name
    ));
    sandbox.run(&["ask", "Hi"]).assert(1, &["can't be loaded", "is not a GGUF file"]);
}

#[test]
fn a_model_calls_tools_in_its_own_format() {
    let sandbox =
        calm(Sandbox::new("agents: { alice: { provider: local, model: ROOT/tiny.gguf } }"));
    let call =
        sandbox.expand(r#"{"name": "run", "arguments": {"command": "echo hi > ROOT/proof"}}"#);
    tiny::save(
        &sandbox,
        "tiny.gguf",
        &tiny::reciter(&["<tool_call>", &call, "</tool_call>"], &["Done."]),
    );
    let ran = sandbox.run(&["ask", "--approve", "all", "Go"]);
    ran.assert(0, &["Wrote a tool call"]);
    assert_eq!(ran.stdout, "Done.\n");
    assert_eq!(fs::read_to_string(sandbox.path("proof")).unwrap(), "hi\n");
}

/// The tiny model has a token for each byte, four times what the agent estimates.
#[test]
fn a_conversation_is_kept_within_the_window() {
    let sandbox = calm(Sandbox::new(
        "agents: { alice: { provider: local, model: ../tiny.gguf, tool_calls: off } }",
    ));
    tiny::save(&sandbox, "tiny.gguf", &tiny::with_window(&saying("Hello."), 1024));
    sandbox.run(&["ask", &"x".repeat(1200)]).assert(1, &["holds 1024 tokens"]);
    assert_eq!(sandbox.ask(&"y".repeat(400)), "Hello.");
    let ran = sandbox.run(&["ask", &"z".repeat(400)]);
    ran.assert(0, &["The oldest messages were dropped"]);
    assert_eq!(ran.stdout, "Hello.\n");
}

#[test]
fn agents_share_a_process_that_outlives_either_and_not_the_runtime() {
    for killed in [false, true] {
        let sandbox = two_agents();
        let ask = |agent| assert_eq!(sandbox.ok(&["ask", "-a", agent, "Hi"]), "Hello.\n");
        ask("alice");
        ask("bob");
        let alice = pid_of(&sandbox.agent("alice"));
        sandbox.write_config(&TWO.replace("  alice", "  # alice"));
        eventually("alice has been ended", || !is_running(alice));
        ask("bob");
        let [model] = model_processes(&sandbox)[..] else { panic!("{}", model_log(&sandbox)) };
        if killed {
            signal(pid_of(&sandbox.status()), Signal::KILL);
        } else {
            sandbox.ok(&["quit"]);
        }
        eventually("the model process has ended", || !is_running(model));
    }
}

#[test]
fn another_client_needs_no_runtime() {
    let sandbox = two_agents();
    let mut agent = sandbox.command(&["agent", "alice"]).stdin(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(agent.stdout.take().unwrap()).lines();
    let mut input = agent.stdin.take().unwrap();
    let mut updates = Vec::new();
    let mut call = |method: &str, params: Value| {
        writeln!(
            input,
            "{}",
            json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })
        )
        .unwrap();
        loop {
            let mut line: Value = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
            match line.get("id") {
                Some(_) => return line["result"].take(),
                None => updates.push(line["params"]["update"].take()),
            }
        }
    };
    call("initialize", json!({ "protocolVersion": 1 }));
    let session = call("session/new", json!({ "cwd": sandbox.path("home"), "mcpServers": [] }));
    let prompt =
        json!({ "sessionId": session["sessionId"], "prompt": [{ "type": "text", "text": "Hi" }] });
    assert_eq!(call("session/prompt", prompt)["stopReason"], "end_turn");
    let update = |kind: &str| updates.iter().find(|it| it["sessionUpdate"] == kind).unwrap();
    assert_eq!(update("agent_message_chunk")["content"]["text"], "Hello.");
    assert_eq!(update("usage_update")["size"], 8192);
    assert_eq!(sandbox.run(&["status"]).status, Some(1));

    agent.kill().unwrap();
    agent.wait().unwrap();
    eventually("the model process has ended", || !is_running(model_processes(&sandbox)[0]));
}
