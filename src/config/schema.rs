//! Generates `resources/sidekicks.schema.json`, and fails when the committed file has drifted.

#![expect(dead_code, reason = "these types only describe what the file may hold")]

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value, json};

use super::TaskRole;
use super::resolved::File;

#[derive(JsonSchema)]
#[serde(untagged)]
pub(super) enum Text {
    String(String),
    Number(f64),
    Boolean(bool),
}

#[derive(JsonSchema)]
#[serde(untagged)]
pub(super) enum List {
    Many(Vec<Text>),
    One(Text),
}

#[derive(JsonSchema)]
#[serde(untagged)]
pub(super) enum Duration {
    /// A time with a unit, such as 500ms, 60s or 2m.
    WithUnit(String),
    /// Seconds.
    Seconds(f64),
}

#[derive(JsonSchema)]
#[serde(untagged)]
pub(super) enum Role {
    /// A name from `agents`.
    Name(String),
    Detailed(TaskRole),
}

#[derive(JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Preferences {
    /// Modifiers and one key joined by `+`, or `none`.
    #[schemars(extend("default" = crate::api::Preferences::default().hotkey))]
    hotkey: Option<Text>,
    /// The language of the interface.
    #[schemars(extend("enum" = ["auto", "en", "fr", "ko", null]))]
    language: Option<String>,
    /// Light, dark, or as the system is.
    #[schemars(extend("enum" = ["system", "light", "dark", null]))]
    theme: Option<String>,
    /// Messages and logs are deleted once they are this many days old, or never with `off`.
    retention_days: Option<Text>,
}

/// Draft 7, which is what editors' YAML support knows best.
fn generate() -> Value {
    let allow_merges = RecursiveTransform(|schema: &mut schemars::Schema| {
        if schema.get("additionalProperties") == Some(&Value::Bool(false)) {
            schema.insert("patternProperties".into(), json!({ "^<<$": true }));
        }
    });
    let generator = SchemaSettings::draft07().with_transform(allow_merges).into_generator();
    let mut schema = generator.into_root_schema_for::<File>().to_value();
    schema["type"] = json!(["object", "null"]);
    schema["patternProperties"]["^x-"] = json!({ "description": "A place for anchors." });
    schema
}

#[test]
fn the_schema_is_current() {
    let generated = format!("{:#}\n", generate());
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/resources/sidekicks.schema.json");
    if std::env::var_os("SIDEKICKS_REGENERATE").is_some() {
        std::fs::write(path, &generated).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap();
    assert!(committed == generated, "run `SIDEKICKS_REGENERATE=1 cargo test --lib`");
}

/// The reader lists its keys and choices when it meets a word like none of them.
#[test]
fn the_schema_has_the_keys_and_choices_that_the_reader_has() {
    let schema = generate();
    let listed = |text: &str| {
        let problem = super::tests::problem(text);
        let list = problem.params["suggestion"].strip_prefix("Use one of: ").unwrap().to_owned();
        list.trim_end_matches('.').split(", ").map(str::to_owned).collect::<Vec<_>>()
    };
    let sorted = |mut words: Vec<String>| {
        words.sort();
        words
    };
    for (pointer, text) in [
        ("", "zzz: 1"),
        ("/definitions/Agent", "agents: {a: {zzz: 1}}"),
        ("/definitions/Provider", "providers: {a: {zzz: 1}}"),
        ("/definitions/Launch", "mcp_servers: {a: {zzz: 1}}"),
        ("/definitions/Channel", "channels: {a: {zzz: 1}}"),
        ("/definitions/Source", "sources: {a: {zzz: 1}}"),
        ("/definitions/Tasks", "tasks: {zzz: 1}"),
        ("/definitions/TaskRole", "tasks: {coder: {zzz: 1}}"),
        ("/definitions/Browser", "browser: {zzz: 1}"),
        ("/definitions/Limits", "limits: {zzz: 1}"),
        ("/definitions/Preferences", "preferences: {zzz: 1}"),
    ] {
        let keys = schema.pointer(pointer).unwrap()["properties"].as_object().unwrap().keys();
        assert_eq!(sorted(keys.cloned().collect()), sorted(listed(text)), "{pointer}");
    }
    for key in ["language", "theme"] {
        let choices = schema["definitions"]["Preferences"]["properties"][key]["enum"].as_array();
        let choices: Vec<_> = choices.unwrap().iter().filter_map(Value::as_str).collect();
        assert_eq!(choices, listed(&format!("preferences: {{{key}: zzz}}")));
    }
}
