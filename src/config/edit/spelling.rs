//! How a value is spelt in each style of YAML.

use std::fmt::Write;

use super::Written;

/// Unquoted, these would not be text to every reader of YAML.
const KEYWORDS: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];

/// The habits of the text around a new value.
#[derive(Clone, Copy)]
pub(super) struct Style {
    /// How far the key is indented.
    pub indent: usize,
    /// How much further what is inside it goes.
    pub step: usize,
    /// A file that is JSON stays so.
    pub as_json: bool,
}

impl Style {
    /// `value` on one line.
    pub(super) fn inline(self, value: &Written) -> String {
        match value {
            Written::Nothing(_) => "null".into(),
            Written::Text(text) if text.parse::<u32>().is_ok_and(|it| it.to_string() == *text) => {
                text.clone()
            }
            Written::Text(text) => self.text(text),
            Written::List(items) => {
                format!("[{}]", Vec::from_iter(items.iter().map(|it| self.inline(it))).join(", "))
            }
            Written::Section(pairs) if pairs.is_empty() => "{}".into(),
            Written::Section(pairs) => {
                let pairs = pairs.iter().map(|(key, value)| self.pair(key, value));
                format!("{{ {} }}", Vec::from_iter(pairs).join(", "))
            }
        }
    }

    /// As [`Self::inline`], in the quotes that `old` has.
    pub(super) fn like(self, old: &str, value: &Written) -> String {
        match value {
            Written::Text(text) if old.starts_with('"') => quoted(text),
            Written::Text(text) if old.starts_with('\'') && !text.contains(needs_escape) => {
                format!("'{}'", text.replace('\'', "''"))
            }
            _ => self.inline(value),
        }
    }

    /// `key: value` on one line.
    pub(super) fn pair(self, key: &str, value: &Written) -> String {
        format!("{}: {}", self.text(key), self.inline(value))
    }

    /// `key` and its value as whole lines.
    pub(super) fn lines(self, key: &str, value: &Written) -> String {
        match self.block(value) {
            Some((header, lines)) => {
                format!("{}{}:{header}\n{lines}", self.margin(), self.text(key))
            }
            None => self.line(key, value),
        }
    }

    /// `key` and its value as one whole line.
    pub(super) fn line(self, key: &str, value: &Written) -> String {
        format!("{}{}\n", self.margin(), self.pair(key, value))
    }

    /// What follows the colon and the lines under it, for a value that reads better so.
    pub(super) fn block(self, value: &Written) -> Option<(&'static str, String)> {
        let inner = Self { indent: self.indent + self.step, ..self };
        match value {
            Written::Section(pairs) if !pairs.is_empty() => {
                Some(("", pairs.iter().map(|(key, value)| inner.lines(key, value)).collect()))
            }
            Written::Text(text) if text.contains('\n') => {
                let margin =
                    |line: &str| if line.is_empty() { String::new() } else { inner.margin() };
                Some((" |-", text.lines().map(|line| margin(line) + line + "\n").collect()))
            }
            _ => None,
        }
    }

    fn margin(self) -> String {
        " ".repeat(self.indent)
    }

    /// Without quotes, where that is safe in both styles.
    fn text(self, text: &str) -> String {
        let is_safe = text.starts_with(char::is_alphabetic)
            && !text.ends_with(' ')
            && text.chars().all(|c| c.is_alphanumeric() || " ._/-+".contains(c))
            && !KEYWORDS.contains(&text.to_lowercase().as_str());
        if is_safe && !self.as_json { text.into() } else { quoted(text) }
    }
}

/// YAML takes fewer characters as they are than JSON does.
fn needs_escape(c: char) -> bool {
    c.is_control() || "\u{2028}\u{2029}\u{fdd0}\u{feff}\u{fffe}\u{ffff}".contains(c)
}

fn quoted(text: &str) -> String {
    let mut quoted = String::new();
    for c in serde_json::Value::from(text).to_string().chars() {
        let _ = if needs_escape(c) {
            write!(quoted, "\\u{:04x}", c as u32)
        } else {
            quoted.write_char(c)
        };
    }
    quoted
}
