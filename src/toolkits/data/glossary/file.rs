//! Export to YAML, and import from it.

use std::collections::HashSet;
use std::path::Path;

use super::Glossary;
use super::term::{Scope, Term};
use crate::api::{AttachmentSource, Code, GlossaryReply as Reply, Problem};
use crate::store::{Write, term_key};
use crate::threads::blocking;
use crate::{config, documents, files, paths};

impl Glossary {
    pub(super) async fn export(
        &self,
        scope: Option<&str>,
        file: Option<String>,
    ) -> Result<Reply, Problem> {
        let only = scope.map(|it| Scope::parse(it, &self.services)).transpose()?;
        let mut terms = self.all()?;
        terms.retain(|term| only.as_ref().is_none_or(|it| it.order() == term.scope.order()));
        terms.sort_by_cached_key(identity);
        blocking(move || {
            let text = config::glossary::write(&Vec::from_iter(terms.iter().map(Term::meaning)))?;
            let count = terms.len();
            let Some(file) = file else { return Ok(Reply::Exported { count, text: Some(text) }) };
            let path = paths::expand_home(Path::new(&file));
            // A link into a repository stays a link.
            let saved = files::replace(&path.canonicalize().unwrap_or(path), &text);
            saved.map_err(|it| Problem::new(Code::ExportFailed).with("file", &file).because(it))?;
            Ok(Reply::Exported { count, text: None })
        })
        .await
    }

    /// Adds and replaces. What the file lacks stays.
    pub(super) async fn import(&self, source: AttachmentSource) -> Result<Reply, Problem> {
        let services = self.services.clone();
        let terms = blocking(move || {
            let ((name, bytes), mut seen) = (documents::load(source)?, HashSet::new());
            config::glossary::read(&bytes, &name, |meaning| {
                let term = Term::new(Scope::parse(&meaning.scope, &services)?, meaning)?;
                let is_first = seen.insert(identity(&term));
                if is_first { Ok(term) } else { Err(term.problem(Code::TermTwice)) }
            })
        });
        let (terms, mut write) = (terms.await?, Write::default());
        let (mut added, mut changed) = (0, 0);
        for term in &terms {
            match self.stored(&term.scope, &term.record.term)? {
                Some(old) if old.record == term.record => continue,
                Some(_) => changed += 1,
                None => added += 1,
            }
            write.term(term.scope.channel(), &term.record);
        }
        self.require_room(added)?;
        self.save(write).await?;
        let warnings = self.unused_teams(terms.iter().map(|term| &term.scope));
        Ok(Reply::Imported { added, changed, unchanged: terms.len() - added - changed, warnings })
    }
}

fn identity(term: &Term) -> ((u8, String), String) {
    (term.scope.order(), term_key(&term.record.term))
}
