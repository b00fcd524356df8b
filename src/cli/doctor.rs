//! `sidekicks doctor`: what was found and what is wrong. It starts no runtime and no agent.

use super::status::{agent_state, fetch};
use super::{FAILED, Failure, Outcome, WRONG_USAGE, output};
use crate::api::{Code, Problem, Status};
use crate::config::{self, AgentConfig, AgentKind, Loaded, Service};
use crate::paths::{Paths, abbreviate};
use crate::secrets::KeyStore;
use crate::shell_path::ShellEnvironment;
use crate::store;
use crate::transfer::{self, Backups, Left};

/// With less room than this, messages are about to be refused.
const LOW_ROOM_BYTES: u64 = 512 << 10;

/// The report so far. Each finding is printed as it is made.
struct Report {
    exit_status: u8,
}

pub(super) fn run(paths: &Paths) -> Outcome {
    let mut report = Report { exit_status: 0 };
    let shell = ShellEnvironment::probe(|_| {});
    report.finding("Shell", &shell.shell().display().to_string(), shell.failure())?;
    report.finding("PATH", &shell.path().display().to_string(), None)?;

    let status = fetch(paths);
    report.runtime(&status)?;
    let status = status.ok().flatten();
    match config::load(paths.config(), &shell) {
        Ok(loaded) => report.configuration(paths, &loaded, &shell, status.as_ref())?,
        Err(problem) => {
            report.finding("Configuration", &abbreviate(paths.config()), [&problem])?;
            report.exit_status = WRONG_USAGE;
        }
    }
    report.store(paths)?;
    report.backups(paths, status.as_ref())?;
    for left in Left::undeclined(paths) {
        report.finding("History", &output::describe(&left.offer()), None)?;
    }
    report.finding("Browser", &super::browser::finding(paths), None)?;
    report.finding("Logs", &abbreviate(&paths.logs()), None)?;
    if report.exit_status == 0 { Ok(()) } else { Err(Failure::Status(report.exit_status)) }
}

/// Only a preset is known to need a key.
fn key_problem(service: &Service, paths: &Paths, shell: &ShellEnvironment) -> Option<Problem> {
    match service.key_source(&KeyStore::new(paths), shell) {
        Ok(None) if service.key_variable().is_some() => {
            Some(Problem::new(Code::ProviderKeyMissing).with("provider", &service.name))
        }
        found => found.err(),
    }
}

