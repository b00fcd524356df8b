//! Wants exactly one statement, of a kind that reads, with nothing in it that stores or locks.

use std::collections::HashSet;
use std::ops::Range;

use super::tokens::{Kind, Token};
use super::{not_a_read, pragma_reads, unreadable};
use crate::api::Engine::{self, Mysql, Postgres, Sqlite};
use crate::api::{Code, Problem};

pub(super) const QUERY_WORDS: [&str; 4] = ["select", "values", "table", "with"];
const WRITE_WORDS: [&str; 5] = ["insert", "update", "delete", "merge", "replace"];
const EXPLAIN_OPTIONS: [&str; 7] =
    ["analyze", "analyse", "verbose", "extended", "partitions", "query", "plan"];
/// Clauses that store, lock or advance something, wherever they stand.
const CLAUSES: [&[&str]; 8] = [
    &["into"],
    &["for", "update"],
    &["for", "share"],
    &["for", "no", "key", "update"],
    &["for", "key", "share"],
    &["lock", "in", "share", "mode"],
    &["next", "value", "for"],
    &["procedure", "analyse"],
];

#[derive(Default)]
pub(super) struct Shape {
    /// The tokens of the query, unless the statement is one such as `SHOW`.
    pub query: Option<Range<usize>>,
    /// The names that a parenthesis follows, and that are no calls all the same.
    pub declared: HashSet<usize>,
}

struct Walk<'a> {
    tokens: &'a [Token],
    engine: Engine,
    shape: Shape,
}

pub(super) fn check(tokens: &[Token], engine: Engine) -> Result<Shape, Problem> {
    let is_code = |token: &Token| !token.is_symbol(b';');
    let start = tokens.iter().position(is_code).ok_or(Code::SqlEmpty)?;
    let end = tokens.iter().rposition(is_code).unwrap_or(start) + 1;
    if !tokens[start..end].iter().all(is_code) {
        return Err(Code::SqlSeveral.into());
    }
    let mut walk = Walk { tokens: &tokens[..end], engine, shape: Shape::default() };
    walk.statement(start)?;
    walk.clauses()?;
    Ok(walk.shape)
}

