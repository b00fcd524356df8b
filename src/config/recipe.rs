//! A repository's own `.sidekicks.yaml`.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::fault::Fault;
use super::sections::shell_lines;
use super::yaml::{self, Entry, Node};
use super::{Tasks, file};
use crate::api::Problem;

/// What a repository says of how it is set up and checked. What it leaves out is the configuration's.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    setup: Option<Vec<String>>,
    checks: Option<Vec<String>>,
}

impl Recipe {
    /// The file's name, at the top of the repository.
    pub const FILE: &str = ".sidekicks.yaml";

    /// Reads the `bytes` of the file, which errors call `path`.
    pub fn read(bytes: &[u8], path: &Path) -> Result<Self, Problem> {
        if bytes.len() as u64 > file::MAX_FILE_BYTES {
            return Err(file::unreadable(path, "it is too large."));
        }
        let text = file::decode(bytes, path)?;
        yaml::parse(&text)
            .and_then(|root| Self::of(&root))
            .map_err(|it| it.into_problem(path, &text))
    }

    /// The keys may also stand under `tasks`, as they do in the configuration.
    fn of(root: &Node) -> Result<Self, Fault> {
        let top = Entry::root(root).fields(&["setup", "checks", "tasks"])?;
        let nested = top.get("tasks").fields(&["setup", "checks"])?;
        let list = |key| {
            let entry = [top.get(key), nested.get(key)].into_iter().find(|it| !it.is_absent());
            entry.map(|entry| shell_lines(&entry)).transpose()
        };
        Ok(Self { setup: list("setup")?, checks: list("checks")? })
    }

    /// The lines that run once in each new worktree.
    pub fn setup<'a>(&'a self, configured: &'a Tasks) -> &'a [String] {
        self.setup.as_ref().unwrap_or(&configured.setup)
    }

    /// The lines that must succeed.
    pub fn checks<'a>(&'a self, configured: &'a Tasks) -> &'a [String] {
        self.checks.as_ref().unwrap_or(&configured.checks)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repository_replaces_only_the_lists_that_it_has() {
        let configured =
            Tasks { setup: vec!["a".into()], checks: vec!["b".into()], ..Tasks::default() };
        let read = |text: &str| Recipe::read(text.as_bytes(), Path::new(Recipe::FILE));
        for text in ["\u{feff}checks: [make test]\r\n", "tasks:\n  checks: make test\n"] {
            let recipe = read(text).unwrap();
            assert_eq!(recipe.setup(&configured), ["a"]);
            assert_eq!(recipe.checks(&configured), ["make test"]);
        }
        assert!(read("setup: []").unwrap().setup(&configured).is_empty());
        assert_eq!(read("").unwrap(), Recipe::default());
        assert!(read("cheks: [a]").unwrap_err().to_string().contains("checks"));
    }
}
