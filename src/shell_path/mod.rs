//! Finds programs and variables as a terminal would, even when the system launched us with a bare PATH.

mod capture;
mod login;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use indexmap::IndexSet;

use crate::api::{Code, Problem};
use crate::paths;

/// Five seconds in all, less the time to end a shell that hangs.
const TIME_LIMIT: Duration = Duration::from_millis(4750);

/// What a process searches when it has no PATH at all.
const SYSTEM_PATH: &str = "/usr/bin:/bin:/usr/sbin:/sbin";

type Variables = BTreeMap<OsString, OsString>;

/// Our environment, completed by that of the person's login shell. Cheap to clone.
#[derive(Clone)]
pub struct ShellEnvironment {
    shell: PathBuf,
    path: OsString,
    own: Arc<Variables>,
    login: Arc<Variables>,
    failure: Option<Problem>,
}

impl ShellEnvironment {
    /// Asks an interactive login shell, blocking for at most five seconds.
    ///
    /// `on_spawn` gets the shell's pid, which is also its process group. That group has been ended by the
    /// time this returns. If the shell gives no answer, the inherited PATH stays and [`Self::failure`] says why.
    pub fn probe(on_spawn: impl FnOnce(u32)) -> Self {
        let deadline = Instant::now() + TIME_LIMIT;
        Self::inherited().with_login(deadline, on_spawn)
    }

    /// Our own environment alone. No shell is started.
    pub fn inherited() -> Self {
        Self::from_variables(std::env::vars_os())
    }

    /// As [`Self::inherited`], for a process whose environment is `variables`.
    pub fn from_variables(
        variables: impl IntoIterator<Item = (impl Into<OsString>, impl Into<OsString>)>,
    ) -> Self {
        let own: Variables =
            variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        let set = |name: &str| own.get(OsStr::new(name)).filter(|value| !value.is_empty());
        Self {
            shell: set("SHELL").map_or_else(login::account_shell, PathBuf::from),
            path: join(&[set("PATH").map_or(SYSTEM_PATH.as_ref(), OsString::as_os_str)]),
            own: Arc::new(own),
            login: Arc::default(),
            failure: None,
        }
    }

    fn with_login(mut self, deadline: Instant, on_spawn: impl FnOnce(u32)) -> Self {
        // A start-up file that runs `sidekicks` would otherwise start shells without end.
        if self.own.contains_key(OsStr::new(login::PROBE_VARIABLE)) {
            return self;
        }
        match login::variables(&self.shell, &self.own, deadline, on_spawn) {
            Ok(login) => {
                if let Some(path) = login.get(OsStr::new("PATH")) {
                    self.path = join(&[path, &self.path]);
                }
                self.login = Arc::new(login);
            }
            Err(reason) => {
                let details = format!("{} {reason}", self.shell.display());
                self.failure = Some(Problem::new(Code::ShellProbe).because(details));
            }
        }
        self
    }

    /// The shell's PATH in front of ours, each folder once.
    pub fn path(&self) -> &OsStr {
        &self.path
    }

    /// A variable of our own environment, or else of the login shell's. `PATH` is [`Self::path`].
    pub fn variable(&self, name: &str) -> Option<String> {
        let name = OsStr::new(name);
        let value = if name == "PATH" {
            &self.path
        } else {
            self.own.get(name).or_else(|| self.login.get(name))?
        };
        Some(value.to_string_lossy().into_owned())
    }

    /// Every variable, as [`Self::variable`] gives it. Where a name comes twice, the later value holds.
    pub fn variables(&self) -> impl Iterator<Item = (&OsStr, &OsStr)> {
        let all = self.login.iter().chain(self.own.iter());
        let all = all.map(|(name, value)| (name.as_os_str(), value.as_os_str()));
        all.filter(|(name, _)| *name != login::PROBE_VARIABLE)
            .chain([("PATH".as_ref(), self.path())])
    }

    /// The executable that `command` names: a path, or a name on [`Self::path`].
    pub fn find_program(&self, command: &str) -> Option<PathBuf> {
        let folder = std::env::current_dir().unwrap_or_else(|_| "/".into());
        which::which_in(paths::expand_home(Path::new(command)), Some(&self.path), folder).ok()
    }

    /// The login shell: `$SHELL`, or else the one in the person's account.
    pub fn shell(&self) -> &Path {
        &self.shell
    }

    /// Why the shell gave no answer.
    pub fn failure(&self) -> Option<&Problem> {
        self.failure.as_ref()
    }
}

/// Leaves out the variables, which hold secrets.
impl fmt::Debug for ShellEnvironment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ShellEnvironment")
            .field("shell", &self.shell)
            .field("path", &self.path)
            .field("failure", &self.failure)
            .finish_non_exhaustive()
    }
}

/// Relative entries are dropped: they would find programs in whichever folder a channel works in.
fn join(lists: &[&OsStr]) -> OsString {
    let folders: IndexSet<PathBuf> = lists
        .iter()
        .flat_map(std::env::split_paths)
        .map(|folder| paths::expand_home(&folder))
        .filter(|folder| folder.is_absolute())
        .collect();
    std::env::join_paths(folders).unwrap_or_else(|_| SYSTEM_PATH.into())
}
