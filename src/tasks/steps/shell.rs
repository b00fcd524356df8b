//! Runs `setup` and `checks`, as children that end with their step and with the app.

use std::io;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::AsyncReadExt;
use tokio::net::unix::pipe;
use tokio::process::{Child, Command};

use super::Work;
use crate::api::{TaskRun, TraceKind};
use crate::process::Ward;
use crate::tasks::machine::Setback;
use crate::tasks::{aside, spec};

/// How much of the end of a command's output is kept.
const MAX_OUTPUT_BYTES: usize = 8 << 10;
/// How long the output may stay open once the command and all that it started have been ended.
const DRAIN: Duration = Duration::from_millis(200);
/// These would point the command's git at another repository.
const GIT_PLACES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

impl Work {
    /// Runs `lines` one after another. Setup ends at its first failure, and every check runs.
    pub(super) async fn run_lines(
        &self,
        kind: TraceKind,
        lines: &[String],
        folder: &Path,
    ) -> Result<Vec<TaskRun>, Setback> {
        if lines.is_empty() {
            return Ok(Vec::new());
        }
        let (mut entry, stop) = (self.entry(kind), &self.context.stop);
        self.record(&entry).await?;
        for line in lines.iter().take_while(|_| !stop.is_cancelled()) {
            let (exit_code, output) =
                self.run_line(line, folder).await.unwrap_or_else(|it| (None, it.to_string()));
            tracing::info!(command = line, exit_code, "ran");
            let passed = exit_code == Some(0);
            entry.commands.push(TaskRun { command: line.clone(), passed, exit_code, output });
            if !passed && kind == TraceKind::Setup {
                break;
            }
        }
        let (runs, was_stopped) = (entry.commands.clone(), stop.is_cancelled());
        self.conclude(entry).await?;
        if was_stopped { Err(Setback::Stopped) } else { Ok(runs) }
    }

    async fn run_line(&self, line: &str, folder: &Path) -> io::Result<(Option<i32>, String)> {
        let mut ward = self.context.workshop.services.keeper.ward();
        let (mut child, mut pipe) = self.spawn(line, folder, &ward)?;
        child.id().into_iter().for_each(|pid| ward.started(pid));
        let limit = self.context.config.tasks.command_timeout;

        let mut bytes = Vec::new();
        let read = async {
            while pipe.read_buf(&mut bytes).await.is_ok_and(|count| count > 0) {
                if bytes.len() > 16 * MAX_OUTPUT_BYTES {
                    bytes.drain(..bytes.len() - 2 * MAX_OUTPUT_BYTES);
                }
            }
            std::future::pending().await
        };
        let wait = async {
            let exit = self
                .context
                .stop
                .run_until_cancelled(tokio::time::timeout(limit, child.wait()))
                .await;
            // What it left in the background must not go on changing the worktree.
            let _ = aside(move || ward.end()).await;
            exit
        };
        let exit = tokio::select! { exit = wait => exit, never = read => never };
        let _ = tokio::time::timeout(DRAIN, pipe.read_to_end(&mut bytes)).await;

        let output = spec::tail(&String::from_utf8_lossy(&bytes), MAX_OUTPUT_BYTES);
        Ok(match exit {
            Some(Ok(status)) => (status?.code(), output),
            Some(Err(_)) => {
                let limit = humantime::format_duration(limit);
                (
                    None,
                    format!(
                        "{output}\nIt was ended after {limit}, which is tasks.command_timeout."
                    ),
                )
            }
            None => (None, output),
        })
    }

    fn spawn(&self, line: &str, folder: &Path, ward: &Ward) -> io::Result<(Child, pipe::Receiver)> {
        let (output, input) = io::pipe()?;
        let mut command = std::process::Command::new("/bin/sh");
        command.args(["-c", line]).current_dir(folder).env_clear();
        let variables = self.context.workshop.services.shell.variables();
        let keeper = &self.context.workshop.services.keeper;
        let variables = variables
            .filter(|(name, _)| !keeper.withholds(name) || line.contains(&*name.to_string_lossy()));
        command.envs(variables.filter(|(name, _)| GIT_PLACES.iter().all(|place| name != place)));
        command.env("PWD", folder).env("NO_COLOR", "1");
        ward.prepare(command.stdin(Stdio::null()).stdout(input.try_clone()?).stderr(input));
        Ok((Command::from(command).spawn()?, pipe::Receiver::from_owned_fd(output.into())?))
    }
}
