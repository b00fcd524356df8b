//! The glossary's part of `sidekicks data`.

mod ingest;
pub(super) mod review;

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use clap::{Args, Subcommand, ValueHint};

use super::{Outcome, output, render, require_person, unexpected_reply};
use crate::api::{
    AttachmentSource, Command, Definition, GlossaryReply as Answered, GlossaryRequest as Request,
    Problem, Reply, TermEntry, TermKind,
};
use crate::documents;
use crate::ipc::{BrokenConfig, Client};
use crate::paths::Paths;

const SCOPES: &str = "global|team:NAME|channel:NAME";

#[derive(Subcommand)]
pub(super) enum Action {
    /// Say what a term means, in place of what it meant in that scope
    Define(Define),
    /// Delete a definition
    Undefine {
        /// The term
        term: String,
        /// Where it is defined
        #[arg(long, value_name = SCOPES, default_value = Definition::GLOBAL)]
        scope: String,
    },
    /// Print the definitions in force
    Glossary {
        /// In this channel [default: the global ones]
        #[arg(short, long)]
        channel: Option<String>,
        /// Those of every scope, in force or not
        #[arg(long)]
        all: bool,
        /// Print JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// Print the glossary as YAML, to keep in git
    Export {
        /// Only this scope [default: all]
        #[arg(long, value_name = SCOPES)]
        scope: Option<String>,
        /// Write this file, whole or not at all, in place of standard output
        #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
        output: Option<PathBuf>,
    },
    /// Add and update the definitions of such a file
    Import {
        /// YAML, or - for standard input
        #[arg(value_hint = ValueHint::FilePath)]
        file: PathBuf,
    },
    /// Have an agent propose definitions from a document
    Ingest(ingest::Options),
    /// Print the proposed definitions that wait for you
    Proposals {
        /// Print JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// Put proposed definitions in force
    Accept {
        #[command(flatten)]
        which: review::Which,
        /// Where they are to hold [default: where each was proposed]
        #[arg(long, value_name = SCOPES)]
        scope: Option<String>,
    },
    /// Discard proposed definitions
    Reject(review::Which),
}

#[derive(Args)]
pub(super) struct Define {
    /// Its name, such as "net revenue"
    term: String,
    /// What it means, in words
    definition: String,
    /// metric, dimension, relationship or rule
    #[arg(long, default_value = "metric", value_parser = kind)]
    kind: TermKind,
    /// Where it holds
    #[arg(long, value_name = SCOPES, default_value = Definition::GLOBAL)]
    scope: String,
    /// What {{TERM}} becomes in a query
    #[arg(long, allow_hyphen_values = true)]
    sql: Option<String>,
    /// Another name for it. Repeat it for more
    #[arg(long = "synonym", value_name = "NAME")]
    synonyms: Vec<String>,
}

pub(super) fn run(paths: &Paths, action: Action) -> Outcome {
    let request = match action {
        Action::Define(Define { term, definition, kind, scope, sql, synonyms }) => {
            let meaning = Definition { term, kind, definition, scope, sql, synonyms };
            Request::Define { meaning, edited: None, overwrite: true }
        }
        Action::Undefine { term, scope } => Request::Undefine { term, scope },
        Action::Export { scope, output } => {
            let file = output.map(std::path::absolute).transpose()?;
            Request::Export { scope, file: file.map(|it| it.to_string_lossy().into()) }
        }
        Action::Import { file } => Request::Import { source: source(&file)? },
        Action::Glossary { channel, all, json } => return list(paths, channel, all, json),
        Action::Ingest(options) => return ingest::run(paths, options),
        Action::Proposals { json } => return review::list(&mut connect(paths)?, json),
        Action::Accept { which, scope } => {
            return review::decide(paths, which, "Accepted", |ids| Request::Accept { ids, scope });
        }
        Action::Reject(which) => {
            return review::decide(paths, which, "Rejected", |ids| Request::Reject { ids });
        }
    };
    if !request.only_reads() {
        require_person()?;
    }
    report(call(&mut connect(paths)?, request)?)
}

fn report(answered: Answered) -> Outcome {
    match answered {
        Answered::Defined { meaning: Definition { term, scope, .. }, replaced, warnings } => {
            warnings.iter().for_each(output::warning);
            let verb = if replaced { "Redefined" } else { "Defined" };
            output::notice(&format!("{verb} “{term}” ({scope})."));
            Ok(())
        }
        Answered::Exported { text: Some(text), .. } => output::text(&text),
        Answered::Exported { count, .. } => output::line(&format!("Exported {}.", counted(count))),
        Answered::Imported { added, changed, unchanged, warnings } => {
            warnings.iter().for_each(output::warning);
            output::line(&format!("Added {added}, changed {changed}; {unchanged} already there."))
        }
        _ => Ok(()),
    }
}

fn list(paths: &Paths, channel: Option<String>, all: bool, json: bool) -> Outcome {
    let hint =
        if channel.is_some() || all { "" } else { " `--all` shows those of teams and channels." };
    let Answered::Terms { terms, .. } = call(&mut connect(paths)?, Request::List { channel, all })?
    else {
        return Err(unexpected_reply().into());
    };
    if terms.is_empty() && !json {
        output::notice(&format!("There is no definition here.{hint}"));
    }
    terms.iter().try_for_each(|it| if json { output::json(it) } else { output::line(&entry(it)) })
}

fn entry(TermEntry { meaning, shadowed_by, .. }: &TermEntry) -> String {
    let Definition { term, kind, definition, scope, sql, synonyms } = meaning;
    let shadow = shadowed_by.as_ref().map(|it| format!(", shadowed by {it}")).unwrap_or_default();
    let also = (!synonyms.is_empty()).then(|| format!("Also: {}", synonyms.join(", ")));
    let below = [Some(definition.clone()), sql.as_ref().map(|it| format!("SQL: {it}")), also];
    let heading = format!("{term} ({}, {scope}{shadow})", kind.name());
    render::lines([heading, render::indent(&render::lines(below.into_iter().flatten()))])
}

/// Read here, since the runtime may not be allowed into the folders that a terminal is.
fn source(file: &Path) -> Result<AttachmentSource, Problem> {
    require_person()?;
    let is_piped = file == Path::new("-");
    let name = if is_piped { "standard input".into() } else { file.to_string_lossy().into_owned() };
    if is_piped && io::stdin().is_terminal() {
        output::notice("Reading standard input. End it with Ctrl-D.");
    }
    let bytes = if is_piped {
        documents::take(&name, io::stdin())?
    } else {
        documents::take(&name, File::open(file).map_err(|it| documents::unreadable(&name, it))?)?
    };
    Ok(AttachmentSource::Bytes { name, data: STANDARD.encode(bytes) })
}

fn kind(word: &str) -> Result<TermKind, String> {
    TermKind::parse(word).ok_or_else(|| format!("use one of {}", TermKind::NAMES.join(", ")))
}

fn connect(paths: &Paths) -> Result<Client, Problem> {
    Client::connect_or_start(paths, BrokenConfig::Refuse)
}

fn call(client: &mut Client, request: Request) -> Result<Answered, Problem> {
    match client.call(Command::Glossary { request: Box::new(request) })? {
        Reply::Glossary(answered) => Ok(answered),
        _ => Err(unexpected_reply()),
    }
}

fn counted(count: usize) -> String {
    format!("{count} definition{}", if count == 1 { "" } else { "s" })
}
