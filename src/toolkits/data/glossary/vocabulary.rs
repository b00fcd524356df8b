//! Which definition each name has in one channel.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::term::Term;
use crate::api::{Code, Problem};
use crate::store::term_key;

/// The definitions in force. Each lists just the synonyms that lead to it.
#[derive(Default)]
pub(super) struct Vocabulary {
    terms: Vec<Term>,
    /// A name has several meanings only as a synonym of several terms in one scope.
    names: HashMap<String, Vec<usize>>,
}

impl Vocabulary {
    /// A name belongs to the narrowest scope that uses it, and there to a term before a synonym.
    ///
    /// A definition that loses its term's name is shadowed, and its synonyms follow that name.
    pub(super) fn new(mut applicable: Vec<Term>) -> Self {
        applicable.sort_by_key(|term| Reverse(term.scope.narrowness()));
        let mut vocabulary = Self::default();
        for scope in applicable.chunk_by(|a, b| a.scope.narrowness() == b.scope.narrowness()) {
            let heirs: Vec<_> = scope.iter().map(|term| vocabulary.admit(term)).collect();
            let mut synonyms = HashMap::<String, Vec<usize>>::new();
            for (term, heirs) in scope.iter().zip(heirs) {
                for synonym in &term.record.synonyms {
                    vocabulary.lend(synonym, &heirs, &mut synonyms);
                }
            }
            vocabulary.names.extend(synonyms);
        }
        vocabulary
    }

    /// The narrowest first.
    pub(super) fn terms(&self) -> &[Term] {
        &self.terms
    }

    pub(super) fn winner(&self, name: &str) -> Option<&Term> {
        self.names.get(&term_key(name))?.first().map(|index| &self.terms[*index])
    }

    /// The one definition that `name` has.
    pub(super) fn resolve(&self, name: &str) -> Result<&Term, Problem> {
        let about = |code| Problem::new(code).with("term", name.trim());
        match self.names.get(&term_key(name)).map_or(&[][..], Vec::as_slice) {
            [] => Err(about(Code::TermUnknown)),
            [only] => Ok(&self.terms[*only]),
            several => Err(about(Code::TermAmbiguous)
                .with_list("terms", several.iter().map(|index| &self.terms[*index].record.term))),
        }
    }

    /// Gives what the term's name now leads to.
    fn admit(&mut self, term: &Term) -> Vec<usize> {
        let meanings = self.names.entry(term_key(&term.record.term)).or_insert_with(|| {
            let mut term = term.clone();
            term.record.synonyms.clear();
            self.terms.push(term);
            vec![self.terms.len() - 1]
        });
        meanings.clone()
    }

    fn lend(&mut self, synonym: &str, heirs: &[usize], lent: &mut HashMap<String, Vec<usize>>) {
        let key = term_key(synonym);
        if self.names.contains_key(&key) {
            return;
        }
        let holders = lent.entry(key).or_default();
        for heir in heirs {
            if !holders.contains(heir) {
                holders.push(*heir);
                self.terms[*heir].record.synonyms.push(synonym.into());
            }
        }
    }
}
