//! Which definitions an agent is told of, within a budget, and in what words.

use super::Glossary;
use super::term::Term;
use crate::api::{Problem, TermKind};
use crate::search;
use crate::store::ChannelId;
use crate::threads::lock;
use crate::toolkits::{Place, relevance};

/// About 3,000 tokens.
const BUDGET_BYTES: usize = 12_000;
/// A message may be megabytes of pasted text, and its subject is at one end or the other.
const END_BYTES: usize = 8 << 10;

const HEADING: &str = "Glossary. The user has confirmed these meanings, so prefer them to your own. \
    In run_sql, {{term}} stands for a term's SQL.";

impl Glossary {
    /// The section of a prompt that explains the terms in `message`, if it has any.
    pub fn reminder(&self, channel: ChannelId, message: &str) -> Result<Option<String>, Problem> {
        let head = message.floor_char_boundary(END_BYTES);
        let tail = message.ceil_char_boundary(message.len().saturating_sub(END_BYTES)).max(head);
        let gap = if tail > head { "\n" } else { "" };
        let message = [&message[..head], gap, &message[tail..]].concat();
        let Some(place) = self.services.place(channel)? else { return Ok(None) };
        let vocabulary = self.vocabulary(Some(&place))?;
        let chosen = mentioned(vocabulary.terms(), &message);
        lock(&self.asked).insert(channel, message);
        let lines = within_budget(vocabulary.terms(), chosen);
        Ok((!lines.is_empty()).then(|| format!("{HEADING}\n{}", lines.join("\n"))))
    }

    /// The section that goes with `schema`, which an agent has asked for with `search`.
    ///
    /// Where not all fit: those that are named, then the relevant, then rules, then those about these tables.
    pub fn briefing(
        &self,
        place: Option<&Place>,
        search: &str,
        schema: &str,
    ) -> Result<Option<String>, Problem> {
        let vocabulary = self.vocabulary(place)?;
        let terms = vocabulary.terms();
        let asked = place.and_then(|place| lock(&self.asked).get(&place.id).cloned());
        let question = format!("{search}\n{}", asked.unwrap_or_default());
        let mut order = relevant(terms, &question);
        order.extend((0..terms.len()).filter(|index| terms[*index].record.kind == TermKind::Rule));
        order.extend(relevance::rank(schema, terms.iter().map(searchable)));
        let lines = within_budget(terms, order.into_iter().chain(0..terms.len()));
        let more = match terms.len() - lines.len() {
            0 => String::new(),
            count => format!("\n{count} more are left out. Find them with look_up_terms."),
        };
        Ok((!lines.is_empty()).then(|| format!("{HEADING}\n{}{more}", lines.join("\n"))))
    }

    /// The answer of `look_up_terms`.
    pub(super) fn look_up(&self, place: Option<&Place>, query: &str) -> Result<String, Problem> {
        let vocabulary = self.vocabulary(place)?;
        let terms = vocabulary.terms();
        let found = match query.trim() {
            "" => (0..terms.len()).collect(),
            query => relevant(terms, query),
        };
        let lines = within_budget(terms, found);
        Ok(match (lines.len(), terms.len()) {
            (0, all) => format!("None of the {all} definitions matches."),
            (shown, all) => format!("{HEADING}\n{}\n({shown} of {all})", lines.join("\n")),
        })
    }
}

/// An index may come twice.
fn relevant(terms: &[Term], question: &str) -> Vec<usize> {
    let mut order = mentioned(terms, question);
    order.extend(relevance::rank(question, terms.iter().map(searchable)));
    order
}

/// The terms whose name or synonym is in `text`, the longest name first.
fn mentioned(terms: &[Term], text: &str) -> Vec<usize> {
    let text = phrase(text);
    let longest = |term: &Term| {
        let names = [&term.record.term].into_iter().chain(&term.record.synonyms);
        let phrases = names.map(|name| phrase(name));
        phrases.filter(|it| !it.trim().is_empty() && text.contains(it)).map(|it| it.len()).max()
    };
    let found = terms.iter().enumerate().filter_map(|(index, it)| Some((longest(it)?, index)));
    let mut found: Vec<_> = found.collect();
    found.sort_by_key(|(length, _)| std::cmp::Reverse(*length));
    found.into_iter().map(|(_, index)| index).collect()
}

/// Its words in the singular, each between spaces.
fn phrase(text: &str) -> String {
    let singular =
        |word: &String| match word.strip_suffix("ies").or_else(|| word.strip_suffix("ie")) {
            Some(stem) => format!("{stem}y "),
            None if word.len() == 4 && word.ends_with("es") => format!("{} ", &word[..3]),
            None if word.len() > 3 => format!("{} ", word.trim_end_matches(['s', 'e'])),
            None => format!("{word} "),
        };
    format!(" {}", search::words(text).iter().map(singular).collect::<String>())
}

fn searchable(Term { record, .. }: &Term) -> String {
    let sql = record.sql.as_deref().unwrap_or_default();
    format!("{} {} {} {sql}", record.term, record.synonyms.join(" "), record.definition)
}

/// The first goes in whatever its size.
fn within_budget(terms: &[Term], order: impl IntoIterator<Item = usize>) -> Vec<String> {
    let (mut lines, mut bytes, mut seen) = (Vec::new(), 0, vec![false; terms.len()]);
    for index in order.into_iter().filter(|index| !std::mem::replace(&mut seen[*index], true)) {
        let line = line(&terms[index]);
        if lines.is_empty() || bytes + line.len() <= BUDGET_BYTES {
            bytes += line.len();
            lines.push(line);
        }
    }
    lines
}

/// Further lines are indented, so that one definition cannot pass for two.
fn line(Term { scope, record }: &Term) -> String {
    let also = match record.synonyms.as_slice() {
        [] => String::new(),
        synonyms => format!("; also: {}", synonyms.join(", ")),
    };
    let sql = record.sql.as_ref().map(|sql| format!("\nSQL: {sql}")).unwrap_or_default();
    let (term, kind, definition) = (&record.term, record.kind.name(), &record.definition);
    format!("- {term} ({kind}, {scope}{also}): {definition}{sql}").replace('\n', "\n  ")
}
