//! `sidekicks search`.

use std::io::{self, IsTerminal, Write};

use clap::Args;

use super::meter::Meter;
use super::{Outcome, history, output, unexpected_reply};
use crate::api::{Command, Hit, Reply, Search};
use crate::ipc::{BrokenConfig, Client};
use crate::paths::Paths;

const PAGE: u64 = 500;

#[derive(Args)]
pub(super) struct Options {
    /// What to look for. Nothing in it is an operator, and its last word may be unfinished
    #[arg(allow_hyphen_values = true)]
    query: String,
    /// More words, which must occur too
    more: Vec<String>,
    /// Only in this channel
    #[arg(short, long)]
    channel: Option<String>,
    /// Only the newest N
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
    /// Print JSON Lines, with each whole message
    #[arg(long)]
    json: bool,
}

pub(super) fn run(paths: &Paths, options: Options) -> Outcome {
    let mut client = Client::connect_or_start(paths, BrokenConfig::Refuse)?;
    let query = [vec![options.query], options.more].concat().join(" ");
    let mut search =
        Search { query, channel: options.channel, whole: Some(options.json), ..Default::default() };
    let (mut left, mut meter) = (options.limit.unwrap_or(u64::MAX), Meter::default());
    loop {
        search.limit = left.min(PAGE) as u32;
        let Reply::Found(found) = client.call(Command::Search(search.clone()))? else {
            return Err(unexpected_reply().into());
        };
        if found.indexing {
            meter.show("Waiting for the search index…");
            continue;
        }
        left = left.saturating_sub(found.hits.len() as u64);
        if options.json {
            let line = |hit: &Hit| format!("{}\n", history::to_json(&hit.message, false));
            output::text(&found.hits.iter().map(line).collect::<String>())?;
        } else {
            if found.hits.is_empty() && search.before.is_none() && left > 0 {
                output::notice("No message matches.");
            }
            io::stdout()
                .write_all(found.hits.iter().map(to_text).collect::<String>().as_bytes())?;
        }
        search.before = found.next;
        if left == 0 || search.before.is_none() {
            return Ok(());
        }
    }
}

/// One line, in which a terminal shows the matches in bold.
fn to_text(Hit { message, snippet }: &Hit) -> String {
    let is_styled = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let words = snippet.iter().map(|it| match it.matches && is_styled {
        true => format!("\x1b[1m{}\x1b[0m", it.text),
        false => it.text.clone(),
    });
    let head = format!("{}  #{}  {}", output::time(message.at), message.channel, message.author);
    format!("{}: {}\n", output::printable(&head), words.collect::<String>())
}
