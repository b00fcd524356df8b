//! Starting and stopping: the bare command, `serve`, `toggle`, `restart` and `quit`.

use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::{Duration, Instant};

use super::arguments::Serve;
use super::{FAILED, Failure, Outcome, output};
use crate::api::{Code, Command, PopoverAction, Problem};
use crate::ipc::{self, BrokenConfig, Client};
use crate::paths::{self, CONFIG_VARIABLE, Paths};
use crate::{app, process};

/// Longer than the slowest orderly stop, in which an agent has to be killed.
const QUIT_TIMEOUT: Duration = Duration::from_secs(15);

/// Replaces this process with the menu-bar app, for the configuration that was `named`, if any.
pub(super) fn become_desktop(named: Option<&Paths>) -> Outcome {
    let mut desktop = desktop()?;
    desktop.envs(named.map(|paths| (CONFIG_VARIABLE, paths.config())));
    let error = desktop.exec();
    Err(window_failed(&desktop, &error))
}

/// Runs this command again by its real path, if it came through a link: macOS follows none to find the bundle.
///
/// Linux names the real path in any case.
pub(super) fn leave_link() -> Outcome {
    let own = std::env::current_exe()?;
    if !own.is_symlink() {
        return Ok(());
    }
    let mut real = std::process::Command::new(own.canonicalize()?);
    Err(real.args(std::env::args_os().skip(1)).exec().into())
}

pub(super) fn toggle(paths: &Paths) -> Outcome {
    if let Some(mut client) = Client::connect(paths)? {
        match client.call(Command::Popover { action: PopoverAction::Toggle }) {
            Err(problem) if problem.code == Code::NoDesktop => {}
            result => return Ok(result.map(drop)?),
        }
    }
    let mut desktop = desktop()?;
    desktop.arg("--show").envs(paths.environment()).current_dir("/");
    desktop.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let spawned = process::detach(&mut desktop).spawn();
    spawned.map(drop).map_err(|error| window_failed(&desktop, &error))
}

fn desktop() -> Result<std::process::Command, Failure> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if !cfg!(target_os = "macos") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        return Err(Problem::new(Code::NoDisplay).into());
    }
    Ok(std::process::Command::new(paths::sibling_executable("sidekicks-desktop")?))
}

fn window_failed(desktop: &std::process::Command, error: &std::io::Error) -> Failure {
    Problem::new(Code::WindowFailed)
        .because(format!("{}: {error}", desktop.get_program().display()))
        .into()
}

pub(super) fn serve(paths: &Paths, options: &Serve) -> Outcome {
    let broken =
        if options.tolerate_broken_config { BrokenConfig::Tolerate } else { BrokenConfig::Refuse };
    if !options.background {
        return Ok(app::serve(paths, broken, |problems| {
            problems.iter().for_each(output::warning);
            let config = paths::abbreviate(paths.config());
            output::notice(&format!(
                "Sidekicks is running with {config}. Press Ctrl-C to stop it."
            ));
        })?);
    }
    // The client that started us may have gone, and others can still use the runtime.
    let ready = |problems: &[Problem]| {
        drop(ipc::report_start(problems.iter().find(|it| it.tells_of_recovery())));
    };
    app::serve(paths, broken, ready).map_err(|problem| {
        let _ = ipc::report_start(Some(&problem));
        Failure::Status(FAILED)
    })
}

pub(super) fn restart(paths: &Paths, agent: String) -> Outcome {
    Client::connect_or_start(paths, BrokenConfig::Refuse)?.call(Command::RestartAgent { agent })?;
    Ok(())
}

/// Returns once the runtime, its agents and the menu-bar app have gone.
pub(super) fn quit(paths: &Paths) -> Outcome {
    let Some(mut client) = Client::connect(paths)? else {
        output::notice(&Problem::new(Code::NotRunning).title());
        return Ok(());
    };
    let pid = client.pid();
    let problems = super::status::of(&mut client).map(|it| it.problems).unwrap_or_default();
    if let Some(it) =
        problems.iter().find(|it| matches!(it.code, Code::DiskFull | Code::DiskReadOnly))
    {
        output::notice(&format!(
            "warning: {} Replies that still wait to be saved are lost.",
            it.title()
        ));
    }
    match client.call(Command::Quit) {
        // It was already stopping.
        Err(problem) if problem.code == Code::RuntimeLost => {}
        result => drop(result?),
    }
    drop(client);
    let deadline = Instant::now() + QUIT_TIMEOUT;
    while process::is_running(pid) || paths.try_lock("desktop")?.is_none() {
        if Instant::now() > deadline {
            return Err(Problem::new(Code::QuitTimeout).with("pid", pid).into());
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}
