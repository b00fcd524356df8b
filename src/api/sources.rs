//! Databases: the requests about them, their answers, and the log of what was asked.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Code, MessageId, PastedKey, Problem};

/// A kind of database, and its dialect of SQL.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Engine {
    /// A file.
    Sqlite,
    /// PostgreSQL.
    Postgres,
    /// MySQL or MariaDB.
    Mysql,
}

/// One value. A number that a reader of JSON might round travels as its digits.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Cell {
    /// SQL's NULL.
    Null,
    /// True or false.
    Bool(bool),
    /// No further from zero than 2^53.
    Integer(#[cfg_attr(test, ts(type = "number"))] i64),
    /// Text, and every other type as its database writes it. Bytes are `\x` and hexadecimal digits.
    Text(String),
    /// A finite floating-point number.
    Float { float: String },
    /// A decimal, or an integer past 2^53.
    Decimal { decimal: String },
}

/// The rows that a query gave.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rows {
    /// Names may repeat.
    pub columns: Vec<String>,
    /// Each as long as `columns`.
    pub rows: Vec<Vec<Cell>>,
    /// Which limit left the rest out.
    pub cut: Option<Problem>,
}

/// A query and what came of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct QueryResult {
    /// The source's name.
    pub source: String,
    /// As it was sent, with the glossary's terms expanded.
    pub sql: String,
    /// The glossary's definitions that it used.
    pub definitions: Vec<super::Definition>,
    /// Empty if there is a `problem`.
    pub table: Rows,
    /// How long it took, connecting included.
    pub milliseconds: u32,
    /// Why it was refused, or failed.
    pub problem: Option<Problem>,
    /// Whether the `problem` is a guard's or a limit's.
    pub refused: bool,
    /// What the person should know about the source's account.
    pub warning: Option<Problem>,
}

/// How a query ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum QueryOutcome {
    /// It is still running, or its caller gave up.
    Unfinished,
    /// It gave rows, or none.
    Done,
    /// A guard or a limit stopped it.
    Refused,
    /// The database could not be reached, or reported an error.
    Failed,
}

/// One line of the audit log. It holds no rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AuditEntry {
    /// When the query was asked for.
    #[cfg_attr(test, ts(type = "string"))]
    pub at: Timestamp,
    /// The source's name.
    pub source: String,
    /// The statement, or the start of a very long one.
    pub sql: String,
    /// An agent's name, `mcp` for an outside client, or `you`.
    pub by: String,
    /// What its channel was called then.
    pub channel: Option<String>,
    /// How it ended.
    pub outcome: QueryOutcome,
    /// How many rows it gave.
    pub rows: usize,
    /// Whether a limit left more out.
    pub truncated: bool,
    /// How long it took.
    pub milliseconds: u32,
    /// Why it was refused, or failed.
    pub problem: Option<Problem>,
}

/// A source, as far as a channel's header needs it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SourceSummary {
    /// As the configuration spells it.
    pub name: String,
    /// The only channels that may ask it. `None` is all of them.
    pub channels: Option<Vec<String>>,
    /// The agents that have the data toolkit.
    pub agents: Vec<String>,
}

/// A source as its form shows it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SourceEntry {
    /// As the configuration spells it.
    pub name: String,
    /// `None` while its address lacks a variable.
    pub engine: Option<Engine>,
    /// As it is written, with any password masked.
    pub url: String,
    /// The only channels that may ask it. `None` is all of them.
    pub channels: Option<Vec<String>>,
    /// Allowed beside the harmless built-in ones.
    pub functions: Vec<String>,
    /// Goes back with a change, which fails if the file's entry has changed since.
    pub stamp: String,
}

/// What a source's form says.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SourceEdit {
    /// The source that is changed or added.
    pub name: String,
    /// `None` adds one.
    pub stamp: Option<String>,
    /// A password in it goes to the key store.
    pub url: String,
    /// `None` keeps the stored one.
    pub password: Option<PastedKey>,
    /// The only channels that may ask it. `None` is all of them.
    pub channels: Option<Vec<String>>,
    /// Allowed beside the harmless built-in ones.
    pub functions: Vec<String>,
    /// The agents that get the data toolkit with this change.
    pub agents: Vec<String>,
}

/// What the person asks about databases.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum SourceRequest {
    /// Answered with `sources`.
    List,
    /// Answered with `result`, also when it is refused or fails.
    Query { source: String, sql: String },
    /// One page of what an agent is told, or without a `page` every table in full. Answered with `schema`.
    Schema { source: String, search: String, page: Option<usize> },
    /// The latest `limit` entries older than `before`. Answered with `audit`.
    Audit { before: Option<MessageId>, limit: usize },
    /// Connects to a source. Answered with `tested`.
    Test { source: String },
    /// Connects as a form says, and saves nothing. Answered with `tested`.
    Try { edit: SourceEdit },
    /// Answered with `sources`.
    Save { edit: SourceEdit },
    /// Takes a source out of the file, and its password out of the key store. Answered with `sources`.
    Remove { name: String, stamp: String },
    /// Writes `table` to `file`, whole or not at all. Answered with `saved`.
    SaveCsv { table: Rows, file: String },
}

/// The answer to a [`SourceRequest`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum SourceReply {
    /// Those of the file, and the agents that have the data toolkit.
    Sources { sources: Vec<SourceEntry>, agents: Vec<String> },
    /// Of one query.
    Result { result: Box<QueryResult> },
    /// The file has been written.
    Saved,
    /// As text.
    Schema { text: String },
    /// The latest first. `next` is the `before` of the older ones, if there are any.
    Audit { entries: Vec<AuditEntry>, next: Option<MessageId> },
    /// The server's name and version, and how many tables and views the account sees.
    Tested { server: String, tables: usize, warning: Option<Problem> },
}

impl Problem {
    /// Whether it is a guard or a limit that kept a query from an answer, and no failure.
    pub fn refuses_a_query(&self) -> bool {
        matches!(
            self.code,
            Code::SqlCommentRuns
                | Code::TermCycle
                | Code::TermExpansion
                | Code::SqlEmpty
                | Code::SqlFunction
                | Code::SqlHint
                | Code::SqlNotARead
                | Code::SqlReadOnly
                | Code::SqlSeveral
                | Code::SqlTimeout
                | Code::SqlTooDeep
                | Code::SqlTooLarge
                | Code::SqlUnreadable
                | Code::SqlValueTooLarge
                | Code::SourceNotHere
        )
    }
}
