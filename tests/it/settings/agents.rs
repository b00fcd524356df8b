//! Adding, changing, testing, inspecting and removing agents.

use sidekicks::process::is_running;

use super::*;

const SECRET: &str = "planted-41d7c09be2";

/// The form of the agent at `index` with `changes`, or without an index that of a new agent.
fn edit(sandbox: &Sandbox, index: Option<usize>, changes: Value) -> Value {
    let opened = index.map_or(Value::Null, |index| read(sandbox)["agents"][index].take());
    let blank = sidekicks::api::AgentForm {
        start: "eager".into(),
        permissions: "ask".into(),
        ..Default::default()
    };
    let mut form = opened.get("form").cloned().unwrap_or(json!(blank));
    form.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    json!({"opened": opened, "form": form})
}

fn save(sandbox: &Sandbox, edit: &Value) -> Result<(), Code> {
    ask(sandbox, json!({"type": "save_agent", "edit": edit})).map(drop)
}

#[test]
fn a_form_changes_only_what_was_typed_and_never_sees_a_secret() {
    let file = |args: &str, env: &str, rest: &str| {
        format!(
            "agents:\n  a:\n    command: AGENT --token {SECRET}{args} # mine\n    start: lazy\n    env:\n      \
             MY_KEY: short # kept\n      URL: https://me:pw@host\n      AUTH: Bearer ${{HOME}}\n{env}{rest}"
        )
    };
    let sandbox = Sandbox::new(&file("", "      OLD: 1\n", ""));
    let _runtime = sandbox.serve();
    let form = read(&sandbox)["agents"][0]["form"].take();
    let mut env = json!([
        {"name": "MY_KEY", "value": null},
        {"name": "URL", "value": null},
        {"name": "AUTH", "value": "Bearer ${HOME}"},
        {"name": "OLD", "value": "1"},
    ]);
    assert_eq!((&form["args"], &form["env"]), (&json!("--token ********"), &env));

    env[3] = json!({"name": "NEW", "value": "${HOME}"});
    let changes =
        json!({"args": "--token ******** --close", "env": env, "instructions": "One\nTwo\n"});
    save(&sandbox, &edit(&sandbox, Some(0), changes)).unwrap();
    let after = file(
        " --close",
        "      NEW: \"${HOME}\"\n",
        "    instructions: |-\n      One\n      Two\n",
    );
    let after = after.replace("AGENT --", "\"AGENT --").replace("--close", "--close\"");
    assert_eq!(text(&sandbox), after);

    for (changes, code) in [
        (json!({"args": "--name ********"}), Code::SettingMasked),
        (json!({"env": [{"name": "SHOWN", "value": null}]}), Code::SettingMasked),
        (json!({"env": [{"name": "A B", "value": ""}]}), Code::SettingVariable),
        (
            json!({"env": (0..201).map(|n| json!({"name": format!("A{n}"), "value": ""})).collect::<Vec<_>>()}),
            Code::SettingVariable,
        ),
        (json!({"args": "'open"}), Code::SettingQuote),
        (json!({"command": " "}), Code::SettingIncomplete),
        (json!({"start": "never"}), Code::SettingInvalid),
    ] {
        assert_eq!(save(&sandbox, &edit(&sandbox, Some(0), changes)), Err(code));
    }
    assert_eq!(text(&sandbox), after);
}

#[test]
fn an_outside_change_is_kept_and_one_to_the_same_agent_is_a_conflict() {
    let file =
        |a: &str, b: &str| format!("agents:\n  a: {{ command: {a} }}\n  b: {{ command: {b} }}\n");
    let sandbox = Sandbox::new(&file("one", "two"));
    let _runtime = sandbox.serve();
    let [a, b] = [0, 1].map(|index| edit(&sandbox, Some(index), json!({"command": "mine"})));
    sandbox.write_config(&file("one", "theirs"));
    assert_eq!([save(&sandbox, &a), save(&sandbox, &b)], [Ok(()), Err(Code::SettingConflict)]);
    let removal = json!({"type": "remove_agent", "name": "b", "stamp": b["opened"]["stamp"]});
    assert_eq!(ask(&sandbox, removal), Err(Code::SettingConflict));
    assert_eq!(text(&sandbox), file("mine", "theirs"));
}

