//! The keeper: a small process that ends the runtime's children when the runtime cannot.
//!
//! It reads a pipe from the runtime. The pipe closes however the runtime ends, on macOS as on Linux.

use std::collections::BTreeSet;
use std::io::{self, BufRead, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::family::Family;
use super::{MARK_VARIABLE, detach};

/// The runtime's handle on its keeper. Clones share it.
#[derive(Clone)]
pub struct Keeper(Arc<Mutex<Link>>);

struct Link {
    executable: PathBuf,
    /// Starts the mark of each child of this runtime.
    mark: String,
    process: Child,
    sessions: BTreeSet<u32>,
    children: u64,
    /// The variables that no child inherits.
    withheld: BTreeSet<String>,
}

/// One child's place in the keeper's list. Dropping it strikes the child off and leaves it running.
pub struct Ward {
    keeper: Keeper,
    mark: String,
    session: Option<u32>,
}

impl Keeper {
    /// Starts `executable keeper MARK`, which must call [`keep`].
    pub fn start(executable: PathBuf) -> io::Result<Self> {
        let mark = format!("{}.", ulid::Ulid::generate());
        let process = spawn(&executable, &mark)?;
        let link = Link {
            executable,
            mark,
            process,
            sessions: BTreeSet::new(),
            children: 0,
            withheld: BTreeSet::new(),
        };
        Ok(Self(Arc::new(Mutex::new(link))))
    }

    /// Children that start from now on do not inherit these variables, beside those that were withheld before.
    pub fn withhold(&self, names: BTreeSet<String>) {
        self.link().withheld.extend(names);
    }

    /// Whether the variable `name` is one of those, which matters where an environment is built from nothing.
    pub fn withholds(&self, name: &std::ffi::OsStr) -> bool {
        name.to_str().is_some_and(|name| self.link().withheld.contains(name))
    }

    /// A place for a child that is about to start.
    pub fn ward(&self) -> Ward {
        let mut link = self.link();
        link.children += 1;
        Ward {
            keeper: self.clone(),
            mark: format!("{}{}.", link.mark, link.children),
            session: None,
        }
    }

    /// Whether the process `pid` is one of the children, or was started by one. Blocks.
    pub fn keeps(&self, pid: u32) -> bool {
        let link = self.link();
        let family = Family::new(link.sessions.iter().copied().collect(), &link.mark);
        drop(link);
        family.has(pid)
    }

    /// Has the keeper end whatever is left, and waits for it.
    pub fn finish(&self) {
        // `wait` closes the pipe first.
        if let Err(error) = self.link().process.wait() {
            tracing::warn!(%error, "the keeper could not be awaited");
        }
    }

    fn link(&self) -> MutexGuard<'_, Link> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Link {
    /// Sends the whole list each time, so that a replacement for a killed keeper needs nothing else.
    fn send_sessions(&mut self) {
        let line: String = self.sessions.iter().map(|session| format!("{session} ")).collect();
        let send = |process: &mut Child| match &mut process.stdin {
            Some(pipe) => pipe.write_all(format!("{line}\n").as_bytes()),
            None => Ok(()),
        };
        let sent = send(&mut self.process).or_else(|_| {
            self.process.wait()?;
            self.process = spawn(&self.executable, &self.mark)?;
            send(&mut self.process)
        });
        if let Err(error) = sent {
            tracing::error!(%error, "without a keeper, a crash would leave the agents running");
        }
    }
}

impl Ward {
    /// Detaches and marks `command`, so that all it starts can be found.
    pub fn prepare(&self, command: &mut Command) {
        for name in &self.keeper.link().withheld {
            if !command.get_envs().any(|(given, _)| given == name.as_str()) {
                command.env_remove(name);
            }
        }
        detach(command).env(MARK_VARIABLE, &self.mark);
    }

    /// Names the child, which leads a session of its own.
    pub fn started(&mut self, pid: u32) {
        self.session = Some(pid);
        let mut link = self.keeper.link();
        link.sessions.insert(pid);
        link.send_sessions();
    }

    /// Ends the child and its descendants. Blocks until they are gone.
    pub fn end(self) {
        Family::new(self.session.into_iter().collect(), &self.mark).end();
    }
}

impl Drop for Ward {
    fn drop(&mut self) {
        let mut link = self.keeper.link();
        if self.session.is_some_and(|session| link.sessions.remove(&session)) {
            link.send_sessions();
        }
    }
}

fn spawn(executable: &std::path::Path, mark: &str) -> io::Result<Child> {
    let mut command = Command::new(executable);
    command.args(["keeper", mark]).current_dir("/");
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    detach(&mut command).spawn()
}

/// The keeper's whole life: waits for standard input to close, then ends the children last listed there.
pub fn keep(mark: &str) -> io::Result<()> {
    // A signal to everything named sidekicks must leave the keeper time to do its work.
    for signal in [SIGTERM, SIGINT, SIGHUP] {
        signal_hook::flag::register(signal, Arc::new(AtomicBool::new(false)))?;
    }
    let last = io::stdin().lock().lines().map_while(Result::ok).last().unwrap_or_default();
    let sessions = last.split_whitespace().filter_map(|session| session.parse().ok()).collect();
    Family::new(sessions, mark).end();
    Ok(())
}
