//! Expands `${VARIABLE}` and `~`, and makes paths absolute.

use std::path::PathBuf;

use super::{MAX_WARNINGS, Reader};
use crate::api::{Code, Problem};
use crate::config::fault::Fault;
use crate::config::yaml::Entry;

/// The most text that variables may add to one file.
const MAX_SUBSTITUTED_BYTES: usize = 4 << 20;

/// What a variable that is not set becomes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unset {
    /// Nothing, as in a shell.
    Empty,
    /// It stays as written: without it, `${PROJECTS}/shop` would name another folder.
    Keep,
}

pub fn is_variable_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

impl Reader<'_> {
    /// `text`, which is written in `entry`, with `~`, `${NAME}` and `${NAME:-default}` expanded.
    pub(super) fn expand(
        &mut self,
        text: &str,
        entry: &Entry,
        unset: Unset,
    ) -> Result<String, Fault> {
        let mut pieces = text.split("${");
        let mut before = pieces.next().unwrap_or_default();
        let mut expanded = if text == "~" || text.starts_with("~/") {
            self.expand_home(before)
        } else {
            before.to_owned()
        };
        for piece in pieces {
            // `$${` stands for a literal `${`.
            if before.ends_with('$') {
                expanded.extend(["{", piece]);
            } else if let Some((inside, rest)) = piece.split_once('}')
                && let Some(value) = self.substitute(inside, entry, unset)?
            {
                expanded.extend([&value, rest]);
            } else {
                expanded.extend(["${", piece]);
            }
            before = piece;
        }
        Ok(expanded)
    }

    /// The value of `${inside}`, or `None` to leave it as written.
    fn substitute(
        &mut self,
        inside: &str,
        entry: &Entry,
        unset: Unset,
    ) -> Result<Option<String>, Fault> {
        let (name, default) = inside.split_once(":-").map_or((inside, None), |(a, b)| (a, Some(b)));
        if !is_variable_name(name) {
            return Ok(None);
        }
        let Some(value) = self.shell.variable(name).filter(|v| !v.is_empty() || default.is_none())
        else {
            if let Some(default) = default {
                self.substitutions.record(name, default);
                return Ok(Some(self.expand_home(default)));
            }
            let warning = Problem::new(Code::ConfigVariableUnset)
                .with("key", &entry.path)
                .with("variable", name);
            if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
            return Ok((unset == Unset::Empty).then(String::new));
        };
        self.substituted_bytes += value.len();
        if self.substituted_bytes > MAX_SUBSTITUTED_BYTES {
            let limit = MAX_SUBSTITUTED_BYTES >> 20;
            return Err(
                entry.fault(format!("variables add more text than the limit of {limit} MiB."))
            );
        }
        self.substitutions.record(name, &value);
        Ok(Some(value))
    }

    /// The expanded value of `entry`. `None` if nothing is left.
    pub(super) fn expanded_text(&mut self, entry: &Entry) -> Result<Option<String>, Fault> {
        let text = self.expand(entry.text()?.unwrap_or_default(), entry, Unset::Empty)?;
        Ok(Some(text).filter(|text| !text.is_empty()))
    }

    pub(super) fn expand_home(&self, text: &str) -> String {
        let rest = text.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/'));
        let home = || self.shell.variable("HOME").filter(|home| !home.is_empty());
        let account_home = || dirs::home_dir().map(|home| home.to_string_lossy().into_owned());
        rest.and_then(|rest| Some(home().or_else(account_home)? + rest))
            .unwrap_or_else(|| text.into())
    }

    /// `text` expanded, as an absolute path.
    pub(super) fn path(&mut self, text: &str, entry: &Entry) -> Result<PathBuf, Fault> {
        let expanded = self.expand(text, entry, Unset::Keep)?;
        Ok(self.absolute(&expanded))
    }

    /// `path` from the file's folder, without `.` parts or a closing slash.
    pub(super) fn absolute(&self, path: &str) -> PathBuf {
        self.folder.join(path).components().collect()
    }
}
