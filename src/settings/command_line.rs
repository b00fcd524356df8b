//! An agent's `command` and `args` as the two fields of its form, whichever way the file has them.

use std::path::Path;

use super::Settings;
use crate::api::{AgentForm, Code, Problem};
use crate::config::edit::{Draft, Written};
use crate::config::mask_written_arguments;
use crate::paths;
use crate::secrets::MASK;

impl Settings {
    /// The program and its arguments, as the form shows them.
    pub(super) fn shown_command(&self, draft: &Draft, agent: &str) -> (String, String) {
        let words = self.masked(&self.written_words(draft, agent));
        words.split_first().map(|(program, args)| (program.clone(), join(args))).unwrap_or_default()
    }

    /// Writes the command of `form` in the shape that the file gave it: as one line, or with `args`.
    pub(super) fn write_command(
        &self,
        draft: &mut Draft,
        opened: &AgentForm,
        form: &AgentForm,
    ) -> Result<(), Problem> {
        let written = self.written_words(draft, &form.name);
        let shown = self.masked(&written);
        let (old_program, old_args) = shown.split_at(shown.len().min(1));
        let mut words = if form.command == opened.command {
            old_program.to_vec()
        } else {
            self.split_command(form.command.trim())?
        };
        words.extend(if form.args == opened.args { old_args.to_vec() } else { split(&form.args)? });
        let words = unmasked(&words, &shown, &written)?;
        let Some((program, args)) = words.split_first() else { return Ok(()) };

        let key = |key| ["agents", form.name.as_str(), key];
        if !written.is_empty() && written_args(draft, &form.name).is_none() {
            return draft.set(&key("command"), join(&words).as_str());
        }
        draft.set(&key("command"), program.as_str())?;
        if written.get(1..) == Some(args) {
            Ok(())
        } else if args.is_empty() && !needs_quotes(program) {
            draft.remove(&key("args"))
        } else {
            draft.set(&key("args"), Written::list(args))
        }
    }

    fn written_words(&self, draft: &Draft, agent: &str) -> Vec<String> {
        let line = draft.text(&["agents", agent, "command"]);
        match written_args(draft, agent) {
            Some(args) => [line.to_owned()].into_iter().chain(args).collect(),
            None => self.split_command(line).unwrap_or_default(),
        }
    }

    /// As the configuration reads it: the path of a file that exists is one word, spaces and all.
    fn split_command(&self, line: &str) -> Result<Vec<String>, Problem> {
        let file =
            self.host.paths.config().with_file_name("").join(paths::expand_home(Path::new(line)));
        if line.contains('/') && file.is_file() { Ok(vec![line.into()]) } else { split(line) }
    }

    fn masked(&self, words: &[String]) -> Vec<String> {
        mask_written_arguments(words).iter().map(|word| self.without_credentials(word)).collect()
    }
}

fn written_args(draft: &Draft, agent: &str) -> Option<Vec<String>> {
    match draft.get(&["agents", agent, "args"])? {
        Written::Nothing(_) => None,
        Written::Text(line) => split(line).ok().filter(|_| !line.trim().is_empty()),
        Written::Section(_) => Some(Vec::new()),
        Written::List(items) => {
            let items = items.iter().filter(|it| **it != Written::Nothing(String::new()));
            Some(items.filter_map(Written::spelling).map(str::to_owned).collect())
        }
    }
}

/// `typed` with the secrets back in. A mask that was edited, or moved from its option, stands for nothing.
fn unmasked(
    typed: &[String],
    shown: &[String],
    written: &[String],
) -> Result<Vec<String>, Problem> {
    let option = |words: &[String], index: usize| {
        index.checked_sub(1).filter(|_| words[index] == MASK).map(|before| words[before].clone())
    };
    let mut unused: Vec<_> = (0..shown.len()).collect();
    let restore = |(index, word): (usize, &String)| {
        if !word.contains(MASK) {
            return Ok(word.clone());
        }
        let is_it =
            |old: &usize| shown[*old] == *word && option(shown, *old) == option(typed, index);
        let place = unused.iter().position(is_it).ok_or(Code::SettingMasked)?;
        Ok(written[unused.remove(place)].clone())
    };
    typed.iter().enumerate().map(restore).collect()
}

/// A line that was copied from a web page may have non-breaking spaces.
fn split(line: &str) -> Result<Vec<String>, Problem> {
    shell_words::split(&line.replace('\u{a0}', " ")).map_err(|_| Code::SettingQuote.into())
}

/// Quotes less than a shell needs, since `~` and `${NAME}` are read the same either way.
fn join(words: &[String]) -> String {
    let spell = |word: &String| {
        if needs_quotes(word) { format!("'{}'", word.replace('\'', r"'\''")) } else { word.clone() }
    };
    Vec::from_iter(words.iter().map(spell)).join(" ")
}

fn needs_quotes(word: &str) -> bool {
    word.is_empty() || word.contains(|c: char| c.is_whitespace() || "'\"\\#|&;<>".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_come_back_from_their_line() {
        let words = ["${A}", "~/b", "", "it's so", "#c", "|", "d\\e"].map(String::from);
        assert!(join(&words).starts_with("${A} ~/b '' "));
        assert_eq!(split(&join(&words)).unwrap(), words);
    }

    #[test]
    fn a_mask_gives_its_secret_back_only_where_it_stays_hidden() {
        let written = split("a --token one https://me:two@here").unwrap();
        let shown = mask_written_arguments(&written);
        let restored = |line: &str| {
            let typed = split(&line.replace('*', MASK)).unwrap();
            unmasked(&typed, &shown, &written).map(|it| join(&it)).map_err(|it| it.code)
        };
        assert_eq!(
            restored("b https://me:*@here --token *").unwrap(),
            "b https://me:two@here --token one"
        );
        for line in ["a --name *", "a https://me:*@there", "a --token * --token *"] {
            assert_eq!(restored(line), Err(Code::SettingMasked), "{line}");
        }
    }
}
