//! `data query`, `schema`, `audit`, `sources` and `test`.

use std::io::{self, Read};

use clap::Args;

use crate::api::{
    AuditEntry, Code, Command, Problem, QueryOutcome, Reply, SourceReply, SourceRequest,
};
use crate::cli::{Outcome, output, require_person, unexpected_reply};
use crate::files;
use crate::ipc::{BrokenConfig, Client};
use crate::paths::Paths;
use crate::toolkits::data::guard::MAX_SQL_BYTES;

#[derive(Args)]
pub(in crate::cli) struct Query {
    /// A name from `data sources`
    source: String,
    /// The statement, or - to read it from standard input. Put -- before one that begins with a comment
    sql: String,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

#[derive(Args)]
pub(in crate::cli) struct Schema {
    /// A name from `data sources`
    source: String,
    /// Names of tables, or words to look for in names, columns and comments
    search: Vec<String>,
    /// Which page of a large schema
    #[arg(long, default_value_t = 1, value_name = "N")]
    page: usize,
    /// Every table in full, however many there are
    #[arg(long, conflicts_with = "page")]
    all: bool,
}

#[derive(Args)]
pub(in crate::cli) struct Audit {
    /// Only the latest ones [default: all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

/// An agent asks through its toolkit, which holds it to its channel's sources.
fn connect(paths: &Paths) -> Result<Client, Problem> {
    require_person()?;
    Client::connect_or_start(paths, BrokenConfig::Refuse)
}

fn call(client: &mut Client, request: SourceRequest) -> Result<SourceReply, Problem> {
    match client.call(Command::Sources { request: Box::new(request) })? {
        Reply::Sources(reply) => Ok(reply),
        _ => Err(unexpected_reply()),
    }
}

pub(super) fn query(paths: &Paths, Query { source, mut sql, json, csv }: Query) -> Outcome {
    if sql == "-" {
        let mut bytes = Vec::new();
        // In any encoding, this much is past the limit, so a statement that is cut here is refused.
        io::stdin().take(8 * MAX_SQL_BYTES as u64).read_to_end(&mut bytes)?;
        sql = files::decode(&bytes)
            .map_err(|error| Problem::new(Code::SqlUnreadable).because(error))?;
    }
    let reply = call(&mut connect(paths)?, SourceRequest::Query { source, sql })?;
    let SourceReply::Result { result } = reply else { return Err(unexpected_reply().into()) };
    if let Some(problem) = result.problem {
        return Err(problem.into());
    }
    let table = &result.table;
    if json {
        output::json(&table.json())?;
    } else if csv {
        output::text(&table.csv())?;
    } else {
        let rows = if table.rows.len() == 1 {
            "1 row".into()
        } else {
            format!("{} rows", table.rows.len())
        };
        let cut = if table.cut.is_some() { ", truncated" } else { "" };
        output::line(&format!("{}\n({rows}{cut})", table.aligned()))?;
    }
    table.cut.iter().chain(&result.warning).for_each(output::warning);
    Ok(())
}

pub(super) fn schema(paths: &Paths, Schema { source, search, page, all }: Schema) -> Outcome {
    let request =
        SourceRequest::Schema { source, search: search.join(" "), page: (!all).then_some(page) };
    match call(&mut connect(paths)?, request)? {
        SourceReply::Schema { text } => output::line(&text),
        _ => Err(unexpected_reply().into()),
    }
}

pub(super) fn audit(paths: &Paths, Audit { limit, json }: &Audit) -> Outcome {
    let (mut client, wanted) = (connect(paths)?, limit.unwrap_or(usize::MAX));
    let (mut found, mut before) = (Vec::new(), None);
    while found.len() < wanted {
        let reply = call(
            &mut client,
            SourceRequest::Audit { before, limit: (wanted - found.len()).min(1000) },
        )?;
        let SourceReply::Audit { entries, next } = reply else {
            return Err(unexpected_reply().into());
        };
        found.extend(entries);
        before = next;
        if before.is_none() {
            break;
        }
    }
    if found.is_empty() && !json {
        output::notice("No query has been asked for.");
    }
    found
        .iter()
        .rev()
        .try_for_each(|entry| if *json { audit_json(entry) } else { audit_text(entry) })
}

fn audit_json(entry: &AuditEntry) -> Outcome {
    let mut line = serde_json::to_value(entry).map_err(io::Error::from)?;
    line["problem"] = entry.problem.as_ref().map(Problem::with_sentences).into();
    output::json(&line)
}

fn audit_text(entry: &AuditEntry) -> Outcome {
    let AuditEntry { at, source, sql, by, rows, milliseconds, .. } = entry;
    let place = entry.channel.as_ref().map(|name| format!(" in #{name}")).unwrap_or_default();
    let cut = if entry.truncated { ", truncated" } else { "" };
    let outcome = match (entry.outcome, &entry.problem) {
        (QueryOutcome::Done, _) => format!("rows: {rows}{cut}, {milliseconds} ms"),
        (outcome, Some(problem)) => format!("{}: {}", output::name(outcome), problem.title()),
        (outcome, None) => output::name(outcome),
    };
    let sql = crate::cli::render::indent(sql.trim());
    output::text(&format!("{}  {source}  {by}{place}  {outcome}\n{sql}", output::time(*at)))
}

pub(super) fn list(paths: &Paths, json: bool) -> Outcome {
    let SourceReply::Sources { sources, .. } = call(&mut connect(paths)?, SourceRequest::List)?
    else {
        return Err(unexpected_reply().into());
    };
    if sources.is_empty() && !json {
        output::notice(
            "There is no source. Add one in Settings, or under “sources” in the configuration.",
        );
    }
    sources.iter().try_for_each(|it| {
        if json {
            return output::json(
                &serde_json::json!({ "name": it.name, "engine": it.engine, "url": it.url, "channels": it.channels }),
            );
        }
        let only = it.channels.iter().flatten().map(|name| format!("  #{name}"));
        output::line(&format!("{}  {}{}", it.name, it.url, only.collect::<String>()))
    })
}

pub(super) fn test(paths: &Paths, source: String) -> Outcome {
    let reply = call(&mut connect(paths)?, SourceRequest::Test { source })?;
    let SourceReply::Tested { server, tables, warning } = reply else {
        return Err(unexpected_reply().into());
    };
    warning.iter().for_each(output::warning);
    output::line(&format!("{server}. Tables and views: {tables}."))
}
