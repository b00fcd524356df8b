//! Which commands a task may run unasked. The built-in ones are data, in `resources/allowed-commands.json`.
//!
//! An entry there is the first words of a command. `/…/` is a regular expression for one whole word, and a
//! last word `$` means that no more may follow.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::{Doubt, line};

#[derive(Default, Deserialize)]
struct Table {
    /// Commands that write no file.
    reading: Vec<Prefix>,
    always: Vec<Prefix>,
    stacks: Vec<Stack>,
    /// What a shorter prefix from the configuration, such as `git`, does not cover.
    never: Vec<Prefix>,
    /// Options that make a harmless command run another, or follow links.
    refused_options: BTreeMap<String, Vec<String>>,
    /// What may be set in front of a command: a name, or a name with its only value.
    variables: Vec<String>,
}

#[derive(Deserialize)]
struct Stack {
    markers: Vec<String>,
    commands: Vec<Prefix>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
struct Prefix {
    words: Vec<Expected>,
    is_whole: bool,
}

#[derive(Debug, Clone)]
enum Expected {
    Exactly(String),
    Like(Regex),
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../resources/allowed-commands.json"))
        .unwrap_or_default()
});

/// The commands that one task may run without asking.
#[derive(Debug, Clone, Default)]
pub struct AllowList {
    prefixes: Vec<Prefix>,
    lines: Vec<String>,
    /// The words of each command in `lines`.
    parts: Vec<Vec<String>>,
}

impl AllowList {
    /// The commands of the stacks whose marker files are in `project` or a folder just below it, with:
    /// - `prefixes`, from the configuration, each the first words of a command;
    /// - `lines`, the task's `setup` and `checks`, each allowed exactly as it is written.
    pub fn new(project: &Path, prefixes: &[String], lines: &[String]) -> Self {
        let entries = fs::read_dir(project).into_iter().flatten().flatten();
        let below = entries.filter(|it| it.file_type().is_ok_and(|kind| kind.is_dir()));
        let folders: Vec<_> = below.map(|it| it.path()).chain([project.into()]).collect();
        let is_present = |marker: &String| folders.iter().any(|it| it.join(marker).is_file());
        let stacks = TABLE.stacks.iter().filter(|stack| stack.markers.iter().any(is_present));
        let known = stacks.flat_map(|stack| &stack.commands).chain(&TABLE.always).cloned();
        let configured = prefixes.iter().filter_map(|prefix| Prefix::configured(prefix));
        let commands = lines.iter().filter_map(|it| line::parse(it).ok()).flatten();
        Self {
            prefixes: known.chain(configured).collect(),
            lines: lines.iter().map(|line| line.trim().to_owned()).collect(),
            parts: commands
                .map(|it| it.words.into_iter().map(|word| word.text).collect())
                .collect(),
        }
    }

    pub(super) fn has_line(&self, line: &str) -> bool {
        self.lines.iter().any(|it| it == line.trim())
    }

    pub(super) fn has_part(&self, words: &[&str]) -> bool {
        self.parts.iter().any(|part| part == words)
    }

    /// Whether the command is allowed, leaving aside the files that it names.
    pub(super) fn admit(&self, words: &[&str]) -> Result<(), Doubt> {
        let longest = |prefixes: &[Prefix]| {
            prefixes.iter().filter(|it| it.starts(words)).map(|it| it.words.len()).max()
        };
        let allowed = longest(&self.prefixes).max(longest(&TABLE.reading));
        let Some(length) = allowed.filter(|_| allowed >= longest(&TABLE.never)) else {
            return Err(Doubt::Command(words[..words.len().min(2)].join(" ")));
        };
        let applies = |command: &str| words.starts_with(&command.split(' ').collect::<Vec<_>>());
        let refused = TABLE.refused_options.iter().filter(|(command, _)| applies(command));
        for option in refused.flat_map(|(_, options)| options) {
            if words[length..].iter().any(|word| gives_option(word, option)) {
                return Err(Doubt::Command(format!("{} {option}", words[0])));
            }
        }
        Ok(())
    }
}

pub(super) fn only_reads(words: &[&str]) -> bool {
    TABLE.reading.iter().any(|prefix| prefix.starts(words))
}

pub(super) fn is_harmless_variable(name: &str, assignment: &str) -> bool {
    TABLE.variables.iter().any(|allowed| allowed == name || allowed == assignment)
}

/// Long options may be abbreviated, and short ones run together.
fn gives_option(word: &str, option: &str) -> bool {
    let name = word.split('=').next().unwrap_or(word);
    match (option.strip_prefix("--"), option.strip_prefix('-')) {
        (Some(_), _) => name.len() > 2 && option.starts_with(name),
        (_, Some(letter)) if letter.len() == 1 => {
            name.starts_with('-') && !name.starts_with("--") && name.contains(letter)
        }
        _ => name == option || name.strip_prefix('-') == Some(option),
    }
}

impl Prefix {
    /// People write `npm run *` as readily as `npm run`.
    fn configured(text: &str) -> Option<Self> {
        let mut words = shell_words::split(text).ok()?;
        words.pop_if(|last| last == "*");
        let words: Vec<_> = words.into_iter().map(Expected::Exactly).collect();
        (!words.is_empty()).then_some(Self { words, is_whole: false })
    }

    fn starts(&self, words: &[&str]) -> bool {
        let fits = |(expected, word): (&Expected, &&str)| match expected {
            Expected::Exactly(text) => text == word,
            Expected::Like(pattern) => pattern.is_match(word),
        };
        let length = self.words.len();
        (words.len() == length || words.len() > length && !self.is_whole)
            && self.words.iter().zip(words).all(fits)
    }
}

impl TryFrom<String> for Prefix {
    type Error = regex::Error;

    fn try_from(entry: String) -> Result<Self, Self::Error> {
        let open = entry.strip_suffix(" $");
        let words = open.unwrap_or(&entry).split(' ').map(|word| {
            match word.strip_prefix('/').and_then(|it| it.strip_suffix('/')) {
                Some(pattern) => Regex::new(&format!("^(?s:{pattern})$")).map(Expected::Like),
                None => Ok(Expected::Exactly(word.into())),
            }
        });
        Ok(Self { words: words.collect::<Result<_, _>>()?, is_whole: open.is_some() })
    }
}
