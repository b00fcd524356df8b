//! Valid files, however they were written.

use serde_json::json;

use super::*;
use crate::api::Code;

#[test]
fn every_key_is_read_and_printed() {
    let expected = json!({
        "agents": {
            "alice": {
                "command": "opencode", "args": ["acp"], "env": { "TOKEN": "********" },
                "instructions": "You review Rust code, café included.",
                "start": "lazy", "permissions": "read-only",
                "tools": ["data", "memory", "browser", "github"], "max_daily_cost": 2.5, "remote": false,
            },
            "bob": {
                "provider": "work", "model": "some-model",
                "start": "eager", "permissions": "ask", "tools": [], "remote": false,
            },
        },
        "providers": { "work": { "base_url": "http://127.0.0.1:8080/v1", "api_key": "********" } },
        "mcp_servers": { "github": { "command": "github-mcp-server", "args": ["stdio"], "env": {} } },
        "channels": {
            "shop": { "agents": ["alice", "bob"], "cwd": "/home/me/code/shop", "team": "finance" },
        },
        "sources": { "sales": { "url": "postgres://reader@db/sales" } },
        "tasks": {
            "planner": { "agent": "alice", "model": "large", "thinking": "high" },
            "coder": { "agent": "alice" }, "reviewer": { "agent": "bob" }, "fixer": { "agent": "alice" },
            "setup": ["npm ci"], "checks": ["npm test"], "max_qa_rounds": 40, "max_workers": 2,
            "allow": ["make docs"], "max_time": "7200s", "max_cost": 4.5, "command_timeout": "600s",
        },
        "browser": {
            "pause": "0s", "daily_actions": 200, "sensitive_sites": ["example.com", "*bank*"],
            "sensitive_pause": "8s", "sensitive_daily_actions": 0,
        },
        "limits": {
            "max_agents": 11, "start_timeout": "90s", "max_handoffs": 0,
            "idle_agent": "3600s", "idle_session": "300s", "max_sessions": 3,
            "max_steps": 9, "query_timeout": "1500ms", "max_rows": 500,
        },
        "preferences": { "hotkey": "Ctrl+Alt+K", "language": "fr", "theme": "dark", "retention_days": 90 },
    });
    assert_eq!(loaded(FULL).config.resolved_json(), expected);
}

#[test]
fn what_is_printed_loads_and_prints_the_same() {
    for text in [
        FULL,
        "",
        "preferences: {hotkey: off}\nagents: {'007': {command: a, args: [1.10, no, '']}}",
    ] {
        let printed = loaded(text).config.resolved_yaml();
        assert_eq!(loaded(&printed).config.resolved_yaml(), printed);
    }
}

#[test]
fn missing_programs_are_warnings() {
    let missing =
        Problem::new(Code::AgentNotInstalled).with("agent", "a").with("command", "not-here");
    assert_eq!(
        loaded("agents: {a: {command: not-here acp}, b: {command: sh}}").warnings,
        [missing]
    );
}

#[test]
fn a_program_on_the_agents_own_path_is_installed() {
    let tests = std::env::current_exe().unwrap();
    let (folder, name) = (tests.parent().unwrap(), tests.file_name().unwrap());
    let text = format!("agents: {{a: {{command: {name:?}, env: {{PATH: {folder:?}}}}}}}");
    assert_eq!(loaded(&text).warnings, []);
}

#[test]
fn empty_files_and_sections_are_the_defaults() {
    for text in [
        "",
        "\n \t\n",
        "# nothing\n",
        "---\n",
        "---\n...\n",
        "{}",
        "null",
        "agents:\nchannels: #later\nlimits: ~\npreferences: {}\ntasks: null\nsources: []\n",
        "limits:\n  max_agents:\n  start_timeout: # later\npreferences:\n  hotkey:\n",
    ] {
        assert_eq!(loaded(text), Loaded::default(), "{text:?}");
    }
}

#[test]
fn without_channels_general_holds_every_agent() {
    let implicit = loaded("agents: {b: {command: sh}, a: {command: sh}}").config;
    assert_eq!(implicit.channels, []);
    assert_eq!(
        implicit.resolved_json()["channels"],
        json!({ "general": { "agents": ["b", "a"] } })
    );
}

