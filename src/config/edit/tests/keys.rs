//! Setting and removing any key: each file, and what it must become.

use super::*;

/// `agents.a.start=lazy` sets a text, `…=[one two]` a list, and a path alone removes it.
fn apply(draft: &mut Draft, order: &str) -> Result<(), Problem> {
    let (path, value) = order.split_once('=').map_or((order, None), |(path, it)| (path, Some(it)));
    let keys: Vec<_> = path.split('.').collect();
    match value.map(|it| (it, it.strip_prefix('[').and_then(|it| it.strip_suffix(']')))) {
        None => draft.remove(&keys),
        Some((text, None)) => draft.set(&keys, text),
        Some((_, Some(items))) => {
            draft.set(&keys, Written::List(items.split_whitespace().map(Written::from).collect()))
        }
    }
}

fn edited(before: impl AsRef<[u8]>, order: &str) -> Result<Vec<u8>, Code> {
    let (_folder, path) = file_with(&before);
    let result = change(&path, &shell(), |draft| apply(draft, order)).map_err(|it| it.code);
    let after = fs::read(path).unwrap();
    assert!(result.is_ok() || after == before.as_ref());
    result.map(|()| after)
}

/// `@A` stands for the lines that open the agent `a`.
fn assert_all(cases: &[(&str, &str, &str)]) {
    let whole = |text: &str| text.replace("@A", "agents:\n  a:\n    command: a\n");
    let differing = cases.iter().filter_map(|(before, order, after)| {
        let got = edited(whole(before), order).map(|bytes| String::from_utf8(bytes).unwrap());
        (got != Ok(whole(after))).then(|| format!("{before:?} with {order:?} became {got:?}\n"))
    });
    let differing: String = differing.collect();
    assert!(differing.is_empty(), "{differing}");
}

#[test]
fn a_value_changes_in_place() {
    const DARK: &str = "preferences.theme=dark";
    assert_all(&[
        ("", DARK, "preferences:\n  theme: dark\n"),
        ("preferences: # mine\n", DARK, "preferences: # mine\n  theme: dark\n"),
        ("preferences:\n  theme: # later\n", DARK, "preferences:\n  theme: dark # later\n"),
        (
            "Preferences:\n  THEME : system   # or\n",
            DARK,
            "Preferences:\n  THEME : dark     # or\n",
        ),
        ("preferences:\n  theme: 'light' # it's\n", DARK, "preferences:\n  theme: 'dark' # it's\n"),
        ("preferences:\n  theme: &t light\n", DARK, "preferences:\n  theme: &t dark\n"),
        (
            "preferences:\n  theme: # or\n    light\n",
            DARK,
            "preferences:\n  theme: # or\n    dark\n",
        ),
        (
            "preferences: {theme: light,language: fr}",
            DARK,
            "preferences: {theme: dark,language: fr}",
        ),
        ("preferences: { theme }", DARK, "preferences: { theme: dark }"),
        ("{\"preferences\":{\"theme\":\"light\"}}", DARK, "{\"preferences\":{\"theme\":\"dark\"}}"),
        ("preferences:\n  theme:   dark\n", DARK, "preferences:\n  theme:   dark\n"),
        (
            "agents:\n  \"@É\": { command: \"a \\\"b\\\"\" } # x\n",
            "agents.é.command=b",
            "agents:\n  \"@É\": { command: \"b\" } # x\n",
        ),
        ("@A    env: { k: x }\n", "agents.a.env.K=${KEY}", "@A    env: { k: x, K: \"${KEY}\" }\n"),
        (
            "@A\n# Next\nlimits:\n",
            "agents.A.env.K=1",
            "@A    env:\n      K: 1\n\n# Next\nlimits:\n",
        ),
    ]);
}

#[test]
fn a_text_of_several_lines_is_a_block_where_it_can_be() {
    const TWO: &str = "agents.a.instructions=One\n\n# Two";
    assert_all(&[
        ("@A", TWO, "@A    instructions: |-\n      One\n\n      # Two\n"),
        (
            "@A    instructions: Old # why\n",
            TWO,
            "@A    instructions: |- # why\n      One\n\n      # Two\n",
        ),
        (
            "@A    instructions: > # why\n      Old\n      # text\n\n    # Note\n    start: lazy\n",
            "agents.a.instructions=New",
            "@A    instructions: New # why\n\n    # Note\n    start: lazy\n",
        ),
        (
            "@A    instructions: Old\n      # deep\n",
            TWO,
            "@A    instructions: \"One\\n\\n# Two\"\n      # deep\n",
        ),
        (
            "agents: { a: { command: a } }",
            TWO,
            "agents: { a: { command: a, instructions: \"One\\n\\n# Two\" } }",
        ),
        (
            "@A",
            "agents.a.instructions=a\u{7f}\u{2028}",
            "@A    instructions: \"a\\u007f\\u2028\"\n",
        ),
    ]);
}

