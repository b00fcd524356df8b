//! The life of one agent process, from spawn and handshake until its last descendant has gone.

use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWriteExt};
use tokio::process::{ChildStdin, Command};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::connection::Connection;
use super::handshake::greet;
use super::lines::{Line, Lines};
use super::peer::Peer;
use super::profile::Profile;
use super::session::Sessions;
use super::wire_log::{Origin, WireLog};
use crate::api::{Code, Problem};
use crate::events::Hub;
use crate::paths::Paths;
use crate::process::{Keeper, Ward};
use crate::secrets::Secrets;
use crate::shell_path::ShellEnvironment;

/// How long the pipes may stay open after an exit, as they do when a descendant has inherited them.
const DRAIN: Duration = Duration::from_millis(300);

/// What every agent process is started with.
#[derive(Clone)]
pub struct Host {
    /// For the logs, and for a folder to start in.
    pub paths: Paths,
    /// Finds the programs, and gives them their PATH.
    pub shell: ShellEnvironment,
    /// Ends them if the runtime is killed.
    pub keeper: Keeper,
    /// Hears of their states and their sessions.
    pub hub: Hub,
    /// Kept out of the wire logs and of error texts.
    pub secrets: Secrets,
}

/// What a process tells the pool, in this order. `Ready` and `Failed` may not come; `Gone` always does.
pub(super) enum Report {
    Ready(Arc<Sessions>),
    /// It ended, or never got ready, without being asked to.
    Failed(Problem),
    Gone,
}

pub(super) struct Child {
    process: tokio::process::Child,
    ward: Ward,
    host: Arc<Host>,
    profile: Arc<Profile>,
    connection: Arc<Connection>,
    log: Arc<WireLog>,
    writer: JoinHandle<()>,
    stdout: JoinHandle<()>,
    stderr: JoinHandle<()>,
}

impl Child {
    pub(super) fn spawn(host: Arc<Host>, profile: Arc<Profile>) -> Result<Self, Problem> {
        let log = Arc::new(WireLog::new(&host.paths.logs(), &profile.name, host.secrets.clone()));
        let (outgoing, lines) = mpsc::unbounded_channel();
        let connection =
            Arc::new(Connection::new(&profile.name, host.hub.clone(), log.clone(), outgoing));
        let failed = |cause: &dyn std::fmt::Display| {
            connection.problem(
                Code::AgentStartFailed,
                &format!("command: {}\n{cause}", profile.command_line()),
            )
        };

        let mut ward = host.keeper.ward();
        let mut command = profile.command(&host.paths, &host.shell)?;
        ward.prepare(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()));
        let mut process = Command::from(command).spawn().map_err(|error| failed(&error))?;
        let (Some(pid), Some(stdin), Some(stdout), Some(stderr)) =
            (process.id(), process.stdin.take(), process.stdout.take(), process.stderr.take())
        else {
            return Err(failed(&"it has no pipes"));
        };
        ward.started(pid);
        log.record(
            Origin::Life,
            [format!("started as {pid}: {}", profile.command_line()).as_str()],
        );

