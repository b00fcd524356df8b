//! Judges a command line, one simple command at a time.

use std::path::{Path, PathBuf};

use super::Doubt;
use super::line::{self, Joint, Simple, Word};
use super::list::{self, AllowList};
use super::reach::{Access, Reach};

const MAX_LINE_BYTES: usize = 256 << 10;
const MAX_WORD_BYTES: usize = 8 << 10;
/// How many shells may wrap one another.
const MAX_DEPTH: usize = 3;
/// How many folders a line may be in, depending on which `cd` succeeded.
const MAX_FOLDERS: usize = 16;
const SHELLS: [&str; 4] = ["sh", "bash", "zsh", "dash"];
const SYSTEM_FOLDERS: [&str; 4] = ["/bin/", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/"];

#[derive(Clone, Copy)]
pub(super) struct Bench<'a> {
    pub(super) reach: &'a Reach,
    pub(super) allowed: &'a AllowList,
    pub(super) depth: usize,
}

impl Bench<'_> {
    pub(super) fn line(self, text: &str, folder: &Path) -> Result<(), Doubt> {
        if folder == self.reach.top() && self.allowed.has_line(text) {
            return Ok(());
        }
        if text.len() > MAX_LINE_BYTES || self.depth > MAX_DEPTH {
            return Err(too_long());
        }
        let commands = line::parse(text)?;
        if commands.is_empty() {
            return Err(Doubt::Unnamed);
        }
        // A `cd` can fail or be skipped. Only what follows it by `&&` is sure to run in the new folder.
        let mut visited = vec![folder.to_owned()];
        let mut possible = visited.clone();
        let mut before = Joint::Next;
        for command in &commands {
            let entered = possible.iter().map(|folder| self.simple(command, folder));
            let entered: Vec<_> =
                entered.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
            visited.extend(entered.iter().cloned());
            visited.sort();
            visited.dedup();
            if visited.len() > MAX_FOLDERS {
                return Err(too_long());
            }
            let is_sure = matches!(before, Joint::Next | Joint::And) && command.then == Joint::And;
            match (entered.is_empty(), command.then) {
                (true, Joint::And | Joint::Pipe) => {}
                (false, _) if is_sure => possible = entered,
                _ => possible.clone_from(&visited),
            }
            before = command.then;
        }
        Ok(())
    }

    /// Returns the folder that the command changes to, if it is `cd`.
    fn simple(self, command: &Simple, folder: &Path) -> Result<Option<PathBuf>, Doubt> {
        if command.words.iter().chain(&command.files).any(|it| it.text.len() > MAX_WORD_BYTES) {
            return Err(too_long());
        }
        for file in &command.files {
            self.reach.argument(folder, file, Access::Write)?;
        }
        match (texts(&command.words).as_slice(), command.words.last()) {
            (["cd", name], Some(last)) if !last.is_pattern && !name.starts_with(['-', '+']) => {
                self.reach.enter(folder, Path::new(name)).map(Some)
            }
            (["cd", ..], _) => Err(Doubt::Command("cd".into())),
            (words, _) if folder == self.reach.top() && self.allowed.has_part(words) => Ok(None),
            _ => self.program(unwrapped(&command.words)?, folder).map(|()| None),
        }
    }

    fn program(self, words: &[Word], folder: &Path) -> Result<(), Doubt> {
        let mut texts = texts(words);
        let (Some(first), Some((_, mut arguments))) = (texts.first_mut(), words.split_first())
        else {
            return Err(Doubt::Unnamed);
        };
        *first = program_name(first);
        if let Some(script) = script(&texts).filter(|_| !words.iter().any(|it| it.is_pattern)) {
            return Self { depth: self.depth + 1, ..self }.line(script, folder);
        }
        let mut folder = folder.to_owned();
        loop {
            let skipped = match texts.as_slice() {
                ["git", "--no-pager", ..] => 1,
                ["git", "-C", name, ..] if !arguments[1].is_pattern => {
                    self.reach.file(&folder, Path::new(name), Access::Write)?;
                    folder.push(name);
                    2
                }
                _ => break,
            };
            texts.drain(1..=skipped);
            arguments = &arguments[skipped..];
        }
        let access = match texts.as_slice() {
            // Their arguments are only text, except that `printf -v` sets a variable.
            ["echo", ..] if !arguments.iter().any(|it| it.is_pattern) => return Ok(()),
            ["printf", format, ..] if !format.starts_with('-') && !arguments[0].is_pattern => {
                return Ok(());
            }
            ["rm" | "rmdir", ..] => Access::Remove,
            words if list::only_reads(words) => Access::Read,
            _ => Access::Write,
        };
        self.allowed.admit(&texts)?;
        arguments.iter().try_for_each(|word| self.reach.argument(&folder, word, access))
    }
}

/// The command behind harmless variables, `env`, `time` and `timeout`.
fn unwrapped(mut words: &[Word]) -> Result<&[Word], Doubt> {
    while let Some((first, rest)) = words.split_first() {
        let is_name = |it: &str| it.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        let is_duration = |it: &Word| it.text.trim_end_matches(['s', 'm']).parse::<u32>().is_ok();
        words = match (first.text.split_once('='), program_name(&first.text)) {
            (Some((name, value)), _) if is_name(name) => {
                if !list::is_harmless_variable(name, &first.text) || value.contains('/') {
                    return Err(Doubt::Variable(name.into()));
                }
                rest
            }
            (_, "env" | "time") => rest,
            (_, "timeout") if rest.first().is_some_and(is_duration) => &rest[1..],
            _ => break,
        };
    }
    Ok(words)
}

/// The line in `bash -lc LINE` and its like.
fn script<'a>(words: &[&'a str]) -> Option<&'a str> {
    let [shell, options @ .., last, script] = words else { return None };
    let is_plain = |option: &&str| {
        option
            .strip_prefix('-')
            .is_some_and(|it| !it.is_empty() && it.chars().all(|it| "celu".contains(it)))
    };
    let is_wrapper = SHELLS.contains(shell) && options.iter().chain([last]).all(is_plain);
    (is_wrapper && last.contains('c')).then_some(*script)
}

fn program_name(word: &str) -> &str {
    let name = SYSTEM_FOLDERS.iter().find_map(|folder| word.strip_prefix(folder));
    name.filter(|name| !name.contains('/')).unwrap_or(word)
}

fn texts(words: &[Word]) -> Vec<&str> {
    words.iter().map(|word| word.text.as_str()).collect()
}

fn too_long() -> Doubt {
    Doubt::Syntax("its length".into())
}
