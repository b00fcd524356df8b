//! The glossary's definitions, and the proposals that wait for the person.

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::keys::Kind;
use super::{ChannelId, Store, Write, records};
use crate::api::{MessageId, Problem, TermKind, name_key};

/// A definition. Its key says whether it is a channel's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TermRecord {
    /// Its name, as the person wrote it.
    pub term: String,
    /// What it stands for.
    pub kind: TermKind,
    /// What it means, in words.
    pub definition: String,
    /// What its name becomes in a query.
    #[serde(default)]
    pub sql: Option<String>,
    /// Its other names.
    #[serde(default)]
    pub synonyms: Vec<String>,
    /// The only team that it holds for.
    #[serde(default)]
    pub team: Option<String>,
}

/// A proposed definition. Its key says which channel it is for, if any.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ProposalRecord {
    /// The end of its key.
    pub id: String,
    /// Rises from one proposal to the next.
    pub order: MessageId,
    /// What is proposed.
    pub term: TermRecord,
    /// Who proposed it.
    pub agent: String,
    /// The turn in which it was last proposed.
    pub turn: MessageId,
    /// The words that it rests on.
    #[serde(default)]
    pub passage: Option<String>,
    /// The document that was being read.
    #[serde(default)]
    pub document: Option<String>,
    /// Whether the passage is in it.
    #[serde(default)]
    pub found: Option<bool>,
}

/// The form in which terms are compared: "Net Revenue", "net_revenue" and "net-revenue" are one.
pub fn term_key(term: &str) -> String {
    let folded = term.nfkc().collect::<String>().to_uppercase().to_lowercase().replace('’', "'");
    let words = folded.split(|c: char| c.is_whitespace() || matches!(c, '_' | '-'));
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}

impl Store {
    /// The definitions of one channel alone, or else the global ones and those of every team.
    pub fn terms(&self, channel: Option<ChannelId>) -> Result<Vec<TermRecord>, Problem> {
        self.readable(channel.map_or(Kind::SharedTerm.named(""), |id| Kind::Term.of(id)))
    }

    /// The definition that `term` has in exactly this channel or team, or else globally.
    pub fn term(
        &self,
        channel: Option<ChannelId>,
        team: Option<&str>,
        term: &str,
    ) -> Result<Option<TermRecord>, Problem> {
        self.get(&key(channel, team, term))
    }

    /// In all scopes together.
    pub fn count_terms(&self) -> usize {
        let count = |kind: Kind| self.db.scan_prefix(kind.prefix()).keys().count();
        count(Kind::Term) + count(Kind::SharedTerm)
    }

    /// The proposals for one channel, or those for none.
    pub fn proposals(&self, channel: Option<ChannelId>) -> Result<Vec<ProposalRecord>, Problem> {
        self.readable(proposal_key(channel, ""))
    }

    /// One that is damaged must not take the others, or the runtime's start, with it.
    fn readable<T: serde::de::DeserializeOwned>(&self, prefix: Vec<u8>) -> Result<Vec<T>, Problem> {
        let mut found = Vec::new();
        for value in self.db.scan_prefix(prefix).values() {
            let record = records::decode::<T>(&value?);
            found.extend(record.inspect_err(|problem| tracing::warn!("{problem}")).ok());
        }
        Ok(found)
    }
}

impl Write {
    /// Adds a definition, or replaces the one that its term has in its scope.
    pub fn term(&mut self, channel: Option<ChannelId>, record: &TermRecord) {
        self.put(key(channel, record.team.as_deref(), &record.term), record);
    }

    /// Removes a definition.
    pub fn remove_term(&mut self, channel: Option<ChannelId>, record: &TermRecord) {
        self.remove(key(channel, record.team.as_deref(), &record.term));
    }

    /// Adds a proposal, or replaces the one with its id.
    pub fn proposal(&mut self, channel: Option<ChannelId>, record: &ProposalRecord) {
        self.put(proposal_key(channel, &record.id), record);
    }

    /// Removes a proposal.
    pub fn remove_proposal(&mut self, channel: Option<ChannelId>, id: &str) {
        self.remove(proposal_key(channel, id));
    }
}

/// No term has a line break, so one can end the team's name.
fn key(channel: Option<ChannelId>, team: Option<&str>, term: &str) -> Vec<u8> {
    let (team, term) = (name_key(team.unwrap_or_default()), term_key(term));
    match channel {
        Some(channel) => [Kind::Term.of(channel), term.into()].concat(),
        None => Kind::SharedTerm.named(format!("{team}\n{term}")),
    }
}

fn proposal_key(channel: Option<ChannelId>, id: &str) -> Vec<u8> {
    match channel {
        Some(channel) => [Kind::Proposal.of(channel), id.into()].concat(),
        None => Kind::GlobalProposal.named(id),
    }
}