impl Walk<'_> {
    fn has(&self, at: usize, test: impl Fn(&Token) -> bool) -> bool {
        self.tokens.get(at).is_some_and(test)
    }

    /// The index after the token at `at`, and after all that it encloses.
    fn after(&self, at: usize) -> usize {
        match self.tokens.get(at).map(|token| token.kind) {
            Some(Kind::Open(close)) => close + 1,
            _ => at + 1,
        }
    }

    fn statement(&mut self, at: usize) -> Result<(), Problem> {
        let first = &self.tokens[at];
        match (self.engine, if first.kind == Kind::Word { first.text.as_str() } else { "" }) {
            (Postgres | Mysql, "show") => Ok(()),
            (Sqlite, "pragma") => self.pragma(at + 1),
            (Mysql, "explain" | "describe" | "desc") if self.describes_a_table(at + 1) => Ok(()),
            (_, "explain") | (Mysql, "describe" | "desc") => {
                self.whole_query(self.explained(at + 1))
            }
            // MariaDB's EXPLAIN ANALYZE. `ANALYZE TABLE` writes statistics.
            (Mysql, "analyze") if !self.has(self.explained(at + 1), |it| it.is("table")) => {
                self.whole_query(self.explained(at + 1))
            }
            _ => self.whole_query(at),
        }
    }

    /// `DESCRIBE [schema.]table [column]`.
    fn describes_a_table(&self, at: usize) -> bool {
        let rest = &self.tokens[at..];
        let rest = if self.has(at + 1, |it| it.is_symbol(b'.')) { &rest[2..] } else { rest };
        let is_table = |it: &Token| {
            it.is_name()
                && !it.is_any(&QUERY_WORDS)
                && !it.is_any(&WRITE_WORDS)
                && !it.is("analyze")
        };
        rest.len() <= 2 && rest.first().is_some_and(is_table)
    }

    /// Where the statement begins whose options begin at `at`.
    fn explained(&self, mut at: usize) -> usize {
        while let Some(token) = self.tokens.get(at) {
            let opens_a_query = self.has(at + 1, |it| it.opens() || it.is_any(&QUERY_WORDS));
            at = match token {
                _ if token.is_any(&EXPLAIN_OPTIONS) => at + 1,
                _ if token.is("format") && self.has(at + 1, |it| it.is_symbol(b'=')) => at + 3,
                _ if token.opens() && self.engine == Postgres && !opens_a_query => self.after(at),
                _ => break,
            };
        }
        at
    }

    /// `[schema.]name`, then `(value)` or `= value` or nothing.
    fn pragma(&mut self, at: usize) -> Result<(), Problem> {
        let at = if self.has(at + 1, |it| it.is_symbol(b'.')) { at + 2 } else { at };
        let name = self.tokens.get(at).map_or("", |it| &it.text);
        if !pragma_reads(name, at + 1 < self.tokens.len()) {
            return Err(not_a_read(&format!("PRAGMA {name}")));
        }
        self.shape.declared.insert(at);
        Ok(())
    }

    fn whole_query(&mut self, at: usize) -> Result<(), Problem> {
        self.shape.query = Some(at..self.tokens.len());
        self.query(at)
    }

    /// The query that begins at `at`. `clauses` comes back for each `WITH` that opens a parenthesis.
    fn query(&mut self, mut at: usize) -> Result<(), Problem> {
        if self.has(at, |it| it.is("with")) {
            at = self.after_definitions(at + 1)?;
        }
        self.require_query(at)
    }

    fn require_query(&self, at: usize) -> Result<(), Problem> {
        match self.tokens.iter().skip(at).find(|token| !token.opens()) {
            Some(token) if token.is_any(&QUERY_WORDS) => Ok(()),
            Some(token) if token.is_name() => Err(not_a_read(&token.text.to_uppercase())),
            _ => Err(unreadable("A query begins with SELECT, WITH, VALUES or TABLE.")),
        }
    }

    /// Checks the definitions of a `WITH`, and gives the index of the statement that uses them.
    fn after_definitions(&mut self, mut at: usize) -> Result<usize, Problem> {
        if self.has(at, |it| it.is("recursive")) && self.body_of(at).is_none() {
            at += 1;
        }
        loop {
            let body = self.body_of(at);
            let body = body.ok_or_else(|| unreadable("WITH wants a name, AS, and a query."))?;
            self.shape.declared.insert(at);
            self.require_query(body)?;
            at = self.after(body);
            let continues =
                |at| self.has(at, |it| it.is_symbol(b',')) && self.body_of(at + 1).is_some();
            if self.has(at, |it| it.is_any(&["search", "cycle"])) {
                let begins =
                    |it: &Token| it.opens() || it.is_any(&QUERY_WORDS) || it.is_any(&WRITE_WORDS);
                while self.has(at, |it| !begins(it)) && !continues(at) {
                    at += 1;
                }
            }
            if !continues(at) {
                return Ok(at);
            }
            at += 1;
        }
    }

    /// The opening parenthesis of the query in `name [(columns)] AS [[NOT] MATERIALIZED] (query)`.
    fn body_of(&self, name: usize) -> Option<usize> {
        let link = if self.has(name + 1, Token::opens) { self.after(name + 1) } else { name + 1 };
        let is_option =
            |at: &usize| self.has(*at, |it| it.text == "not" || it.text == "materialized");
        let body = (link + 1..link + 4).find(|at| !is_option(at))?;
        (self.has(link, |it| it.is("as")) && self.has(body, Token::opens)).then_some(body)
    }

    fn clauses(&mut self) -> Result<(), Problem> {
        let tokens = self.tokens;
        // For each open parenthesis, whether its FOR gives a length, as in `substring(a FROM 1 FOR share)`.
        let mut counts_letters = vec![false];
        for (at, token) in tokens.iter().enumerate() {
            match token.kind {
                Kind::Open(_) => {
                    let is_slice = at > 0 && tokens[at - 1].is_any(&["substring", "overlay"]);
                    counts_letters
                        .push(is_slice && !self.has(at + 1, |it| it.is_any(&QUERY_WORDS)));
                    if self.has(at + 1, |it| it.is("with")) {
                        self.query(at + 1)?;
                    }
                }
                Kind::Close(_) => drop(counts_letters.pop()),
                Kind::Word if token.is("for") && counts_letters.last() == Some(&true) => {}
                Kind::Word => {
                    let stands_here = |clause: &&&[&str]| {
                        (at..).zip(clause.iter()).all(|(at, word)| self.has(at, |it| it.is(word)))
                    };
                    if let Some(clause) = CLAUSES.iter().find(stands_here) {
                        return Err(not_a_read(&clause.join(" ").to_uppercase()));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}