#[test]
fn members_are_spelled_as_the_agents_spell_themselves() {
    let text = "agents: {Zoé: {command: sh}}\nchannels:\n  every one:\n  nobody: {agents: []}\n  \
                one: {agents: [ZOÉ, zoé]}";
    let members: Vec<_> = loaded(text).config.channels.into_iter().map(|c| c.agents).collect();
    assert_eq!(members, [None, Some(vec![]), Some(vec!["Zoé".into()])]);
}

#[test]
fn names_may_be_in_any_script() {
    for name in
        ["도우미", "助手", "हिन्दी", "ผู้ช่วย", "e\u{301}mile", "gpt-4.1_b", "007", "no", "null"]
    {
        let config = loaded(&format!("agents:\n  {name}: {{command: sh}}")).config;
        assert_eq!(config.agents[0].name, name);
    }
}

#[test]
fn encodings_and_line_ends_make_no_difference() {
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    let windows = format!("\u{feff}{}", FULL.replace('\n', "\r\n"));
    let files: [Vec<u8>; 6] = [
        windows.clone().into(),
        FULL.replace('\n', "\r").into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        utf16(FULL, u16::to_le_bytes),
        utf16(FULL, u16::to_be_bytes),
    ];
    for bytes in files {
        assert_eq!(load_bytes(bytes), Ok(loaded(FULL)));
    }
}

#[test]
fn other_ways_to_write_it_read_like_the_clean_file() {
    for (clean, other) in [
        ("agents:\n", "---\nAGENTS:\n\t\n"),
        ("theme: dark\n", "Theme: DARK\n---\n"),
        ("max_agents: 11", "maxAgents: '11'"),
        ("max_rows: 500", "Max-Rows: 500.0"),
        ("start_timeout: 90s", "start_timeout: 90"),
        ("start_timeout: 90s", "start_timeout: 1M 30 seconds"),
        ("query_timeout: 1500ms", "query_timeout: 1.5"),
        ("read-only", "Read_Only"),
        ("Ctrl+Alt+K", "option + control + keyk"),
        ("command: opencode\n    args: [acp]", "command: opencode 'acp'"),
        ("command: opencode\n    args: [acp]", "command: opencode acp\n    args:"),
        ("command: opencode", "command:\topencode #the program"),
        ("command: opencode\n    args: [acp]", "command: opencode\u{a0}acp"),
        ("args: [acp]", "args: acp"),
        ("args: [acp]", "args: [\n    acp,\n    ]"),
        ("args: [acp]", "args:\n    - acp\n    -"),
        ("[npm ci]", "npm ci"),
        ("[data, memory, browser, github]", "Data, memory, browser, GitHub"),
        ("[alice, bob]", "[@Alice, '#BOB', alice]"),
        ("  bob:", "  @bob:"),
        ("  shop:", "  '#shop':"),
        ("provider: work", "provider: WORK"),
        ("coder: alice", "coder: {agent: '@alice'}"),
        ("~/code/shop", "'${HOME}/code/./shop/'"),
        ("instructions: You review Rust", "instructions: >\n      You review\n      Rust"),
    ] {
        assert!(FULL.contains(clean), "{clean}");
        let text = FULL.replacen(clean, other, 1);
        assert_eq!(
            loaded(&text).config.resolved_yaml(),
            loaded(FULL).config.resolved_yaml(),
            "{other}"
        );
    }
}

#[test]
fn anchors_and_merges_read_like_the_clean_file() {
    let merged = "
x-base: &base { command: sh, start: lazy, args: &args [1.10] }
x-more: &more { <<: *base, permissions: allow }
agents:
  a: { Start: eager, <<: *more }
  b: &b { <<: [{ command: env }, *base], args: *args }
  c: *b";
    let clean = "
agents:
  a: { command: sh, args: ['1.10'], permissions: allow }
  b: { command: env, args: ['1.10'], start: lazy }
  c: { command: env, args: ['1.10'], start: lazy }";
    assert_eq!(loaded(merged), loaded(clean));
}

#[test]
fn bare_values_keep_their_spelling() {
    let words =
        ["1.10", "007", "0x1F", "1e3", "True", "no", "null", ".inf", "+1", "@scope/x", "a@b"];
    assert_eq!(program(&format!("command: a\nargs: [{}]", words.join(", "))).args, words);
    let env =
        program("command: a\nenv: {a: 1.0, A: 340282366920938463463374607431768211455, b: }").env;
    assert_eq!(json!(env), json!({ "a": "1.0", "A": u128::MAX.to_string(), "b": "" }));
}

