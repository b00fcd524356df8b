//! `sidekicks memory`.

use clap::Subcommand;

use super::{Outcome, output, require_person, unexpected_reply};
use crate::api::{Code, Command, Fact, MemoryRequest, Problem, Reply};
use crate::ipc::{BrokenConfig, Client};
use crate::paths::Paths;

#[derive(Subcommand)]
pub(super) enum Memory {
    /// Print the facts, the latest first
    List {
        /// Only those that hold in this channel
        #[arg(short, long)]
        channel: Option<String>,
        /// Print JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// Remember something, and print its id
    Add {
        /// The fact
        text: String,
        /// Only in this channel [default: everywhere]
        #[arg(short, long)]
        channel: Option<String>,
        /// Send it with every message, and not only those that it bears on
        #[arg(long)]
        pin: bool,
    },
    /// Change a fact's words
    Edit {
        /// As `memory list` prints it
        id: String,
        /// The new words
        text: String,
    },
    /// Delete a fact, and print what it said
    Forget {
        /// As `memory list` prints it
        id: String,
    },
}

pub(super) fn run(paths: &Paths, action: Memory) -> Outcome {
    if !matches!(action, Memory::List { .. }) {
        require_person()?;
    }
    let mut client = Client::connect_or_start(paths, BrokenConfig::Refuse)?;
    let mut call = |request| match client.call(Command::Memory { request })? {
        Reply::Facts(facts) => Ok(facts),
        _ => Err(unexpected_reply()),
    };
    match action {
        Memory::List { channel, json } => list(&call(MemoryRequest::List { channel })?, json),
        Memory::Add { text, channel, pin } => {
            let saved = call(MemoryRequest::Save { id: None, text, channel, pinned: pin })?;
            saved.iter().try_for_each(|fact| output::line(&fact.id))
        }
        Memory::Edit { id, text } => {
            let old =
                call(MemoryRequest::List { channel: None })?.into_iter().find(|it| it.id == id);
            let Fact { channel, pinned, .. } = old.ok_or(Problem::new(Code::FactGone))?;
            Ok(call(MemoryRequest::Save { id: Some(id), text, channel, pinned }).map(drop)?)
        }
        Memory::Forget { id } => {
            call(MemoryRequest::Forget { id })?.iter().try_for_each(|fact| output::line(&fact.text))
        }
    }
}

fn list(facts: &[Fact], json: bool) -> Outcome {
    if json {
        return facts.iter().try_for_each(output::json);
    }
    if facts.is_empty() {
        output::notice("Nothing is remembered. Begin a message with “remember that”.");
    }
    facts.iter().try_for_each(|Fact { id, text, channel, pinned, .. }| {
        let place = channel.as_ref().map_or("everywhere".into(), |name| format!("#{name}"));
        output::line(&format!("{id}  {place}{}  {text}", if *pinned { ", pinned" } else { "" }))
    })
}
