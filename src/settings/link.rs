//! Makes the `sidekicks` command available in a terminal, with a link in the person's own folder for programs.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Settings;
use crate::api::{Code, CommandLink, Problem, SettingsReply};
use crate::paths;

const NAME: &str = "sidekicks";
/// It takes no password, unlike `/usr/local/bin`.
const FOLDER: &str = "~/.local/bin";

/// The link, which need not exist, and the real path of the executable that it is for.
struct Link {
    path: PathBuf,
    program: PathBuf,
}

impl Settings {
    /// How a terminal finds the command, after making or removing the link if `on` is given.
    pub fn link_command(&self, on: Option<bool>) -> Result<SettingsReply, Problem> {
        let path = paths::expand_home(FOLDER.as_ref()).join(NAME);
        let program = paths::sibling_executable(NAME).map_err(failed_at(&path))?;
        let link = Link { path, program };
        match on {
            Some(true) => link.make()?,
            Some(false) if link.exists() => link.remove()?,
            _ => {}
        }
        Ok(SettingsReply::Link { link: link.describe(self.host.shell.find_program(NAME)) })
    }
}

impl Link {
    fn exists(&self) -> bool {
        self.path.is_symlink() && self.is_program(&self.path)
    }

    fn is_program(&self, path: &Path) -> bool {
        fs::canonicalize(path).is_ok_and(|real| real == self.program)
    }

    /// Whether it is the link of a copy that has since been moved or deleted.
    fn is_left_over(&self) -> bool {
        fs::read_link(&self.path).is_ok_and(|target| target.ends_with(NAME))
            && matches!(self.path.try_exists(), Ok(false))
    }

    fn make(&self) -> Result<(), Problem> {
        if self.is_program(&self.path) {
            return Ok(());
        }
        if is_temporary(&self.program) {
            return Err(Code::LinkTemporary.into());
        }
        if self.is_left_over() {
            self.remove()?;
        }
        let folder = self.path.parent().unwrap_or(&self.path);
        fs::create_dir_all(folder).map_err(failed_at(&self.path))?;
        // The system itself refuses a name that is taken, so no file that appears meanwhile is lost.
        symlink(&self.program, &self.path).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => {
                Problem::new(Code::LinkTaken).with("file", paths::abbreviate(&self.path))
            }
            _ => failed_at(&self.path)(error),
        })
    }

    fn remove(&self) -> Result<(), Problem> {
        fs::remove_file(&self.path).map_err(failed_at(&self.path))
    }

    /// `found` is what the login shell runs by that name.
    fn describe(&self, found: Option<PathBuf>) -> CommandLink {
        let path = paths::abbreviate(&self.path);
        match (self.exists(), found.map(|it| (self.is_program(&it), paths::abbreviate(&it)))) {
            (true, Some((true, _))) => CommandLink::Linked { path },
            (true, Some((false, other))) => CommandLink::Shadowed { path, other },
            (true, None) => CommandLink::OffPath { path },
            (false, Some((true, path))) => CommandLink::Installed { path },
            (false, _) => CommandLink::Absent,
        }
    }
}

/// Whether macOS runs `program` from the disk image, or from the copy that Gatekeeper makes of a download.
fn is_temporary(program: &Path) -> bool {
    let text = program.to_string_lossy();
    text.starts_with("/Volumes/Sidekicks") || text.contains("/AppTranslocation/")
}

fn failed_at(link: &Path) -> impl Fn(io::Error) -> Problem {
    move |error| Problem::new(Code::LinkFailed).with("file", paths::abbreviate(link)).because(error)
}