#[test]
fn a_command_is_split_only_without_args() {
    let split = program(r#"command: run --name "two words" ${REGION} '|'"#);
    assert_eq!(split.command, "run");
    assert_eq!(split.args, ["--name", "two words", "far north", "|"]);
    assert_eq!(program("command: my agent\nargs: []").command, "my agent");
    assert_eq!(program("command: a\nargs: --acp 'b c'").args, ["--acp", "b c"]);

    let file = tempfile::Builder::new().prefix("My Agent").tempfile().unwrap();
    let path = file.path().to_str().unwrap();
    assert_eq!(program(&format!("command: {path}")).command, path);
}

#[test]
fn paths_start_from_the_files_folder_or_from_home() {
    assert_eq!(program("command: ./bin/agent acp").command, "/conf/bin/agent");
    assert_eq!(program("command: ~/bin/agent").command, "/home/me/bin/agent");
    assert_eq!(program("command: ${TOOLS}/agent").command, "/usr/tools/agent");
    let text = "channels: {a: {cwd: work}, b: {cwd: ~}, c: {cwd: null}}\nsources: {s: {url: a.db}}";
    let config = loaded(text).config;
    let folders: Vec<_> = config.channels.into_iter().map(|channel| channel.cwd).collect();
    assert_eq!(folders, [Some("/conf/work".into()), Some("/home/me".into()), None]);
    assert_eq!(config.sources["s"].url, "/conf/a.db");
}

#[test]
fn variables_are_expanded_once() {
    for (written, expanded) in [
        ("${REGION}-${REGION}", "far north-far north"),
        ("${UNSET:-else} ${EMPTY:-too} ${REGION:-no}", "else too far north"),
        ("$${REGION} $REGION ${x%y} ${", "${REGION} $REGION ${x%y} ${"),
        ("~/bin:${PATH}", "/home/me/bin:/usr/bin:/bin"),
        ("~other/~", "~other/~"),
    ] {
        assert_eq!(program(&format!("command: sh\nenv: {{A: '{written}'}}")).env["A"], expanded);
    }
}

#[test]
fn an_unset_variable_is_a_warning_and_never_changes_a_path() {
    let text = "agents: {a: {command: sh, env: {A: 'x${NOPE}${NOPE}'}}}\nchannels: {c: {cwd: '${NOPE}/etc'}}";
    let Loaded { config, warnings } = loaded(text);
    let unset =
        |key| Problem::new(Code::ConfigVariableUnset).with("key", key).with("variable", "NOPE");
    assert_eq!(warnings, [unset("agents.a.env.A"), unset("channels.c.cwd")]);
    assert_eq!(config.resolved_json()["agents"]["a"]["env"]["A"], "x");
    assert_eq!(config.channels[0].cwd, Some("/conf/${NOPE}/etc".into()));
}

#[test]
fn instructions_that_a_comment_cuts_short_get_a_warning() {
    let with = |text| {
        loaded(&format!("agents:\n  a:\n    command: sh\n    instructions: {text}")).warnings
    };
    assert!(
        with("Post in #general")[0].title().contains("line 4: “agents.a.instructions” stops at")
    );
    for fine in [
        "'Post in #general'",
        "'#general'",
        "Post # a note",
        "Write C#",
        "|\n      Post in #general",
    ] {
        assert_eq!(with(fine), [], "{fine}");
    }
}

#[test]
fn hotkeys_get_one_spelling() {
    let hotkey =
        |text| loaded(&format!("preferences:\n  hotkey: {text}")).config.preferences.hotkey;
    for (written, spelled) in [
        ("shift+alt+space", "Alt+Shift+Space"),
        ("⌘+⇧+Return", "Cmd+Shift+Enter"),
        ("CommandOrControl+`", "CmdOrCtrl+Backquote"),
        ("Super+Digit1", "Cmd+1"),
        ("ctrl+num5", "Ctrl+Numpad5"),
        ("f13", "F13"),
    ] {
        assert_eq!(hotkey(written).unwrap(), spelled);
    }
    for off in ["none", "Off", "false"] {
        assert_eq!(hotkey(off), None);
    }
}

#[test]
fn the_examples_in_the_manual_load() {
    let manual = include_str!("../../../docs/configuration.md");
    let examples: Vec<_> =
        manual.split("```yaml\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(!examples.is_empty());
    for example in examples {
        assert!(!loaded(example).config.agents.is_empty());
    }
}
