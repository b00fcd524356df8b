//! A definition that is within the limits, and where it holds.

use std::collections::HashSet;
use std::fmt;

use crate::api::{Code, Definition, Problem, bare_name, is_channel_name, name_key};
use crate::store::{ChannelId, TermRecord, term_key};
use crate::toolkits::{Place, Services};

const MAX_NAME_CHARS: usize = 100;
const MAX_SYNONYMS: usize = 20;
/// Of the definition, and of the SQL.
const MAX_TEXT_CHARS: usize = 4000;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Scope {
    Global,
    Team(String),
    Channel { id: ChannelId, name: String },
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Term {
    pub scope: Scope,
    pub record: TermRecord,
}

impl Scope {
    pub(super) fn of(place: &Place) -> Self {
        Self::Channel { id: place.id, name: place.name.clone() }
    }

    pub(super) fn parse(written: &str, services: &Services) -> Result<Self, Problem> {
        let (kind, name) = written.split_once(':').unwrap_or((written, ""));
        let (name, config) = (bare_name(name), services.config());
        match (kind.trim().to_lowercase().as_str(), name) {
            (Definition::GLOBAL, "") => Ok(Self::Global),
            ("team", name) if is_channel_name(name) => {
                let mut teams = config.channels.iter().filter_map(|it| it.team.as_deref());
                let known = teams.find(|team| name_key(team) == name_key(name));
                Ok(Self::Team(known.unwrap_or(name).into()))
            }
            ("channel", name) if !name.is_empty() => Ok(Self::of(&services.place_named(name)?)),
            _ => Err(Problem::new(Code::TermScope).with("scope", written)),
        }
    }

    pub(super) fn channel(&self) -> Option<ChannelId> {
        if let Self::Channel { id, .. } = self { Some(*id) } else { None }
    }

    pub(super) fn team(&self) -> Option<&str> {
        if let Self::Team(team) = self { Some(team) } else { None }
    }

    /// The higher wins.
    pub(super) fn narrowness(&self) -> u8 {
        match self {
            Self::Global => 0,
            Self::Team(_) => 1,
            Self::Channel { .. } => 2,
        }
    }

    /// Sorts the widest first, and is equal for two spellings of one scope.
    pub(super) fn order(&self) -> (u8, String) {
        (self.narrowness(), self.to_string().to_lowercase())
    }

    pub(super) fn applies_in(&self, place: Option<&Place>) -> bool {
        match self {
            Self::Global => true,
            Self::Team(team) => {
                place.and_then(|it| it.team.as_deref()).map(name_key) == Some(name_key(team))
            }
            Self::Channel { id, .. } => place.is_some_and(|it| it.id == *id),
        }
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Global => f.write_str(Definition::GLOBAL),
            Self::Team(name) => write!(f, "team:{name}"),
            Self::Channel { name, .. } => write!(f, "channel:{name}"),
        }
    }
}

impl Term {
    /// Tidies `meaning`, whose own scope is not looked at.
    pub(super) fn new(scope: Scope, meaning: Definition) -> Result<Self, Problem> {
        let term = name(&meaning.term)?;
        let too_long =
            |limit: usize| Problem::new(Code::TermTooLong).with("term", &term).with("limit", limit);
        let text = |text: &str| match text.trim().chars().nth(MAX_TEXT_CHARS) {
            Some(_) => Err(too_long(MAX_TEXT_CHARS)),
            None => Ok(Some(tidy(text)).filter(|it| !it.is_empty())),
        };
        let empty = || Problem::new(Code::TermUndefined).with("term", &term);
        let definition = text(&meaning.definition)?.ok_or_else(empty)?;
        let sql = text(meaning.sql.as_deref().unwrap_or_default())?;

        let mut seen = HashSet::from([term_key(&term), String::new()]);
        let synonyms = meaning.synonyms.iter().filter(|it| seen.insert(term_key(it)));
        let synonyms = synonyms.map(|it| name(it)).collect::<Result<Vec<_>, _>>()?;
        if synonyms.len() > MAX_SYNONYMS {
            let problem = Problem::new(Code::TermSynonyms).with("term", &term);
            return Err(problem.with("limit", MAX_SYNONYMS));
        }
        let team = scope.team().map(String::from);
        let record = TermRecord { term, kind: meaning.kind, definition, sql, synonyms, team };
        Ok(Self { scope, record })
    }

    pub(super) fn meaning(&self) -> Definition {
        let TermRecord { term, kind, definition, sql, synonyms, .. } = self.record.clone();
        Definition { term, kind, definition, scope: self.scope.to_string(), sql, synonyms }
    }

    pub(super) fn problem(&self, code: Code) -> Problem {
        Problem::new(code).with("term", &self.record.term).with("scope", &self.scope)
    }
}

/// Without what could hide or reorder the words that a person confirms.
pub(super) fn tidy(text: &str) -> String {
    let misleads = |c: char| {
        (c.is_control() && !matches!(c, '\n' | '\t'))
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
            || matches!(c, '\u{200b}' | '\u{e0000}'..='\u{e007f}')
    };
    text.replace("\r\n", "\n").replace('\r', "\n").replace(misleads, "").trim().into()
}

/// Braces would end the name early in a query.
fn name(written: &str) -> Result<String, Problem> {
    if written.trim().chars().nth(MAX_NAME_CHARS).is_some() {
        return Err(Problem::new(Code::TermNameTooLong).with("limit", MAX_NAME_CHARS));
    }
    let name = Vec::from_iter(tidy(written).split_whitespace()).join(" ");
    if term_key(&name).is_empty() || name.contains(['{', '}']) {
        return Err(Code::TermName.into());
    }
    Ok(name)
}