#[test]
fn a_new_agent_is_tested_without_being_saved_and_then_answers() {
    let sandbox = Sandbox::new("");
    let _runtime = sandbox.serve();
    let new = |name: &str, args: &str| {
        let changes =
            json!({"name": name, "command": sandbox.expand("AGENT"), "args": sandbox.expand(args)});
        edit(&sandbox, None, changes)
    };
    let test = |edit: Value| ask(&sandbox, json!({"type": "test_agent", "edit": edit}));
    assert_eq!(test(new("a", "--exit")), Err(Code::AgentStartFailed));
    assert_eq!(test(new("a", "--record ROOT/pids")).unwrap()["result"]["type"], "handshake");
    let pid = fs::read_to_string(sandbox.path("pids")).unwrap().trim().parse().unwrap();
    eventually("the tested process has ended", || !is_running(pid));
    assert_eq!(text(&sandbox), "");

    save(&sandbox, &new("@Zoé", "--name 'a b'")).unwrap();
    assert_eq!(
        text(&sandbox),
        "agents:\n  Zoé:\n    command: \"AGENT\"\n    args: [\"--name\", a b]\n"
    );
    assert_eq!(sandbox.ask("say Hello"), "Hello");
    assert_eq!(save(&sandbox, &new("ZOÉ", "")), Err(Code::SettingNameTaken));
    for name in ["", "all", "a b", "../x"] {
        assert_eq!(save(&sandbox, &new(name, "")), Err(Code::SettingName), "{name}");
    }
}

#[test]
fn a_removed_agent_leaves_its_channels_and_roles_and_its_replies_stay() {
    let sandbox = Sandbox::new(
        "agents:\n  a: { command: AGENT }\n  b: { command: AGENT }\n  c: { command: AGENT }\n\
         channels:\n  general:\n    agents:\n      - A\n      - b # stays\n  alone: { agents: [@a] }\n  \
         words:\n    agents: a, b\ntasks:\n  planner: { agent: a }\n  coder: b\n",
    );
    sandbox.ask("say Hello");
    let members = vec!["a".into(), "c".into()];
    sandbox
        .client()
        .call(Command::SetMembers { channel: "words".into(), agents: members })
        .unwrap();
    let entry = read(&sandbox)["agents"][0].take();
    assert_eq!(entry["has_role"], true);
    ask(&sandbox, json!({"type": "remove_agent", "name": "a", "stamp": entry["stamp"]})).unwrap();
    assert_eq!(
        text(&sandbox),
        "agents:\n  b: { command: AGENT }\n  c: { command: AGENT }\n\
         channels:\n  general:\n    agents:\n      - b # stays\n  alone: { agents: [] }\n  \
         words:\n    agents: [b]\ntasks:\n  coder: b\n"
    );
    let channels = sandbox.status()["channels"].take();
    assert_eq!(json!([0, 1, 2].map(|at| &channels[at]["agents"])), json!([["b"], [], ["c"]]));
    assert_eq!(sandbox.history("general")[1]["text"], "Hello");
}

#[test]
fn a_report_counts_the_whole_family_and_masks_the_log() {
    let sandbox = Sandbox::new(&format!(
        "agents:\n  a: {{ command: ROOT/shim, env: {{ MY_KEY: {SECRET} }} }}\n"
    ));
    sandbox.script("shim", "#!/bin/sh\nsleep 600 &\nexec AGENT\n");
    sandbox.ask("leak MY_KEY");
    let inspect = |name: &str| ask(&sandbox, json!({"type": "inspect_agent", "name": name}));
    eventually("standard error is logged", || {
        inspect("a").unwrap().to_string().contains("********")
    });
    let report = inspect("A").unwrap();
    assert_eq!(report["processes"], 2);
    assert!(report["memory"].as_u64().unwrap() > 100_000, "{report}");
    let log = report["log"].to_string();
    assert!(log.contains("session/prompt: end_turn") && !log.contains(SECRET), "{log}");
    assert_eq!(inspect("../runtime"), Err(Code::UnknownAgent));
}

#[test]
fn toolkits_are_switched_and_servers_stay() {
    let file = |tools: &str| {
        format!(
            "mcp_servers:\n  files: {{ command: cat }}\nagents:\n  a:\n    command: AGENT\n    tools: [{tools}]\n"
        )
    };
    let sandbox = Sandbox::new(&file("Memory, files"));
    let _runtime = sandbox.serve();
    assert_eq!(read(&sandbox)["agents"][0]["form"]["toolkits"], json!(["memory"]));
    save(&sandbox, &edit(&sandbox, Some(0), json!({"toolkits": ["data"]}))).unwrap();
    let saved = std::fs::read_to_string(sandbox.config()).unwrap();
    assert_eq!(saved, sandbox.expand(&file("data, files")));
}
