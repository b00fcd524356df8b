//! Whether a name, an argument or a wildcard stays inside the worktree.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::Doubt;
use super::line::Word;
use crate::paths;

/// A wildcard that matches more than this is left to the person.
const MAX_MATCHES: usize = 2000;

/// What a call may do to the files that it names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
    /// As `Write`, and the worktree itself must not be what is named.
    Remove,
}

/// The worktree, by its real path.
pub(super) struct Reach(PathBuf);

impl Reach {
    pub(super) fn new(worktree: &Path) -> Result<Self, Doubt> {
        worktree.canonicalize().map(Self).map_err(|_| outside(worktree))
    }

    pub(super) fn top(&self) -> &Path {
        &self.0
    }

    /// `path` must lead inside the worktree, and for writing not into a `.git`, in any letter case.
    pub(super) fn file(&self, folder: &Path, path: &Path, access: Access) -> Result<(), Doubt> {
        let real = paths::confine(&self.0, &folder.join(path)).ok_or_else(|| outside(path))?;
        let mut inner = real.iter().skip(self.0.iter().count());
        let is_git = access != Access::Read && inner.any(|name| name.eq_ignore_ascii_case(".git"));
        if is_git || access == Access::Remove && real == self.0 {
            return Err(outside(path));
        }
        Ok(())
    }

    /// Any argument may be a file's name, or have one after `=`, `@` or a short option.
    pub(super) fn argument(&self, folder: &Path, word: &Word, access: Access) -> Result<(), Doubt> {
        let text = word.text.as_str();
        let mut names = vec![text];
        names.extend(text.match_indices(['=', '@']).map(|(at, _)| &text[at + 1..]));
        if let Some(options) = text.strip_prefix('-') {
            let letters = options.bytes().take_while(u8::is_ascii_alphabetic).count();
            names.extend((1..=letters).map(|count| &options[count..]));
        }
        if text.contains("://") && access != Access::Read {
            return Err(outside(Path::new(text)));
        }
        let is_no_file = |name: &str| {
            name.is_empty()
                || name == "/dev/null"
                || access == Access::Read && is_only_text(name, word)
        };
        for name in names.into_iter().filter(|name| !is_no_file(name)) {
            self.file(folder, Path::new(name), access)?;
        }
        if word.is_pattern { self.pattern(folder, text, access) } else { Ok(()) }
    }

    /// Where `cd` leads. A shell takes `..` off the name that it came by, which may be a symlink's.
    pub(super) fn enter(&self, folder: &Path, name: &Path) -> Result<PathBuf, Doubt> {
        let mut named = PathBuf::new();
        for component in folder.join(name).components() {
            match component {
                Component::ParentDir => drop(named.pop()),
                _ => named.push(component),
            }
        }
        self.file(folder, name, Access::Write)?;
        self.file(folder, &named, Access::Write).map(|()| named)
    }

    /// Checks all that the pattern could match, and some more.
    fn pattern(&self, folder: &Path, pattern: &str, access: Access) -> Result<(), Doubt> {
        let mut found = vec![PathBuf::from(if pattern.starts_with('/') { "/" } else { "" })];
        for part in pattern.split('/').filter(|part| !part.is_empty()) {
            let step = |path: &PathBuf| {
                let names = could_match(&folder.join(path), part);
                names.into_iter().map(|name| path.join(name)).collect::<Vec<_>>()
            };
            found = found.iter().flat_map(step).take(MAX_MATCHES + 1).collect();
            if found.len() > MAX_MATCHES {
                return Err(Doubt::Syntax(pattern.into()));
            }
        }
        found.iter().try_for_each(|path| {
            // The program would take such a file for an option.
            if path.to_string_lossy().starts_with('-') {
                return Err(Doubt::Syntax(pattern.into()));
            }
            self.file(folder, path, access)
        })
    }
}

/// The names in `folder` that begin and end as `part` does around its wildcards.
fn could_match(folder: &Path, part: &str) -> Vec<PathBuf> {
    let (Some(first), Some(last)) = (part.find(['*', '?', '[']), part.rfind(['*', '?', '[', ']']))
    else {
        return vec![part.into()];
    };
    let (start, end) = (&part[..first], &part[last + 1..]);
    let listed = fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.file_name());
    let fits = |name: &std::ffi::OsString| {
        let name = name.to_string_lossy();
        name.starts_with(start)
            && name.ends_with(end)
            && (!start.is_empty() || !name.starts_with('.'))
    };
    listed.chain(["..".into()]).filter(fits).map(PathBuf::from).collect()
}

/// In `grep /health`, the word only looks like a path: this computer has no such folder to read from.
fn is_only_text(name: &str, word: &Word) -> bool {
    let top: PathBuf = Path::new(name).components().take(2).collect();
    !word.is_pattern && top.is_absolute() && top.symlink_metadata().is_err()
}

fn outside(path: &Path) -> Doubt {
    Doubt::Outside(path.display().to_string())
}
