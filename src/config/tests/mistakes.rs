//! Each mistake gets its line, the word at fault and what to do.

use super::*;
use crate::api::Code;

/// Each case is the file, the line, and pieces of the reason and the suggestion.
fn assert_reported(cases: &[(&str, usize, &[&str])]) {
    let mut wrong = String::new();
    for (text, line, pieces) in cases {
        let problem = problem(text);
        let said = format!("{} {}", problem.title(), problem.hint());
        let is_placed = said.starts_with(&format!("/conf/sidekicks.yaml, line {line}: "));
        if problem.code != Code::ConfigInvalid
            || !is_placed
            || !pieces.iter().all(|p| said.contains(p))
        {
            wrong +=
                &format!("{text:?}\nshould give line {line} and {pieces:?}, not\n{problem}\n\n");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_problem_has_its_place_and_an_excerpt() {
    let problem = problem("agents:\n  zoé: {command: a@b, strat: lazy}\n");
    let expected = Problem::new(Code::ConfigInvalid)
        .with("file", "/conf/sidekicks.yaml")
        .with("line", 2)
        .with("column", 23)
        .with("reason", "unknown key “strat” in “agents.zoé”.")
        .with("suggestion", "Did you mean “start”?")
        .because("  |\n2 |   zoé: {command: …, strat: …}\n  |                     ^^^^^^");
    assert_eq!(problem, expected);
}

#[test]
fn unknown_words_get_the_likely_one() {
    assert_reported(&[
        ("\nagnets:\n", 2, &["“agnets”", "Did you mean “agents”?"]),
        ("agents:\n  a:\n    comand: sh\n", 3, &["“comand”", "“command”?"]),
        ("limits:\n  timeout: 3\n", 2, &["“timeout”", "“start_timeout”?"]),
        ("limits:\n  zzz: 3\n", 2, &["Use one of: max_agents, start_timeout"]),
        ("agents:\n  a:\n    command: sh\n    x-note: 1\n", 4, &["“x-note”"]),
        ("agents:\n  a:\n    command: sh\n    start: lazzy\n", 4, &["“lazzy”", "“lazy”?"]),
        ("agents:\n  a:\n    command: sh\n    tools: [memroy]\n", 4, &["“memroy”", "“memory”?"]),
        ("agents:\n  a:\n    provider: olama\n", 3, &["“olama”", "“ollama”?"]),
        (
            "channels:\n  c:\n    agents:\n      - bob\n      - alcie\nagents: {Alice: {command: a}, bob: {command: b}}",
            5,
            &["“alcie”", "“Alice”?"],
        ),
        ("tasks:\n  coder: bob\n", 2, &["“bob”", "declares none"]),
        ("x-a: &a\n  comand: sh\nagents:\n  a:\n    <<: *a\n", 2, &["“comand”", "“agents.a”"]),
    ]);
}

#[test]
fn duplicates_are_refused() {
    assert_reported(&[
        ("agents:\nlimits:\nagents:\n", 3, &["“agents” appears twice"]),
        ("agents:\n  bob: {command: a}\n  '@Bob': {command: b}\n", 3, &["“@Bob” appears twice"]),
        ("limits:\n  max_rows: 1\n  MAX_ROWS: 2\n", 3, &["twice"]),
        (
            "agents:\n  a:\n    command: a\n    env:\n      A: 1\n      A: 2\n",
            6,
            &["“A” appears twice"],
        ),
        ("agents:\n---\n# more\nlimits:\n", 2, &["second YAML document"]),
    ]);
}

#[test]
fn values_swallowed_as_comments_are_refused() {
    assert_reported(&[
        ("channels:\n  c:\n    team: #finance\n", 3, &["“#” starts a comment", "quotes"]),
        ("channels:\n  c:\n    agents: #bob\n", 3, &["“#” starts a comment"]),
        ("channels:\n  c:\n    agents:\n      - #bob\n", 4, &["“#” starts a comment"]),
        ("agents:\n  a:\n    command: a\n    env:\n      COLOR: #fff\n", 5, &["comment"]),
        ("channels:\n  #general:\n    agents: [a]\n", 3, &["“general:”", "comment"]),
        ("channels:\n  a:\n    team: x\n  #b:\n    team: y\n", 5, &["twice", "“b:”"]),
        ("channels:\n  c:\n    agents: [a, #b]\n    team: x\nlimits:\n", 3, &["“]”", "“#”"]),
    ]);
}

#[test]
fn broken_yaml_is_explained() {
    assert_reported(&[
        ("agents:\n\ta:\n", 2, &["tab", "spaces"]),
        ("agents:\n  a:\n    command: sh\n\tstart: lazy\n", 4, &["tab"]),
        ("agents:\n\u{a0}\u{a0}a:\n", 2, &["non-breaking"]),
        ("agents:\n  a:\n    command: \"sh\n    start: lazy\n", 3, &["never closed"]),
        ("agents:\n  a:\n    command: \"a\\qb\"\n", 3, &["backslash"]),
        ("agents:\n  a:\n    instructions: Note: be brief\n", 3, &["colon", "quotes"]),
        ("agents:\n  a:\n    command: sh\n    start\n    args: []\n", 4, &["no colon"]),
        ("agents:\n  a:\n    command: sh\n   start: lazy\n", 4, &["indentation"]),
        ("agents:\n  a:\n    env: {A: ${B}}\n", 3, &["“${”"]),
        ("agents:\n  a:\n    command:\u{a0}sh\n", 3, &["Line 3 has a non-breaking space"]),
        (
            "agents:\n  a:\n    command:\u{a0}sh\n    args: []\n",
            4,
            &["Line 3 has a non-breaking space"],
        ),
        ("```yaml\nagents:\n```\n", 1, &["code fence"]),
        ("agents:\n  a: *nowhere\n", 2, &["anchor"]),
        ("agents:\n  a:\n    <<: sh\n", 3, &["“<<”"]),
        ("agents:\n  a:\n    instructions: !important\n", 3, &["tag", "quotes"]),
        ("agents:\n  a:\n    command: `sh`\n", 3, &["quotes"]),
        ("agents:\n  a:\n    command: s\u{7}h\n", 3, &["control character"]),
        ("agents:\n  a:\n    command: “sh”\n", 3, &["curly quotes"]),
        ("{\\rtf1\\ansi\n{\\fonttbl}\nagents:\\\n}", 1, &["rich text"]),
        ("agents:\n  [a]: 1\n", 2, &["a key must be a name"]),
    ]);
}

#[test]
fn wrong_shapes_are_explained() {
    assert_reported(&[
        ("hello", 1, &["the file needs keys"]),
        ("agents:\n  - name: a\n", 2, &["“agents” needs keys", "no dash"]),
        ("agents:\n  a: opencode acp\n", 2, &["“agents.a” needs keys"]),
        ("agents:\n  command: sh\n", 2, &["Indent it further"]),
        ("agents:\n  a:\n    command: [sh]\n", 3, &["one value, not a list"]),
        ("agents:\n  a:\n    command: sh\n    args: {a: b}\n", 4, &["needs a list"]),
        ("channels:\n  c: [a]\n", 2, &["agents: ["]),
    ]);
}

#[test]
fn an_agent_needs_a_usable_name_and_one_way_to_run() {
    let long = format!("agents:\n  {}: {{command: a}}", "x".repeat(65));
    assert_reported(&[
        ("agents:\n  a:\n    start: lazy\n", 2, &["neither “command” nor “provider”"]),
        ("agents:\n  a:\n", 2, &["neither"]),
        ("agents:\n  a:\n    command: sh\n    provider: local\n", 4, &["both"]),
        ("agents:\n  a:\n    command: sh\n    model: m\n", 4, &["“model”", "“provider”"]),
        ("agents:\n  a:\n    provider: local\n    args: [a]\n", 4, &["“args”", "“command”"]),
        ("agents:\n  code reviewer: {command: a}\n", 2, &["“code reviewer”", "“code-reviewer”"]),
        ("agents:\n  All: {command: a}\n", 2, &["reserved"]),
        ("agents:\n  you: {command: a}\n", 2, &["reserved"]),
        ("agents:\n  '@': {command: a}\n", 2, &["can't be a name"]),
        (&long, 2, &["64"]),
        ("agents:\n  a:\n    command: sh 'a\n", 3, &["never closed"]),
        ("agents:\n  a:\n    command: \"''\"\n", 3, &["names no program"]),
        ("agents:\n  a:\n    command: cd x && run\n", 3, &["“&&”", "sh -c"]),
        ("agents:\n  a:\n    command: DEBUG=1 run\n", 3, &["“env”"]),
        ("agents:\n  a:\n    command: a\n    args: [\"\\0\"]\n", 4, &["NUL"]),
    ]);
}

#[test]
fn settings_are_checked() {
    assert_reported(&[
        ("limits:\n  start_timeout: soon\n", 2, &["“soon”", "60s"]),
        ("limits:\n  start_timeout: 0\n", 2, &["duration"]),
        ("limits:\n  start_timeout: -5\n", 2, &["duration"]),
        ("limits:\n  query_timeout: 1e300\n", 2, &["duration"]),
        ("limits:\n  max_agents: 0\n", 2, &["“0”", "from 1"]),
        ("limits:\n  max_rows: 1.000\n", 2, &["whole number"]),
        ("browser:\n  sensitive_sites: [my bank]\n", 2, &["“my bank”", "example.com"]),
        ("preferences:\n  retention_days: 0\n", 2, &["“0”", "“off”"]),
        ("preferences:\n  retention_days: 6m\n", 2, &["number of days"]),
        ("preferences:\n  hotkey: Alt+Spcae\n", 2, &["“Spcae”", "“Space”?"]),
        ("preferences:\n  hotkey: Alt-Shift-Space\n", 2, &["with “+”"]),
        ("preferences:\n  hotkey: Alt+Shift\n", 2, &["exactly one key"]),
        ("preferences:\n  hotkey: Alt+A+B\n", 2, &["exactly one key"]),
        ("preferences:\n  hotkey: Alt+\n", 2, &["nothing beside"]),
        ("preferences:\n  hotkey: Shift+A\n", 2, &["every app"]),
        ("providers:\n  work: {api_key: k}\n", 2, &["“base_url”"]),
        ("providers:\n  work:\n    base_url: localhost:80\n", 3, &["http://"]),
        ("mcp_servers:\n  data: {command: a}\n", 2, &["toolkit"]),
        ("mcp_servers:\n  m: {args: [a]}\n", 2, &["“command”"]),
        ("sources:\n  s:\n    url: oracle://db\n", 3, &["postgres://"]),
    ]);
}

/// Every way to cut the full file short, or to slip one character into it.
#[test]
fn no_slip_of_the_hand_panics_or_points_outside_the_file() {
    let slips =
        ["\t", "@", "é", "\"", "[", "&", "\n", "\u{2028}", "#", ": ", "${", "\u{feff}", "? "];
    for (index, (at, _)) in FULL.char_indices().enumerate() {
        let (before, after) = FULL.split_at(at);
        for text in [before.to_owned(), [before, slips[index % slips.len()], after].concat()] {
            if let Err(problem) = attempt(&text) {
                let line: usize = problem.params["line"].parse().unwrap();
                assert!((1..=text.lines().count()).contains(&line), "{text}\n{problem}");
            }
        }
    }
}
