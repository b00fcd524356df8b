//! `sidekicks mcp`: relays between standard input and output and a toolkit in the runtime.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;

use super::{Outcome, require_person};
use crate::api::{Code, Command, Problem, TOKEN_VARIABLE};
use crate::ipc::{BrokenConfig, Client};
use crate::paths::Paths;

#[derive(Args)]
pub(super) struct Options {
    /// data, memory or browser
    toolkit: String,
    /// See what an agent in this channel would [default: only what holds everywhere]
    #[arg(short, long)]
    channel: Option<String>,
}

pub(super) fn run(paths: &Paths, Options { toolkit, channel }: Options) -> Outcome {
    let token = std::env::var(TOKEN_VARIABLE).ok();
    let mut client = match token {
        // A token dies with its runtime, so a new one would be of no use.
        Some(_) => Client::connect(paths)?.ok_or(Problem::new(Code::NotRunning))?,
        None => {
            require_person().and_then(|()| Client::connect_or_start(paths, BrokenConfig::Refuse))?
        }
    };
    client.call(Command::Mcp { toolkit, channel, token })?;

    let (runtime, has_ended) = (client.into_stream(), Arc::new(AtomicBool::new(false)));
    let (socket, input_ended) = (runtime.get_ref().try_clone()?, has_ended.clone());
    std::thread::spawn(move || {
        input_ended.store(relay(io::stdin(), &socket).is_ok(), Ordering::SeqCst);
        socket.shutdown(Shutdown::Write)
    });
    relay(runtime, io::stdout())?;
    if has_ended.load(Ordering::SeqCst) {
        Ok(())
    } else {
        Err(Problem::new(Code::RuntimeLost).into())
    }
}

/// Unlike `io::copy`, it holds nothing back in a buffer.
fn relay(mut from: impl Read, mut to: impl Write) -> io::Result<()> {
    let mut bytes = vec![0; 64 << 10];
    loop {
        match from.read(&mut bytes)? {
            0 => return Ok(()),
            count => to.write_all(&bytes[..count]).and_then(|()| to.flush())?,
        }
    }
}
