//! The native messaging host: relays lines between the extension and the runtime's socket.
//!
//! It outlasts the runtime, and starts one only when the extension says so. So Quit stays quit.

use std::io::{self, BufRead, Write};
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use serde::Deserialize;
use serde_json::{Value, json};

use super::native;
use crate::api::{BrowserRequest, Code, Command, Problem};
use crate::cli::Outcome;
use crate::ipc::{BrokenConfig, Client};
use crate::paths::{self, Paths};
use crate::threads::lock;
use crate::toolkits::browser::install;

/// How often to look for a runtime, in case the watch has missed it.
const FALLBACK: Duration = Duration::from_secs(15);

#[derive(Deserialize)]
#[serde(tag = "type", content = "payload", rename_all = "snake_case")]
enum FromExtension {
    /// The first message. With no `link`, it comes from a side panel.
    Open { link: Option<Link>, start: bool },
    /// The person asks for a runtime.
    Start {},
    /// For the runtime.
    Line(Value),
}

#[derive(Deserialize)]
struct Link {
    session: String,
    name: String,
}

#[derive(PartialEq)]
enum Cue {
    Look,
    Start,
}

/// The connection to the runtime, while there is one.
type Socket = Arc<Mutex<Option<UnixStream>>>;

pub(super) fn run(paths: &Paths) -> Outcome {
    let Ok(FromExtension::Open { link, mut start }) = receive()? else {
        return Err(Problem::new(Code::BadRequest)
            .because("this command is for the browser")
            .into());
    };
    paths.create()?;
    install::refresh(paths);
    let _running = link.as_ref().map(|_| install::announce_host(paths)).transpose()?;
    let role = link.map_or(BrowserRequest::Panel, |Link { session, name }| BrowserRequest::Link {
        session,
        name,
    });
    let (socket, (cue, cues)) = (Socket::default(), mpsc::channel());
    let _watcher = watch(paths, cue.clone());
    let forwarded = socket.clone();
    std::thread::spawn(move || forward(&forwarded, &cue));

    let mut said = None;
    loop {
        let problem = match connect(paths, start, role.clone()) {
            Ok(client) => {
                said = None;
                relay(client, &socket)?;
                // What was asked before the end is no reason to start again.
                cues.try_iter().for_each(drop);
                Code::RuntimeLost.into()
            }
            Err(problem) => problem,
        };
        let was_connected = said.is_none() && problem.code == Code::RuntimeLost;
        if start || said.as_ref() != Some(&problem) {
            send(&native::wrap("disconnected", &problem))?;
        }
        said = Some(problem);
        start = !was_connected && cues.recv_timeout(FALLBACK) == Ok(Cue::Start);
    }
}

fn connect(paths: &Paths, start: bool, request: BrowserRequest) -> Result<Client, Problem> {
    let mut client = match start {
        true => Client::connect_or_start(paths, BrokenConfig::Tolerate)?,
        false => Client::connect(paths)?.ok_or(Code::NotRunning)?,
    };
    client.call(Command::Browser { request }).map(|_| client)
}

/// Passes the runtime's lines on until it goes.
fn relay(client: Client, socket: &Socket) -> io::Result<()> {
    let (mut runtime, mut line) = (client.into_stream(), String::new());
    *lock(socket) = Some(runtime.get_ref().try_clone()?);
    send(&native::wrap("connected", &json!({})))?;
    while runtime.read_line(&mut line).is_ok() && line.ends_with('\n') {
        send(&format!(r#"{{"type":"line","payload":{}}}"#, line.trim_end()))?;
        line.clear();
    }
    *lock(socket) = None;
    Ok(())
}

/// Passes the extension's lines on, and ends the process once the browser has let go.
fn forward(socket: &Socket, cue: &mpsc::Sender<Cue>) {
    while let Ok(message) = receive() {
        match message {
            // With no runtime it is dropped, and never kept for the next one.
            Ok(FromExtension::Line(line)) => {
                let _ =
                    lock(socket).as_mut().map(|it| it.write_all(format!("{line}\n").as_bytes()));
            }
            Ok(FromExtension::Start {}) => drop(cue.send(Cue::Start)),
            Ok(FromExtension::Open { .. }) | Err(_) => {}
        }
    }
    std::process::exit(0);
}

/// Cues a look whenever something changes in the socket's folder.
fn watch(paths: &Paths, cue: mpsc::Sender<Cue>) -> Option<RecommendedWatcher> {
    let socket = paths.socket();
    let folder = socket.parent()?;
    paths::create_private(folder).ok()?;
    let handler = move |_: notify::Result<notify::Event>| drop(cue.send(Cue::Look));
    let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(handler, config).ok()?;
    watcher.watch(folder, RecursiveMode::NonRecursive).ok().map(|()| watcher)
}

fn receive() -> io::Result<serde_json::Result<FromExtension>> {
    Ok(serde_json::from_slice(&native::read(&mut io::stdin().lock())?))
}

fn send(message: &str) -> io::Result<()> {
    native::write(&mut io::stdout().lock(), message)
}