        let (receiver, listener) = (connection.clone(), log.clone());
        Ok(Self {
            writer: tokio::spawn(write(stdin, lines, log.clone())),
            stdout: tokio::spawn(read(stdout, Origin::Agent, log.clone(), move |it| {
                receiver.receive(it)
            })),
            stderr: tokio::spawn(read(stderr, Origin::Stderr, log.clone(), move |it| {
                listener.remember(&it.text)
            })),
            process,
            ward,
            host,
            profile,
            connection,
            log,
        })
    }

    pub(super) fn pid(&self) -> Option<u32> {
        self.process.id()
    }

    /// Runs until the process fails or `stop` gives the problem that its turns should end with.
    pub(super) async fn supervise(
        mut self,
        start_timeout: Duration,
        stop: oneshot::Receiver<Problem>,
        report: impl Fn(Report),
    ) {
        let problem = tokio::select! {
            problem = self.serve(start_timeout, &report) => {
                report(Report::Failed(problem.clone()));
                problem
            }
            problem = stop => problem.unwrap_or_else(|_| Code::NotRunning.into()),
        };
        self.connection.close(&problem);
        self.end().await;
        report(Report::Gone);
    }

    /// Returns only when the process has failed, with the reason.
    async fn serve(&mut self, start_timeout: Duration, report: &impl Fn(Report)) -> Problem {
        let (connection, is_remote) = (self.connection.clone(), self.profile.is_remote);
        let greeted = tokio::select! {
            greeted = timeout(start_timeout, greet(&connection, is_remote)) => greeted,
            () = self.ending() => return self.exit_problem(Code::AgentStartFailed).await,
        };
        match greeted {
            Ok(Ok(greeting)) => {
                let peer = Peer {
                    connection,
                    greeting,
                    profile: self.profile.clone(),
                    host: self.host.clone(),
                };
                report(Report::Ready(Arc::new(Sessions::new(peer))));
            }
            Ok(Err(problem)) => return problem,
            Err(_) => {
                let stuck =
                    self.problem(Code::AgentStartTimeout, "it did not answer the handshake");
                return stuck.with("timeout", humantime::format_duration(start_timeout));
            }
        }
        self.ending().await;
        self.exit_problem(Code::AgentExited).await
    }

    /// Waits until the process exits or closes its output.
    async fn ending(&mut self) {
        tokio::select! {
            _ = self.process.wait() => {}
            () = finished(&mut self.stdout) => {}
        }
    }

    async fn exit_problem(&mut self, code: Code) -> Problem {
        let last_output = async {
            tokio::join!(
                self.process.wait(),
                finished(&mut self.stdout),
                finished(&mut self.stderr)
            )
        };
        let _ = timeout(DRAIN, last_output).await;
        match self.process.try_wait() {
            Ok(Some(status)) => self.problem(code, &status.to_string()),
            _ => self.problem(code, "it closed its output"),
        }
    }

    fn problem(&self, code: Code, cause: &str) -> Problem {
        self.log.record(Origin::Life, [cause]);
        self.connection.problem(code, &format!("command: {}\n{cause}", self.profile.command_line()))
    }

    async fn end(mut self) {
        // The family is listed while the process lives, before closing its input can orphan anything.
        let ward = self.ward;
        let ended = tokio::task::spawn_blocking(move || ward.end());
        let close_input = async {
            tokio::time::sleep(DRAIN).await;
            self.writer.abort();
            std::future::pending().await
        };
        tokio::select! { _ = ended => {}, () = close_input => {} }
        let _ = timeout(DRAIN, self.process.wait()).await;
        for task in [self.writer, self.stdout, self.stderr] {
            task.abort();
        }
        self.log.record(Origin::Life, ["ended"]);
    }
}

async fn finished(task: &mut JoinHandle<()>) {
    if !task.is_finished() {
        let _ = task.await;
    }
}

async fn write(
    mut stdin: ChildStdin,
    mut lines: mpsc::UnboundedReceiver<String>,
    log: Arc<WireLog>,
) {
    while let Some(mut line) = lines.recv().await {
        log.record(Origin::Host, [line.as_str()]);
        line.push('\n');
        if stdin.write_all(line.as_bytes()).await.is_err() {
            return;
        }
    }
}

async fn read(
    pipe: impl AsyncRead + Unpin,
    origin: Origin,
    log: Arc<WireLog>,
    handle: impl Fn(&Line),
) {
    let mut lines = Lines::new(pipe);
    while let Some(batch) = lines.next_batch().await {
        log.record(origin, batch.iter().map(|line| line.text.as_str()));
        batch.iter().for_each(&handle);
        // A flood from one agent must not hold up its own turn, or anyone else.
        tokio::task::yield_now().await;
    }
}
