//! Child processes: starting them apart from the terminal, and making sure that they end.

mod family;
mod keeper;

use std::os::unix::process::CommandExt;
use std::process::Command;

pub use family::{is_running, resident_sizes};
pub use keeper::{Keeper, Ward, keep};

/// Set in the environment of every agent, and so of all that it starts.
pub const MARK_VARIABLE: &str = "SIDEKICKS_CHILD";

/// Whether this process was started by an agent, directly or not.
pub fn is_marked() -> bool {
    std::env::var_os(MARK_VARIABLE).is_some()
}

/// Gives the child a session and process group of its own, out of reach of the terminal and its signals.
pub fn detach(command: &mut Command) -> &mut Command {
    // SAFETY: `setsid` is a single system call that is safe between fork and exec, and nothing is allocated.
    unsafe { command.pre_exec(|| rustix::process::setsid().map(drop).map_err(Into::into)) }
}
