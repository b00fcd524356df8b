//! Parses a query in its dialect. That finds a write wherever it is nested, and tells `orders o(a, b)` from a call.

use std::ops::{ControlFlow, Range};

use sqlparser::ast::{Query, Statement, TableFactor, Visit, Visitor};
use sqlparser::dialect::{Dialect, MySqlDialect, PostgreSqlDialect, SQLiteDialect};
use sqlparser::parser::Parser;

use super::not_a_read;
use super::tokens::{Kind, Token};
use crate::api::{Engine, Problem};

/// The parser backtracks, and a chain of operators makes a tree as deep as it is long. These bound its time and stack.
const MAX_TOKENS: usize = 2000;
const MAX_RECURSION: usize = 20;

#[derive(Default)]
struct Findings {
    is_inside: bool,
    /// The lines of the aliases that name columns.
    aliases: Vec<u64>,
}

/// The indexes of the aliases that a list of columns follows. There are none if the parser lacks the syntax.
pub(super) fn check(
    sql: &str,
    tokens: &[Token],
    query: Range<usize>,
    engine: Engine,
) -> Result<Vec<usize>, Problem> {
    if query.len() > MAX_TOKENS {
        return Ok(Vec::new());
    }
    let dialect: &dyn Dialect = match engine {
        Engine::Sqlite => &SQLiteDialect {},
        Engine::Postgres => &PostgreSqlDialect {},
        Engine::Mysql => &MySqlDialect {},
    };
    let (text, lines) = plain_text(sql, tokens, query);
    let parser = Parser::new(dialect).with_recursion_limit(MAX_RECURSION).try_with_sql(&text);
    let Ok(statements) = parser.and_then(|mut it| it.parse_statements()) else {
        return Ok(Vec::new());
    };
    let mut findings = Findings::default();
    if let ControlFlow::Break(problem) = statements.visit(&mut findings) {
        return Err(problem);
    }
    let token_on = |line: &u64| lines.get((*line as usize).checked_sub(2)?).copied();
    Ok(findings.aliases.iter().filter_map(token_on).collect())
}

/// The query with nothing left that the parser could split differently: no comments, empty strings, plain names.
///
/// From the second on, each line begins with a name, and the list has the index of that name's token.
fn plain_text(sql: &str, tokens: &[Token], query: Range<usize>) -> (String, Vec<usize>) {
    let (mut text, mut lines, mut end) = (String::new(), Vec::new(), 0);
    for (index, token) in query.clone().zip(&tokens[query]) {
        let written = &sql[token.span.clone()];
        if token.is_name() {
            text.push('\n');
            lines.push(index);
        } else if token.span.start > end {
            text.push(' ');
        }
        text.push_str(match token.kind {
            Kind::Value if written.starts_with(|c: char| c.is_ascii_digit()) => " 1 ",
            Kind::Value => " '' ",
            Kind::Name if written.starts_with(['"', '`', '[']) => "quoted",
            // Two of these would begin a comment.
            Kind::Symbol(b'-') if text.ends_with('-') => " -",
            _ => written,
        });
        end = token.span.end;
    }
    (text, lines)
}

impl Visitor for Findings {
    type Break = Problem;

    fn pre_visit_statement(&mut self, statement: &Statement) -> ControlFlow<Problem> {
        if !std::mem::replace(&mut self.is_inside, true) {
            return ControlFlow::Continue(());
        }
        let text = statement.to_string();
        ControlFlow::Break(not_a_read(text.split(' ').next().unwrap_or_default()))
    }

    fn pre_visit_query(&mut self, query: &Query) -> ControlFlow<Problem> {
        match query.locks.first() {
            Some(lock) => ControlFlow::Break(not_a_read(&lock.to_string())),
            None => ControlFlow::Continue(()),
        }
    }

    fn pre_visit_table_factor(&mut self, factor: &TableFactor) -> ControlFlow<Problem> {
        if let TableFactor::Table { alias: Some(alias), .. } = factor {
            self.aliases.push(alias.name.span.start.line);
        }
        ControlFlow::Continue(())
    }
}
