//! Start at login: SMAppService in a macOS bundle, a LaunchAgent outside one, and XDG autostart on Linux.
//!
//! Each configuration has an entry of its own. Only `service` calls the system; the rest runs anywhere.

mod desktop_entry;
mod entry;
mod launch;
mod launch_agent;
#[cfg(target_os = "macos")]
mod service;

use std::io;

use entry::{Entry, Platform};
use launch::Launch;

use crate::api::{Code, Problem};
use crate::paths::{self, Paths};

/// The bundle's identifier, as in `packaging/macos/Info.plist`. LaunchAgents are named after it.
const BUNDLE_ID: &str = "app.sidekicks";

/// Whether a configuration starts at login.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// It does.
    On,
    /// It does not.
    Off,
    /// It will once the person allows it in System Settings. Only on macOS.
    NeedsApproval,
}

/// Whether the configuration of `paths` starts at login. Changes nothing.
pub fn status(paths: &Paths) -> Result<State, Problem> {
    let entry = locate(paths).map_err(failed)?;
    #[cfg(target_os = "macos")]
    let state = service::status(&entry);
    #[cfg(not(target_os = "macos"))]
    let state = entry.status();
    state.map_err(failed)
}

/// Turns start at login on or off for the configuration of `paths`, and returns the state that results.
pub fn set(paths: &Paths, on: bool) -> Result<State, Problem> {
    let entry = locate(paths).map_err(failed)?;
    #[cfg(target_os = "macos")]
    service::set(&entry, on).map_err(failed)?;
    #[cfg(not(target_os = "macos"))]
    entry.set(on).map_err(failed)?;
    status(paths)
}

fn locate(paths: &Paths) -> io::Result<Entry> {
    let (platform, folder, data) = if cfg!(target_os = "macos") {
        let folder = dirs::home_dir().map(|home| home.join("Library/LaunchAgents"));
        (Platform::Mac, folder, "~/Library/Application Support/Sidekicks")
    } else {
        let folder = dirs::config_dir().map(|config| config.join("autostart"));
        // Whatever XDG_DATA_HOME says now: a login may lack what a terminal has.
        (Platform::Linux, folder, "~/.local/share/sidekicks")
    };
    let folder = folder.ok_or_else(|| io::Error::other("the home folder is unknown; set HOME"))?;
    let defaults = Paths::new(&paths::default_config()?, data.as_ref())?;
    let launch = Launch::new(paths::sibling_executable("sidekicks")?, paths, &defaults);
    Ok(Entry::new(platform, &folder, launch))
}

fn failed(cause: io::Error) -> Problem {
    Problem::new(Code::AutostartFailed).because(cause)
}
