//! Definitions that wait for the person: how they come, how they show as questions, and how they are settled.

use super::Glossary;
use super::lenient::Suggestion;
use super::reading::{Reading, Yield};
use super::term::{Scope, Term, tidy};
use crate::api::{
    Answer, Asks, Code, Definition, MessageId, Problem, Question, TermProposal, ToolCall,
};
use crate::store::{ProposalRecord, TermRecord, Write, term_key};

/// Every client is sent each one that waits.
const MAX_WAITING: usize = 500;
const MAX_PASSAGE_BYTES: usize = 1500;

/// Who proposes, and where.
pub(super) struct Origin<'a> {
    pub scope: Scope,
    pub agent: &'a str,
    pub turn: MessageId,
    pub reading: Option<&'a Reading>,
}

struct Waiting {
    scope: Scope,
    record: ProposalRecord,
}

impl Glossary {
    /// Shows the stored proposals as questions. Call it when something else has changed them or their channels.
    pub fn announce(&self) {
        let questions = self
            .waiting()
            .and_then(|all| all.iter().map(|it| self.question(it)).collect::<Result<Vec<_>, _>>());
        match questions {
            Ok(questions) => self.services.broker.show_lasting(questions),
            Err(problem) => tracing::error!("{problem}"),
        }
    }

    /// Takes the answer to a proposal's question.
    pub async fn settle(&self, id: String, answer: Answer) -> Result<(), Problem> {
        match answer {
            Answer::Allow => self.accept(&[id], |meaning| meaning).await,
            Answer::Deny => self.reject(&[id]).await,
            _ => Err(Problem::new(Code::AnswerInvalid).with("reason", "it takes only yes or no.")),
        }
    }

    pub(super) fn proposals(&self) -> Result<Vec<TermProposal>, Problem> {
        self.waiting()?.iter().map(|it| self.proposal(it)).collect()
    }

    /// What becomes of `suggestions`, and the write that makes it so. A bad one does not spoil the others.
    pub(super) fn weigh(
        &self,
        origin: &Origin,
        suggestions: Vec<Suggestion>,
    ) -> Result<(Yield, Write), Problem> {
        let (mut waiting, mut outcome, mut write) =
            (self.waiting()?, Yield::default(), Write::default());
        for Suggestion { meaning, passage } in suggestions {
            let term = match Term::new(origin.scope.clone(), meaning) {
                Ok(term) => term.record,
                Err(problem) => {
                    outcome.refuse(problem);
                    continue;
                }
            };
            if self.stored(&origin.scope, &term.term)?.is_some_and(|it| agree(&it.record, &term)) {
                outcome.known += 1;
                continue;
            }
            let mut record = self.record(origin, term, passage);
            let is_twin =
                |it: &Waiting| it.scope == origin.scope && agree(&it.record.term, &record.term);
            match waiting.iter().position(is_twin).map(|index| waiting.swap_remove(index).record) {
                // An id stands for exactly what the person may have read under it.
                Some(twin) if twin.found == Some(true) => {
                    record = ProposalRecord { turn: record.turn, ..twin };
                }
                Some(twin) => (record.id, record.order) = (twin.id, twin.order),
                None if waiting.len() >= MAX_WAITING => {
                    outcome.full =
                        Some(Problem::new(Code::ProposalLimit).with("limit", MAX_WAITING));
                    break;
                }
                None => {}
            }
            write.proposal(origin.scope.channel(), &record);
            outcome.unfound.extend((record.found == Some(false)).then(|| record.term.term.clone()));
            outcome.proposed.insert(record.id.clone());
            waiting.push(Waiting { scope: origin.scope.clone(), record });
        }
        Ok((outcome, write))
    }

    /// All of `ids` or none, each as `edit` makes it.
    pub(super) async fn accept(
        &self,
        ids: &[String],
        edit: impl Fn(Definition) -> Definition,
    ) -> Result<(), Problem> {
        let (mut write, mut added, mut questions) = (Write::default(), 0, Vec::new());
        for mut waiting in self.named(ids)? {
            let term = self.checked(edit(self.proposal(&waiting)?.meaning))?;
            added += usize::from(self.stored(&term.scope, &term.record.term)?.is_none());
            write.remove_proposal(waiting.scope.channel(), &waiting.record.id);
            write.term(term.scope.channel(), &term.record);
            // The log tells what was accepted, which may not be what was proposed.
            (waiting.scope, waiting.record.term) = (term.scope, term.record);
            questions.push(self.question(&waiting)?);
        }
        self.require_room(added)?;
        self.decide(write, questions, &Answer::Allow).await
    }

