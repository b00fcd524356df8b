//! Ties what an agent proposes to the document that it is reading, and checks its quotations.

use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;

use super::Glossary;
use super::lenient::{self, Suggestion};
use super::proposals::Origin;
use super::term::Scope;
use crate::api::{MessageId, Problem};
use crate::threads::lock;
use crate::toolkits::{Caller, Place};

/// More reasons than this tell nobody anything new.
const MAX_REFUSALS: usize = 10;

/// One turn's piece of a document.
pub struct Reading {
    pub(super) document: String,
    turn: MessageId,
    agent: String,
    scope: Scope,
    letters: String,
}

/// What came of some suggestions.
#[derive(Default, Clone)]
pub struct Yield {
    /// The ids of the proposals.
    pub proposed: IndexSet<String>,
    /// How many the glossary has already.
    pub known: usize,
    /// Why some were left out.
    pub refused: Vec<Problem>,
    /// Set if there was no room for them all.
    pub full: Option<Problem>,
    /// The agent gave a list, if only an empty one.
    pub is_answered: bool,
    /// The terms whose passage is not in the document.
    pub(super) unfound: Vec<String>,
}

impl Reading {
    /// `agent` is given `text` of `document` in `turn`, and proposes for `place` or else globally.
    pub fn new(
        document: &str,
        text: &str,
        agent: &str,
        turn: MessageId,
        place: Option<&Place>,
    ) -> Self {
        let scope = place.map_or(Scope::Global, Scope::of);
        Self { document: document.into(), turn, agent: agent.into(), scope, letters: letters(text) }
    }

    /// Whether the letters and digits of `passage` are there, in order. An ellipsis may stand for any others.
    pub(super) fn holds(&self, passage: &str) -> bool {
        let passage = passage.replace("...", "…");
        let stretches: Vec<_> =
            passage.split('…').map(letters).filter(|it| !it.is_empty()).collect();
        let rest = stretches.iter().try_fold(self.letters.as_str(), |rest, stretch| {
            rest.split_once(stretch.as_str()).map(|(_, after)| after)
        });
        !stretches.is_empty() && rest.is_some()
    }
}

impl Yield {
    pub(super) fn refuse(&mut self, problem: Problem) {
        if self.refused.len() < MAX_REFUSALS && !self.refused.contains(&problem) {
            self.refused.push(problem);
        }
    }

    fn add(&mut self, more: Self) {
        self.proposed.extend(more.proposed);
        self.known += more.known;
        self.full = self.full.take().or(more.full);
        self.is_answered = true;
        more.refused.into_iter().for_each(|problem| self.refuse(problem));
    }
}

impl Glossary {
    /// From now on, proposals of that turn are from its document. One is read at a time.
    pub fn begin_reading(&self, reading: Reading) {
        *lock(&self.reading) = Some((reading, Yield::default()));
    }

    /// Gives all that the turn has proposed, with the tool or as JSON in its `reply`.
    pub async fn end_reading(&self, reply: &str) -> Result<Yield, Problem> {
        let Some((reading, mut so_far)) = lock(&self.reading).take() else {
            return Ok(Yield::default());
        };
        if let Some(suggestions) = lenient::in_reply(reply) {
            let (outcome, write) = self.weigh(&origin(&reading), suggestions)?;
            so_far.add(outcome);
            self.save(write).await?;
        }
        Ok(so_far)
    }

    /// Takes a tool's suggestions. Where they are for comes from the caller alone.
    pub(super) async fn propose(
        &self,
        caller: &Caller,
        turn: MessageId,
        suggestions: Vec<Suggestion>,
    ) -> Result<Yield, Problem> {
        let (outcome, write) = match lock(&self.reading).as_mut().filter(|it| it.0.turn == turn) {
            Some((reading, so_far)) => {
                let (outcome, write) = self.weigh(&origin(reading), suggestions)?;
                so_far.add(outcome.clone());
                (outcome, write)
            }
            None => {
                let scope = caller.place.as_ref().map_or(Scope::Global, Scope::of);
                self.weigh(
                    &Origin { scope, agent: &caller.agent, turn, reading: None },
                    suggestions,
                )?
            }
        };
        self.save(write).await.map(|()| outcome)
    }
}

fn origin(reading: &Reading) -> Origin<'_> {
    let Reading { scope, agent, turn, .. } = reading;
    Origin { scope: scope.clone(), agent, turn: *turn, reading: Some(reading) }
}

/// A PDF breaks lines and words where it likes, and a model drops Markdown's stars and straightens quotes.
fn letters(text: &str) -> String {
    text.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