#[test]
fn a_list_keeps_the_items_that_stay() {
    const LINES: &str = "@A    args:\n      - x # 1\n      # Between\n      - z # 2\n";
    assert_all(&[
        (
            LINES,
            "agents.a.args=[x y z]",
            "@A    args:\n      - x # 1\n      - \"y\"\n      # Between\n      - z # 2\n",
        ),
        (
            LINES,
            "agents.a.args=[w x z]",
            "@A    args:\n      - w\n      - x # 1\n      # Between\n      - z # 2\n",
        ),
        (LINES, "agents.a.args=[z]", "@A    args:\n      # Between\n      - z # 2\n"),
        (
            LINES,
            "agents.a.args=[x w]",
            "@A    args:\n      - x # 1\n      # Between\n      - w # 2\n",
        ),
        (LINES, "agents.a.args=[]", "@A    args: []\n      # Between\n"),
        ("@A    args:\n    - x", "agents.a.args=[x z]", "@A    args:\n    - x\n    - z"),
        ("@A    args: [@x, w, z] # 1\n", "agents.a.args=[@x]", "@A    args: [@x] # 1\n"),
        ("@A    args: [x, z]\n", "agents.a.args=[z]", "@A    args: [z]\n"),
        ("@A    args: [x]\n", "agents.a.args=[w v u]", "@A    args: [w, v, u]\n"),
        ("@A    args: [ x ]\n", "agents.a.args=[]", "@A    args: []\n"),
        ("@A    args: x z\n", "agents.a.args=[x]", "@A    args: [x]\n"),
    ]);
}

#[test]
fn a_key_leaves_with_its_own_lines_only() {
    assert_all(&[
        (
            "@A  # About b\n  b: # b\n    command: b\n\n# Next\nlimits:\n",
            "agents.B",
            "@A  # About b\n\n# Next\nlimits:\n",
        ),
        (
            "@A    instructions: |\n      # Text\n    start: lazy\n",
            "agents.a.instructions",
            "@A    start: lazy\n",
        ),
        ("@A    start:\n", "agents.a.start", "@A    start:\n"),
        ("@A", "agents.a", "agents:\n"),
        ("@A", "providers.none", "@A"),
        ("agents: { a: { command: a } } # x\n", "agents.a", "agents: {} # x\n"),
        (
            "agents: { a: { command: a }, b: { command: b } }",
            "agents.a",
            "agents: { b: { command: b } }",
        ),
        (
            "agents: { a: { command: a }, b: { command: b } }",
            "agents.b",
            "agents: { a: { command: a } }",
        ),
        (
            "{\n  \"limits\": {},\n  \"agents\": {\n  }\n}\n",
            "agents",
            "{\n  \"limits\": {},\n  \"agents\": {\n  }\n}\n",
        ),
        (
            "{\n  \"limits\": {},\n  \"tasks\": {\n    \"setup\": []\n  }\n}\n",
            "tasks",
            "{\n  \"limits\": {}\n}\n",
        ),
    ]);
}

#[test]
fn what_comes_from_an_anchor_is_overruled_for_the_one_entry() {
    let cases = [
        ("a: *x\n", "agents.a.start=eager", "a: { <<: *x, start: eager }\n"),
        ("a:\n    <<: *x\n", "agents.a.start=eager", "a:\n    <<: *x\n    start: eager\n"),
        ("a:\n    <<: *x\n", "agents.a.start", "a:\n    <<: *x\n    start: null\n"),
        ("a: { <<: *x, start: eager }\n", "agents.a.start", "a: { <<: *x, start: null }\n"),
        ("a: { <<: *x }\n", "agents.a.env.L=m", "a: { <<: *x, env: { K: k, L: m } }\n"),
        ("a: { command: a, env: *e }\n", "agents.a.env.L", "a: { command: a, env: { K: k } }\n"),
        ("a: &a { command: a }\n", "agents.a.start=lazy", "a: &a { command: a, start: lazy }\n"),
        ("a: &a\n    command: a\n", "agents.a.command=b", "a: &a\n    command: b\n"),
    ];
    let whole = |entry| {
        format!(
            "x-x: &x {{ command: x, start: lazy, env: &e {{ K: k, L: l }} }}\nagents:\n  {entry}"
        )
    };
    for (before, order, after) in cases {
        assert_all(&[(&whole(before), order, &whole(after))]);
    }
}

#[test]
fn a_change_that_would_reach_further_or_break_the_file_is_refused() {
    let shared = "agents:\n  a: &a { command: a }\n  b: *a\n";
    for (before, order, code) in [
        (shared, "agents.a.command=c", Code::ConfigEntangled),
        (shared, "agents.a", Code::ConfigEntangled),
        ("x-x: &x { a: { command: a } }\nagents: { <<: *x }\n", "agents.a", Code::ConfigEntangled),
        ("", "preferences.theme=pink", Code::SettingInvalid),
        ("agents: { a: { command: a } }\ntasks: { coder: a }", "agents.a", Code::SettingInvalid),
        ("agents: [", "preferences.theme=dark", Code::ConfigInvalid),
    ] {
        assert_eq!(edited(before, order), Err(code), "{order}");
    }
}

#[test]
fn several_splices_keep_the_encoding_and_the_line_ends() {
    let before = "# é\nagents:\n  a:\n    command: a\n    args:\n      - x\n      - z\n";
    let after = "# é\nagents:\n  a:\n    command: a\n    args:\n      - w\n";
    let save = |text: &str| -> Vec<u8> {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    assert_eq!(edited(save(before), "agents.a.args=[w]"), Ok(save(after)));
}
