//! Names: what may be one, and which one a reference means.

use indexmap::{IndexMap, IndexSet};

use crate::api::{MAX_NAME_CHARS, bare_name, name_key};
use crate::config::fault::{Fault, quote};
use crate::config::yaml::Entry;

/// The entries of a section whose keys are names, each with its name.
pub(super) fn declared<'a>(section: &Entry<'a>) -> Result<Vec<(String, Entry<'a>)>, Fault> {
    section.entries(name_key)?.into_values().map(|entry| Ok((name_of(&entry)?, entry))).collect()
}

fn name_of(entry: &Entry) -> Result<String, Fault> {
    let name = bare_name(entry.key).trim();
    let fault = || entry.key_fault(format!("{} can't be a name.", quote(name)));
    if entry.key.starts_with(char::is_whitespace) {
        return Err(fault().suggest("It starts with a special space. Indent with ordinary spaces."));
    }
    if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) || name.contains(char::is_control) {
        return Err(fault().suggest(format!("Use 1 to {MAX_NAME_CHARS} characters on one line.")));
    }
    Ok(name.into())
}

fn allowed(c: char) -> bool {
    c.is_alphanumeric() || "-_.".contains(c) || is_combining(c)
}

pub(super) fn is_mentionable(name: &str) -> bool {
    name.chars().all(allowed) && name.contains(char::is_alphanumeric)
}

/// Refuses a name that could not follow an `@` in a message.
pub(super) fn require_mentionable(name: &str, entry: &Entry) -> Result<(), Fault> {
    if is_mentionable(name) {
        return Ok(());
    }
    let parts: Vec<_> = name.split(|c| !allowed(c)).filter(|part| !part.is_empty()).collect();
    let example =
        if name.contains(char::is_alphanumeric) { parts.join("-") } else { "alice".into() };
    let reason = format!("{} can't be mentioned, so it can't be an agent's name.", quote(name));
    Err(entry.key_fault(reason).suggest(format!(
        "Use letters, digits, “-”, “_” and “.”, without spaces, as in {}.",
        quote(&example)
    )))
}

/// Accents and the vowel signs of scripts such as Thai. The standard library tells them only by how it
/// escapes them: at the start of a string, but not after a letter.
fn is_combining(c: char) -> bool {
    !c.is_ascii() && c.escape_debug().len() > 1 && format!("a{c}").escape_debug().count() == 2
}

/// The names that a reference may use.
pub(super) struct Known {
    /// Completes "… isn't".
    kind: &'static str,
    spellings: IndexMap<String, String>,
}

impl Known {
    pub fn new<'a>(kind: &'static str, names: impl IntoIterator<Item = &'a str>) -> Self {
        let spellings = names.into_iter().map(|name| (name_key(name), name.to_owned())).collect();
        Self { kind, spellings }
    }

    pub fn contains(&self, name: &str) -> bool {
        self.spellings.contains_key(&name_key(name))
    }

    /// The declared spelling of `name`, which is written in `entry`.
    pub fn find(&self, name: &str, entry: &Entry) -> Result<String, Fault> {
        self.spellings.get(&name_key(name)).cloned().ok_or_else(|| {
            let reason = format!("{} in {} isn't {}.", quote(name), entry.title(), self.kind);
            entry
                .fault(reason)
                .suggest_among(bare_name(name), &Vec::from_iter(self.spellings.values()))
        })
    }

    /// The declared spellings of a list of names, each once. Also reads `alice, bob` without brackets.
    pub fn find_all(&self, list: &Entry) -> Result<Option<Vec<String>>, Fault> {
        let Some(items) = list.items()? else { return Ok(None) };
        let mut found = IndexSet::new();
        for item in &items {
            for name in item.literal()?.split(',').map(str::trim).filter(|name| !name.is_empty()) {
                found.insert(self.find(name, item)?);
            }
        }
        Ok(Some(found.into_iter().collect()))
    }
}
