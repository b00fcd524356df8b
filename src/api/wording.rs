//! Reads the tables of sentences, which the page uses too. Problems are worded in English here.

use std::collections::{BTreeMap, HashMap};
use std::sync::{LazyLock, PoisonError, RwLock};

use serde::Deserialize;

use super::{Language, Problem};

#[derive(Default, Deserialize)]
struct Table {
    problems: HashMap<String, Entry>,
    labels: HashMap<String, String>,
}

#[derive(Deserialize)]
struct Entry {
    title: String,
    hint: String,
}

fn table(json: &str) -> Table {
    serde_json::from_str(json).unwrap_or_default()
}

static ENGLISH: LazyLock<Table> =
    LazyLock::new(|| table(include_str!("../../resources/messages/en.json")));
static FRENCH: LazyLock<Table> =
    LazyLock::new(|| table(include_str!("../../resources/messages/fr.json")));
static KOREAN: LazyLock<Table> =
    LazyLock::new(|| table(include_str!("../../resources/messages/ko.json")));

/// A process has one tray, so its labels have one language.
static LABELS: RwLock<&LazyLock<Table>> = RwLock::new(&ENGLISH);

/// Has [`label`] answer in `language`, or for `Auto` in the first of the `system`'s that there is.
pub fn set_label_language(language: Language, system: &[String]) {
    *LABELS.write().unwrap_or_else(PoisonError::into_inner) = table_for(language, system);
}

fn table_for(language: Language, system: &[String]) -> &'static LazyLock<Table> {
    let of_tag = |tag: &String| match tag.split(['-', '_', '.']).next()? {
        "en" => Some(&ENGLISH),
        "fr" => Some(&FRENCH),
        "ko" => Some(&KOREAN),
        _ => None,
    };
    match language {
        Language::Auto => system.iter().find_map(of_tag).unwrap_or(&ENGLISH),
        Language::En => &ENGLISH,
        Language::Fr => &FRENCH,
        Language::Ko => &KOREAN,
    }
}

/// A text of the tray, its menus or a notification, or `key` itself if the table lacks it.
pub fn label(key: &str) -> &str {
    let table: &'static Table = *LABELS.read().unwrap_or_else(PoisonError::into_inner);
    table.labels.get(key).map_or(key, String::as_str)
}

/// A [`label`] with its `{placeholders}` filled.
pub fn label_with(key: &str, values: &[(&str, &str)]) -> String {
    fill(label(key), &values.iter().map(|&(name, value)| (name.into(), value.into())).collect())
}

/// The title and hint of `problem`. One that the table does not know is shown as it is.
pub(super) fn sentences(problem: &Problem) -> (String, String) {
    let code = serde_json::to_value(problem.code).unwrap_or_default();
    match code.as_str().and_then(|code| ENGLISH.problems.get(code)) {
        Some(entry) => (fill(&entry.title, &problem.params), fill(&entry.hint, &problem.params)),
        None => (problem.details.clone(), String::new()),
    }
}

/// Replaces placeholders in one pass, so that braces in a value stay text.
fn fill(template: &str, params: &BTreeMap<String, String>) -> String {
    let mut pieces = template.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once('}').unwrap_or(("", piece));
        text.push_str(params.get(name).map_or("?", String::as_str));
        text.push_str(rest);
    }
    text
}

#[cfg(test)]
mod tests {
    use ts_rs::TS;

    use super::*;
    use crate::api::Code;

    #[test]
    fn the_table_has_exactly_the_codes() {
        let union = Code::inline(&ts_rs::Config::new());
        let mut codes: Vec<_> = union.split(" | ").map(|code| code.trim_matches('"')).collect();
        codes.retain(|code| *code != "other");
        codes.sort_unstable();
        let mut known: Vec<_> = ENGLISH.problems.keys().map(String::as_str).collect();
        known.sort_unstable();
        assert_eq!(codes, known);
    }

    #[test]
    fn labels_follow_the_preference_and_then_the_system() {
        let quit = |language, system: &[&str]| {
            let system: Vec<_> = system.iter().map(|tag| tag.to_string()).collect();
            table_for(language, &system).labels["menu.quit"].as_str()
        };
        assert_eq!(quit(Language::Auto, &["de-DE", "fr-CA", "en"]), "Quitter");
        assert_eq!(quit(Language::Auto, &["kok-IN", "C"]), "Quit");
        assert_eq!(quit(Language::Ko, &["fr"]), "종료");
    }

    #[test]
    fn braces_in_a_value_stay_text() {
        let problem =
            Problem::new(Code::NotAMember).with("agent", "{channel}").with("channel", "shop");
        assert_eq!(problem.title(), "{channel} isn't in #shop.");
    }

    #[test]
    fn an_unknown_code_is_shown_as_it_is() {
        let line = r#"{"code":"from_the_future","params":{},"details":"The flux failed."}"#;
        let problem: Problem = serde_json::from_str(line).unwrap();
        assert_eq!(problem.to_string(), "The flux failed.");
    }
}
