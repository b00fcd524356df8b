//! One query's way through the layers, and its entry in the audit log.

use std::time::Instant;

use jiff::Timestamp;

use super::engines::{self, Fetched, Job};
use super::glossary::Expanded;
use super::guard::{self, Rules};
use super::{Kit, warning};
use crate::api::{
    AuditEntry, MAX_NAME_CHARS, MessageId, PERSON, Problem, QueryOutcome, QueryResult, SourceReply,
};
use crate::config::Source;
use crate::store::Write;
use crate::threads::blocking;
use crate::toolkits::Caller;

/// The most that one result holds.
const MAX_RESULT_BYTES: usize = 8 << 20;
const MAX_AUDIT_PAGE: usize = 200;

impl Kit {
    /// Runs `sql` for `caller`, or else for the person. A refusal or failure is part of the result.
    ///
    /// It fails only if the audit log cannot be written, and then no query runs unrecorded.
    pub async fn query(
        &self,
        caller: Option<&Caller>,
        source: &str,
        sql: &str,
    ) -> Result<QueryResult, Problem> {
        self.query_citing(caller, source, sql, &[]).await
    }

    /// The same, for a caller that says which of the glossary's `terms` it follows.
    pub(super) async fn query_citing(
        &self,
        caller: Option<&Caller>,
        source: &str,
        sql: &str,
        terms: &[String],
    ) -> Result<QueryResult, Problem> {
        let (store, started, mut found) =
            (&self.services.store, Instant::now(), self.source(caller, source));
        let sql = sql.trim_start_matches('\u{feff}');
        let name = found
            .as_ref()
            .map_or_else(|_| source.chars().take(MAX_NAME_CHARS).collect(), |it| it.0.clone());
        let expanded = found.clone().and_then(|(name, source)| {
            let (place, address) =
                (caller.and_then(|it| it.place.as_ref()), self.address(&name, &source)?);
            self.glossary.expand(place, sql, terms, address.engine())
        });
        let Expanded { sql, used } = expanded.unwrap_or_else(|problem| {
            found = Err(problem);
            Expanded { sql: sql.into(), used: Vec::new() }
        });
        let sql = sql.as_str();
        let shown = match sql.floor_char_boundary(guard::MAX_SQL_BYTES) {
            end if end < sql.len() => format!("{}…", &sql[..sql.floor_char_boundary(4 << 10)]),
            _ => sql.into(),
        };
        let mut entry = AuditEntry {
            at: Timestamp::now(),
            source: name.clone(),
            sql: store.masked(&shown).into(),
            by: caller.map_or(PERSON, |it| it.agent.as_str()).into(),
            channel: caller.and_then(|it| Some(it.place.as_ref()?.name.clone())),
            outcome: QueryOutcome::Unfinished,
            rows: 0,
            truncated: false,
            milliseconds: 0,
            problem: None,
        };
        // This is what remains if the caller gives up.
        let id = store.next_id();
        store.commit(noting(id, &entry)).await?;

        let fetched = async { self.run(&name, &found?.1, sql).await }.await;
        let milliseconds = started.elapsed().as_millis().try_into().unwrap_or(u32::MAX);
        let mut result = QueryResult {
            source: name,
            sql: shown,
            milliseconds,
            definitions: used,
            ..Default::default()
        };
        match fetched {
            Ok(Fetched { table, is_administrator }) => {
                (entry.rows, entry.truncated) = (table.rows.len(), table.cut.is_some());
                (result.warning, result.table) = (warning(&result.source, is_administrator), table);
                entry.outcome = QueryOutcome::Done;
            }
            Err(problem) => {
                result.refused = problem.refuses_a_query();
                result.problem = Some(self.services.masked(problem));
                entry.outcome =
                    if result.refused { QueryOutcome::Refused } else { QueryOutcome::Failed };
            }
        }
        let entry = AuditEntry { milliseconds, problem: result.problem.clone(), ..entry };
        store.commit(noting(id, &entry)).await.map(|()| result)
    }

    async fn run(&self, name: &str, source: &Source, sql: &str) -> Result<Fetched, Problem> {
        let (limits, engine) =
            (self.services.config().limits.clone(), self.address(name, source)?.engine());
        let (sql, functions, timeout) =
            (sql.to_owned(), source.functions.clone(), limits.query_timeout);
        let job = blocking(move || {
            let names = guard::check(&sql, Rules { engine, functions: &functions, timeout })?;
            Ok(Job { sql, names, timeout, max_rows: limits.max_rows, max_bytes: MAX_RESULT_BYTES })
        });
        let job = job.await?;
        let target = self.target(name, source, None).await?;
        let _turn = self.running.acquire().await;
        engines::run(&target, job).await
    }

    /// The latest `limit` entries of the audit log that are older than `before`.
    pub async fn audit(
        &self,
        before: Option<MessageId>,
        limit: usize,
    ) -> Result<SourceReply, Problem> {
        let (store, limit) = (self.services.store.clone(), limit.clamp(1, MAX_AUDIT_PAGE));
        let mut found = blocking(move || store.audit(before, limit + 1)).await?;
        let has_more = found.len() > limit;
        found.truncate(limit);
        let next = found.last().filter(|_| has_more).map(|(id, _)| *id);
        Ok(SourceReply::Audit {
            entries: found.into_iter().map(|(_, entry)| entry).collect(),
            next,
        })
    }
}

fn noting(id: MessageId, entry: &AuditEntry) -> Write {
    let mut write = Write::default();
    write.audit(id, entry);
    write
}
