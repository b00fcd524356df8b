//! Starts the runtime in the background for a client that finds none.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::Client;
use crate::api::{Code, Problem};
use crate::paths::{self, Paths};
use crate::process;

/// How long another runtime may hold the lock without answering, as it does while it stops.
const HANDOVER: Duration = Duration::from_secs(15);

/// What a new runtime does when the configuration has an error.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BrokenConfig {
    /// It does not start, and the error is returned.
    Refuse,
    /// It starts without agents and lists the error, so that a window can show it until it is fixed.
    Tolerate,
}

impl Client {
    /// Connects to the runtime, starting it first if none is running.
    ///
    /// Warns on standard error of a runtime of another version, and of a damaged database that its start replaced.
    pub fn connect_or_start(paths: &Paths, broken: BrokenConfig) -> Result<Self, Problem> {
        let deadline = Instant::now() + HANDOVER;
        loop {
            if let Some(client) = Self::connect(paths)? {
                client.mismatch().iter().for_each(warn);
                return Ok(client);
            }
            if Instant::now() > deadline {
                return Err(failed("another process holds the lock and does not answer"));
            }
            match start(paths, broken).map_err(failed)? {
                Some(notice) if notice.tells_of_recovery() => warn(&notice),
                // The next start mends the damage that this one met.
                Some(Problem { code: Code::AlreadyRunning | Code::StoreDamaged, .. }) => {
                    std::thread::sleep(Duration::from_millis(50));
                }
                Some(problem) => return Err(problem),
                None => {}
            }
        }
    }
}

/// Runs `sidekicks serve --background`, and returns the reason if it does not come up, or its notice.
fn start(paths: &Paths, broken: BrokenConfig) -> io::Result<Option<Problem>> {
    let mut command = Command::new(paths::sibling_executable("sidekicks")?);
    command.args(["serve", "--background"]).envs(paths.environment());
    if broken == BrokenConfig::Tolerate {
        command.arg("--tolerate-broken-config");
    }
    // It outlives its caller, so it must hold none of the caller's pipes or folders.
    command.current_dir("/").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = process::detach(&mut command).spawn()?;

    let mut report = String::new();
    if let Some(stdout) = child.stdout.take() {
        BufReader::new(stdout).read_line(&mut report)?;
    }
    if report.is_empty() {
        return Err(io::Error::other(format!("it ended with {}", child.wait()?)));
    }
    std::thread::spawn(move || child.wait());
    Ok(serde_json::from_str(&report)?)
}

/// The background runtime's side: tells the client that started it how that went, then lets go of the pipe.
pub fn report_start(problem: Option<&Problem>) -> io::Result<()> {
    let told = writeln!(io::stdout(), "{}", serde_json::to_string(&problem)?);
    rustix::stdio::dup2_stdout(File::options().write(true).open("/dev/null")?)?;
    told
}

fn warn(problem: &Problem) {
    let _ = writeln!(io::stderr(), "warning: {}", problem.to_string().replace('\n', "\n  "));
}

fn failed(cause: impl std::fmt::Display) -> Problem {
    Problem::new(Code::RuntimeStartFailed).because(cause)
}