impl Report {
    fn finding<'a>(
        &mut self,
        subject: &str,
        found: &str,
        problems: impl IntoIterator<Item = &'a Problem>,
    ) -> Outcome {
        let problems: String =
            problems.into_iter().map(|it| format!("\n  {}", output::describe(it))).collect();
        let sign = if problems.is_empty() { '✓' } else { '✗' };
        if !problems.is_empty() {
            self.exit_status = self.exit_status.max(FAILED);
        }
        output::line(&format!("{sign} {subject}: {found}{problems}"))
    }

    fn runtime(&mut self, status: &Result<Option<Status>, Problem>) -> Outcome {
        match status {
            Ok(Some(status)) => {
                let own = with_codes(
                    status,
                    &[
                        Code::ShellProbe,
                        Code::ConfigNotWatched,
                        Code::StoreFailed,
                        Code::DiskFull,
                        Code::DiskReadOnly,
                        Code::RuntimeOtherVersion,
                    ],
                );
                self.finding("Runtime", &format!("running (pid {})", status.pid), own)
            }
            Ok(None) => self.finding("Runtime", "not running", None),
            Err(problem) => self.finding("Runtime", "not answering", [problem]),
        }
    }

    fn configuration(
        &mut self,
        paths: &Paths,
        loaded: &Loaded,
        shell: &ShellEnvironment,
        status: Option<&Status>,
    ) -> Outcome {
        let Loaded { config, warnings } = loaded;
        let no_agents = config.agents.is_empty().then(|| Problem::new(Code::NoAgents));
        let (of_agents, others): (Vec<_>, Vec<_>) =
            warnings.iter().partition(|it| it.code == Code::AgentNotInstalled);
        self.finding(
            "Configuration",
            &abbreviate(paths.config()),
            others.into_iter().chain(&no_agents),
        )?;
        for agent in &config.agents {
            let warning = of_agents.iter().find(|it| it.params.get("agent") == Some(&agent.name));
            let key = config.builtin(agent).and_then(|it| key_problem(&it.service, paths, shell));
            self.agent(agent, warning.copied().or(key.as_ref()), shell, status)?;
        }
        self.hotkey(config.preferences.hotkey.as_deref(), status)
    }

    fn agent(
        &mut self,
        agent: &AgentConfig,
        warning: Option<&Problem>,
        shell: &ShellEnvironment,
        status: Option<&Status>,
    ) -> Outcome {
        let program = match &agent.kind {
            AgentKind::Program(program) => match shell.find_program(&program.command) {
                Some(path) => abbreviate(&path),
                None => program.command.clone(),
            },
            AgentKind::Builtin { provider, .. } => format!("built in, with {provider}"),
        };
        let live = status.and_then(|status| status.agents.iter().find(|it| it.name == agent.name));
        let state = live.map_or_else(|| "not started".into(), agent_state);
        let problem = live.and_then(|live| live.problem.as_ref()).or(warning);
        let notes = live.into_iter().flat_map(|live| &live.notes);
        let notes: String = notes.map(|note| format!("\n  {}", output::describe(note))).collect();
        self.finding(
            &format!("Agent {}", agent.name),
            &format!("{program}, {state}{notes}"),
            problem,
        )
    }

    fn hotkey(&mut self, hotkey: Option<&str>, status: Option<&Status>) -> Outcome {
        let codes = [
            Code::HotkeyInvalid,
            Code::HotkeyTaken,
            Code::HotkeyUnavailable,
            Code::TrayUnavailable,
        ];
        match (hotkey, status.filter(|status| status.desktop_pid.is_some())) {
            (None, _) => self.finding("Hotkey", "off", None),
            (Some(hotkey), Some(status)) => {
                self.finding("Hotkey", hotkey, with_codes(status, &codes))
            }
            (Some(hotkey), None) => {
                self.finding("Hotkey", &format!("{hotkey}, once the menu-bar app runs"), None)
            }
        }
    }

    fn backups(&mut self, paths: &Paths, status: Option<&Status>) -> Outcome {
        let backups = Backups::of(paths).list();
        let failed = status.map(|it| with_codes(it, &[Code::BackupFailed])).unwrap_or_default();
        let Some(latest) = backups.first() else {
            return self.finding("Backups", "none yet", failed);
        };
        let damaged = (!latest.is_intact()).then(|| Problem::new(Code::BackupDamaged));
        let found = format!("{}, the latest {}", backups.len(), super::backup::describe(latest));
        self.finding("Backups", &found, failed.into_iter().chain(&damaged))
    }

    fn store(&mut self, paths: &Paths) -> Outcome {
        let folder = abbreviate(&paths.store());
        match store::stored_version(&paths.store()) {
            Ok(Some(version)) => {
                let no_room = store::require_room(&paths.store(), LOW_ROOM_BYTES).err();
                let problems = [transfer::recovery_notice(paths), no_room];
                self.finding(
                    "Store",
                    &format!("{folder}, format {version}"),
                    problems.iter().flatten(),
                )
            }
            Ok(None) => self.finding("Store", &format!("{folder}, created on first use"), None),
            Err(problem) => self.finding("Store", &folder, [&problem]),
        }
    }
}

fn with_codes<'a>(status: &'a Status, codes: &[Code]) -> Vec<&'a Problem> {
    status.problems.iter().filter(|problem| codes.contains(&problem.code)).collect()
}