    pub(super) async fn reject(&self, ids: &[String]) -> Result<(), Problem> {
        let (mut write, mut questions) = (Write::default(), Vec::new());
        for waiting in self.named(ids)? {
            write.remove_proposal(waiting.scope.channel(), &waiting.record.id);
            questions.push(self.question(&waiting)?);
        }
        self.decide(write, questions, &Answer::Deny).await
    }

    async fn decide(
        &self,
        write: Write,
        asked: Vec<Question>,
        answer: &Answer,
    ) -> Result<(), Problem> {
        self.save(write).await?;
        asked.into_iter().for_each(|it| self.services.broker.log_lasting(it, answer.clone()));
        self.services.store.commit(Write::default()).await
    }

    fn record(&self, origin: &Origin, term: TermRecord, passage: Option<String>) -> ProposalRecord {
        let passage = passage.map(|it| tidy(&it[..it.floor_char_boundary(MAX_PASSAGE_BYTES)]));
        let order = self.services.store.next_id();
        let random = ulid::Ulid::generate().random() >> 44;
        ProposalRecord {
            id: format!("{}{random:09x}", TermProposal::ID_PREFIX),
            order,
            term,
            agent: origin.agent.into(),
            turn: origin.turn,
            document: origin.reading.map(|it| it.document.clone()),
            found: origin.reading.map(|it| passage.as_ref().is_some_and(|words| it.holds(words))),
            passage,
        }
    }

    /// The oldest first.
    fn waiting(&self) -> Result<Vec<Waiting>, Problem> {
        let mut all = Vec::new();
        for scope in self.channels()?.into_iter().chain([Scope::Global]) {
            let records = self.services.store.proposals(scope.channel())?;
            all.extend(records.into_iter().map(|record| Waiting { scope: scope.clone(), record }));
        }
        all.sort_by_key(|it| it.record.order);
        Ok(all)
    }

    fn named(&self, ids: &[String]) -> Result<Vec<Waiting>, Problem> {
        let mut found = self.waiting()?;
        found.retain(|it| ids.contains(&it.record.id));
        let are_all_found = ids.iter().all(|id| found.iter().any(|it| it.record.id == *id));
        if are_all_found { Ok(found) } else { Err(Code::QuestionGone.into()) }
    }

    fn proposal(&self, Waiting { scope, record }: &Waiting) -> Result<TermProposal, Problem> {
        let ProposalRecord { id, term, agent, passage, document, found, .. } = record.clone();
        let replaces = self.stored(scope, &term.term)?.map(|old| old.record.definition);
        let meaning = Term { scope: scope.clone(), record: term }.meaning();
        Ok(TermProposal { id, meaning, agent, passage, document, found, replaces })
    }

    fn question(&self, waiting: &Waiting) -> Result<Question, Problem> {
        let proposal = self.proposal(waiting)?;
        let Definition { term, kind, scope, .. } = &proposal.meaning;
        let title = format!("Define “{term}” ({}, {scope})", kind.name());
        let call = ToolCall {
            title: title.clone(),
            detail: Some(proposal.evidence()),
            ..Default::default()
        };
        let channel = match &waiting.scope {
            Scope::Channel { name, .. } => Some(name.clone()),
            _ => self.services.hub.read(|state| state.default_channel.clone()),
        };
        Ok(Question {
            channel: channel.unwrap_or_default(),
            turn: waiting.record.turn,
            title,
            folder: String::new(),
            asks: Asks::Permission { call, always: None },
            term: Some(term.clone()),
            id: proposal.id,
            agent: proposal.agent,
        })
    }
}

/// Whether they differ at most in how the term is spelt.
fn agree(a: &TermRecord, b: &TermRecord) -> bool {
    (&a.definition, &a.sql, &a.synonyms, a.kind) == (&b.definition, &b.sql, &b.synonyms, b.kind)
        && term_key(&a.term) == term_key(&b.term)
}
