//! What words mean to a team, what agents propose that they mean, and the requests about both.

use serde::{Deserialize, Serialize};

use super::{AttachmentSource, Problem};

/// What a term stands for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum TermKind {
    /// A figure that is computed.
    #[default]
    Metric,
    /// A way to group or filter.
    Dimension,
    /// How tables belong together.
    Relationship,
    /// Something that queries must respect.
    Rule,
}

/// One meaning of a term.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct Definition {
    /// Its name.
    pub term: String,
    /// What it stands for.
    pub kind: TermKind,
    /// What it means, in words.
    pub definition: String,
    /// Where it holds: `global`, `team:NAME` or `channel:NAME`.
    pub scope: String,
    /// What `{{term}}` becomes in a query.
    pub sql: Option<String>,
    /// Its other names.
    pub synonyms: Vec<String>,
}

/// A definition as it stands in one channel.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TermEntry {
    /// The definition.
    #[serde(flatten)]
    pub meaning: Definition,
    /// Agents there go by it.
    pub in_force: bool,
    /// The scope of the narrower definition that wins over it there.
    pub shadowed_by: Option<String>,
}

/// A definition that has no effect until the person accepts it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TermProposal {
    /// Also the id of its question.
    pub id: String,
    /// What is proposed, for the scope that it was proposed in.
    #[serde(flatten)]
    pub meaning: Definition,
    /// Who proposed it.
    pub agent: String,
    /// The words that it rests on, as the agent quotes them.
    pub passage: Option<String>,
    /// The name of the document that the agent was reading.
    pub document: Option<String>,
    /// Whether the passage is in that document. `None` if there was no document to look in.
    pub found: Option<bool>,
    /// What the term means in that scope now.
    pub replaces: Option<String>,
}

/// What reading a document has led to, so far or in the end.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Ingestion {
    /// Who reads. Empty until it begins.
    pub agent: String,
    /// How many pieces the document has.
    pub pieces: usize,
    /// How many of them have been read.
    pub read: usize,
    /// The ids of the proposals.
    pub proposed: Vec<String>,
    /// Definitions that the glossary has already.
    pub known: usize,
    /// What was left out on the way.
    pub warnings: Vec<Problem>,
    /// Why it ended early. The proposals made until then stay.
    pub problem: Option<Problem>,
}

/// Unless its comment says otherwise, each is answered with [`GlossaryReply::Done`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum GlossaryRequest {
    /// The definitions in force in `channel`, or else the global ones; with `all`, every one. Answered with `terms`.
    List { channel: Option<String>, all: bool },
    /// Stores a definition, in the place of `edited`. Only with `overwrite` may it replace another. Answered with `defined`.
    Define { meaning: Definition, edited: Option<Definition>, overwrite: bool },
    /// Deletes the definition that `term` has in exactly this scope.
    Undefine { term: String, scope: String },
    /// One scope or all as YAML, written to `file` if there is one. Answered with `exported`.
    Export { scope: Option<String>, file: Option<String> },
    /// Takes in a YAML file, whole or not at all. Answered with `imported`, out of order.
    Import { source: AttachmentSource },
    /// Answered with `proposals`, the oldest first.
    Proposals,
    /// Accepts proposals as they are, or for another `scope`.
    Accept { ids: Vec<String>, scope: Option<String> },
    /// Accepts one proposal, as the person has changed it.
    AcceptEdited { id: String, meaning: Definition },
    /// Rejects proposals.
    Reject { ids: Vec<String> },
    /// Has an agent propose definitions from a document, for `channel` or else globally. Answered with `ingestion`, out of order.
    Ingest { source: AttachmentSource, channel: Option<String>, agent: Option<String> },
    /// Answered with `ingestion`: how far this connection's latest one has come.
    Progress,
    /// Stops that ingestion, as closing the connection does.
    Cancel,
}

/// The answer to a [`GlossaryRequest`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum GlossaryReply {
    /// Nothing to report.
    Done,
    /// By term. `scopes` are all that a definition could be given.
    Terms { terms: Vec<TermEntry>, scopes: Vec<String> },
    /// The definition as stored, whether it replaced another, and what the person should know.
    Defined { meaning: Definition, replaced: bool, warnings: Vec<Problem> },
    /// The YAML, unless it went to a file.
    Exported { count: usize, text: Option<String> },
    /// How many of the file's definitions were new, different and the same.
    Imported { added: usize, changed: usize, unchanged: usize, warnings: Vec<Problem> },
    /// Those that wait.
    Proposals { proposals: Vec<TermProposal> },
    /// What the request's comment says.
    Ingestion(Ingestion),
}

impl TermKind {
    /// Their names, as files and flags spell them.
    pub const NAMES: [&str; 4] = ["metric", "dimension", "relationship", "rule"];

    /// Its name.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The kind that `word` names, in any case and in the plural too.
    pub fn parse(word: &str) -> Option<Self> {
        let word = word.trim().to_lowercase();
        let all = [Self::Metric, Self::Dimension, Self::Relationship, Self::Rule];
        all.into_iter().find(|kind| kind.name() == word.strip_suffix('s').unwrap_or(&word))
    }
}

impl Definition {
    /// The scope that holds everywhere.
    pub const GLOBAL: &str = "global";

    /// How a result names it, in English.
    pub fn citation(&self) -> String {
        format!("Uses “{}” ({}): {}", self.term, self.scope, self.definition)
    }
}

impl TermProposal {
    /// Begins the id of each. No other question's id has this letter.
    pub const ID_PREFIX: char = 't';

    /// All that a decision should rest on, in English lines.
    pub fn evidence(&self) -> String {
        let Definition { definition, sql, synonyms, .. } = &self.meaning;
        let place = self.document.as_deref().unwrap_or("the agent's source");
        let passage = match (&self.passage, self.found) {
            (Some(words), Some(false)) => Some(format!("NOT FOUND in {place}: “{words}”")),
            (None, Some(false)) => Some(format!("No passage of {place} was given.")),
            (Some(words), _) => Some(format!("From {place}: “{words}”")),
            (None, _) => None,
        };
        let lines = [
            Some(definition.clone()),
            sql.as_ref().map(|sql| format!("SQL: {sql}")),
            (!synonyms.is_empty()).then(|| format!("Also: {}", synonyms.join(", "))),
            passage,
            self.replaces.as_ref().map(|old| format!("Replaces: {old}")),
        ];
        Vec::from_iter(lines.into_iter().flatten()).join("\n")
    }
}

impl GlossaryRequest {
    /// Whether it has the runtime read or write a file by its path.
    pub fn names_a_file(&self) -> bool {
        matches!(
            self,
            Self::Export { file: Some(_), .. }
                | Self::Import { source: AttachmentSource::File { .. } }
                | Self::Ingest { source: AttachmentSource::File { .. }, .. }
        )
    }

    /// Whether an agent may send it.
    pub fn only_reads(&self) -> bool {
        matches!(
            self,
            Self::List { .. } | Self::Export { file: None, .. } | Self::Proposals | Self::Progress
        )
    }
}
