//! `sidekicks data ingest`.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use clap::{Args, ValueHint};
use signal_hook::consts::SIGINT;

use super::{Answered, Request, connect, counted, review, source};
use crate::api::{self, Command, Frame, Ingestion, Problem, Reply};
use crate::cli::arguments::Approve;
use crate::cli::meter::Meter;
use crate::cli::{INTERRUPTED, Outcome, output};
use crate::ipc::Client;
use crate::paths::Paths;

const PROGRESS_EVERY: Duration = Duration::from_millis(300);
/// The ids of the two requests.
const INGEST: u32 = 1;
const PROGRESS: u32 = 2;

#[derive(Args)]
pub(in crate::cli) struct Options {
    /// Markdown, text, CSV, PDF or Word (.docx), or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// Propose the definitions for this channel [default: globally]
    #[arg(short, long)]
    channel: Option<String>,
    /// Who reads it [default: the channel's first agent with the data toolkit, or else whoever answers there]
    #[arg(short, long)]
    agent: Option<String>,
    /// Accept or reject what is proposed without asking
    #[arg(long, value_name = "WHICH")]
    approve: Option<Approve>,
    /// Print the proposals as JSON Lines
    #[arg(long)]
    json: bool,
}

pub(super) fn run(
    paths: &Paths,
    Options { file, channel, agent, approve, json }: Options,
) -> Outcome {
    // The runtime stops reading once this connection closes.
    let always = Arc::new(AtomicBool::new(true));
    signal_hook::flag::register_conditional_shutdown(SIGINT, INTERRUPTED.into(), always)?;
    let request = Request::Ingest { source: source(&file)?, channel, agent };
    let Ingestion { agent, proposed, known, warnings, problem, .. } =
        follow(connect(paths)?, request)?;
    warnings.iter().for_each(output::warning);

    if !proposed.is_empty() {
        let mut client = connect(paths)?;
        let proposals = review::among(&mut client, &proposed)?;
        review::print(&proposals, json)?;
        review::settle(&mut client, &proposals, approve, true)?;
    } else if problem.is_none() {
        output::notice(&format!("{agent} proposed nothing new."));
    }
    if known > 0 {
        output::notice(&format!("Already in the glossary: {}.", counted(known)));
    }
    problem.map_or(Ok(()), |problem| Err(problem.into()))
}

fn follow(client: Client, request: Request) -> Result<Ingestion, Problem> {
    let ((sender, mut receiver), mut meter) = (client.split(), Meter::default());
    let send = move |id, request| {
        sender.send(&api::Request { id, command: Command::Glossary { request: Box::new(request) } })
    };
    send(INGEST, request)?;
    let (_running, ended) = mpsc::channel::<()>();
    std::thread::spawn(move || {
        while ended.recv_timeout(PROGRESS_EVERY) == Err(RecvTimeoutError::Timeout)
            && send(PROGRESS, Request::Progress).is_ok()
        {}
    });
    loop {
        match receiver.receive()? {
            Frame::Reply { id, reply: Reply::Glossary(Answered::Ingestion(so_far)) } => {
                if id == INGEST {
                    return Ok(so_far);
                }
                let Ingestion { agent, read, pieces, .. } = so_far;
                if read < pieces {
                    meter.show(&format!("{agent} is reading part {} of {pieces}…", read + 1));
                }
            }
            Frame::Failed { problem, .. } => return Err(problem),
            _ => {}
        }
    }
}
