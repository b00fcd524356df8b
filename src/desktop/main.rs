//! The menu-bar app: a tray icon and a popover, in front of the runtime's socket.
//!
//! Background threads post a [`wake::Wake`] to the window thread, where [`app`] acts on it.

mod app;
mod assets;
mod attaching;
mod configurations;
mod connection;
mod dialogs;
mod hotkey;
mod instance;
mod language;
mod layout;
mod menu;
mod notices;
mod opener;
mod page;
mod placement;
mod popover;
mod relay;
mod replies;
mod summary;
mod tray;
mod visibility;
mod wake;

#[cfg_attr(target_os = "linux", path = "platform/linux.rs")]
#[cfg_attr(target_os = "macos", path = "platform/macos.rs")]
mod platform;

use std::process::ExitCode;

use clap::Parser;
use sidekicks::api::{Code, Problem};
use sidekicks::secrets::Secrets;

use instance::Claim;

/// The menu-bar app of Sidekicks. A bare `sidekicks` starts it.
#[derive(Parser)]
#[command(name = "sidekicks-desktop", version)]
struct Arguments {
    /// Open the popover at once.
    #[arg(long)]
    show: bool,
}

fn main() -> ExitCode {
    match launch(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(problem) => {
            eprintln!("{problem}");
            ExitCode::FAILURE
        }
    }
}

/// Returns only if this process does not become the app.
fn launch(arguments: &Arguments) -> Result<(), Problem> {
    let paths = configurations::for_this_launch()
        .map_err(|error| Problem::new(Code::DataFolder).with("folder", "~").because(error))?;
    platform::connect_display()?;
    let Claim::First(_lock) = instance::claim(&paths)? else {
        return Ok(());
    };
    // Asked before the runtime starts, since that writes the starter file.
    let first_run = paths.config().symlink_metadata().is_err();
    sidekicks::logs::init(&paths, "desktop", Secrets::default());
    app::run(paths, arguments.show || first_run)
}
