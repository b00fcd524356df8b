//! What the file says before anything is expanded, and which spellings of a key are one.

use std::collections::BTreeMap;

use crate::api::name_key;
use crate::config::yaml::fold_key;

/// The sections whose keys are names that the person chose.
const NAMED: [&str; 5] = ["agents", "providers", "channels", "mcpservers", "sources"];

/// A value as it is written, with `${VARIABLE}` and `~` left in. Aliases and merges are followed.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Written {
    /// No value, with its spelling: empty, `~` or `null`.
    Nothing(String),
    /// A single value. Numbers are text too.
    Text(String),
    /// A list.
    List(Vec<Written>),
    /// Keys with values. Of two keys that are one, the first counts.
    Section(Vec<(String, Written)>),
}

impl From<&str> for Written {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// What the keys of a section are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keys {
    /// Ours. One without a value is as good as missing.
    Fixed,
    Names,
    Variables,
}

impl Keys {
    /// Those of the section that `path` leads to.
    pub(super) fn at(path: &[&str]) -> Self {
        match path {
            [section] if NAMED.contains(&fold_key(section).as_str()) => Self::Names,
            [_, _, key] if fold_key(key) == "env" => Self::Variables,
            _ => Self::Fixed,
        }
    }

    pub(super) fn fold(self, key: &str) -> String {
        match self {
            Self::Fixed => fold_key(key),
            Self::Names => name_key(key),
            Self::Variables => key.into(),
        }
    }

    pub(super) fn are_one(self, one: &str, other: &str) -> bool {
        self.fold(one) == self.fold(other)
    }
}

impl Written {
    /// A list of texts.
    pub fn list<'a>(items: impl IntoIterator<Item = &'a String>) -> Self {
        Self::List(items.into_iter().cloned().map(Self::Text).collect())
    }

    /// A single value as it is spelt, even if that is `null`.
    pub fn spelling(&self) -> Option<&str> {
        match self {
            Self::Nothing(text) | Self::Text(text) => Some(text),
            Self::List(_) | Self::Section(_) => None,
        }
    }

    /// Its keys and values, if it has any.
    pub fn pairs(&self) -> &[(String, Self)] {
        match self {
            Self::Section(pairs) => pairs,
            _ => &[],
        }
    }

    /// What `path` leads to from this root.
    pub(super) fn get(&self, path: &[&str]) -> Option<&Self> {
        path.iter().enumerate().try_fold(self, |section, (depth, wanted)| {
            let keys = Keys::at(&path[..depth]);
            let pair = section.pairs().iter().find(|(key, _)| keys.are_one(key, wanted));
            pair.map(|(_, value)| value)
        })
    }

    /// This root with `value` at `path`, or with nothing there.
    pub(super) fn with(&self, path: &[&str], value: Option<&Self>) -> Self {
        let mut inner = value.cloned();
        for (depth, wanted) in path.iter().enumerate().rev() {
            let keys = Keys::at(&path[..depth]);
            let mut pairs = self.get(&path[..depth]).map_or(&[][..], Self::pairs).to_vec();
            let place = pairs.iter().position(|(key, _)| keys.are_one(key, wanted));
            let place = place.unwrap_or(pairs.len());
            pairs.retain(|(key, _)| !keys.are_one(key, wanted));
            pairs.splice(place..place, inner.map(|value| ((*wanted).to_owned(), value)));
            inner = Some(Self::Section(pairs));
        }
        inner.unwrap_or(Self::Section(Vec::new()))
    }

    /// Whether two roots say the same, however their keys are spelt and ordered.
    pub(super) fn means(&self, other: &Self) -> bool {
        self.meaning(&[]) == other.meaning(&[])
    }

    fn meaning(&self, path: &[&str]) -> Self {
        if matches!(self, Self::Text(_) | Self::List(_)) {
            return self.clone();
        }
        let keys = Keys::at(path);
        let mut pairs = BTreeMap::new();
        for (key, value) in self.pairs() {
            let inner = [path, &[key.as_str()]].concat();
            pairs.entry(keys.fold(key)).or_insert_with(|| value.meaning(&inner));
        }
        pairs.retain(|_, value| keys != Keys::Fixed || *value != Self::Section(Vec::new()));
        Self::Section(pairs.into_iter().collect())
    }
}
