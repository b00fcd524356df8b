//! Saved prompts.

use super::keys::Kind;
use super::{Store, Write};
use crate::api::{Problem, SavedPrompt};

impl Store {
    /// Every saved prompt, by name.
    pub fn saved_prompts(&self) -> Result<Vec<SavedPrompt>, Problem> {
        self.all(Kind::SavedPrompt).collect()
    }

    /// The one with this name, in any letter case.
    pub fn saved_prompt(&self, name: &str) -> Result<Option<SavedPrompt>, Problem> {
        self.get(&key(name))
    }
}

impl Write {
    /// Adds a prompt, or replaces the one with its name.
    pub fn saved_prompt(&mut self, prompt: &SavedPrompt) {
        self.put(key(&prompt.name), prompt);
    }

    /// Removes a prompt.
    pub fn remove_saved_prompt(&mut self, name: &str) {
        self.remove(key(name));
    }
}

fn key(name: &str) -> Vec<u8> {
    Kind::SavedPrompt.named(name.to_lowercase())
}
