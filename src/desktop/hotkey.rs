//! The global hotkey, which follows the configuration.

use global_hotkey::Error;
use global_hotkey::hotkey::HotKey;
use sidekicks::api::{Code, Problem};

use crate::platform;
use crate::wake::Waker;

/// Holds at most one hotkey.
pub struct Hotkey {
    /// Or why this desktop has no global hotkeys.
    manager: Result<platform::HotkeyManager, String>,
    wanted: Option<String>,
    held: Option<HotKey>,
    /// The page is recording a hotkey, and must be able to hear this one.
    is_paused: bool,
    problem: Option<Problem>,
}

impl Hotkey {
    /// Listens for presses, with no hotkey set yet.
    pub fn new(waker: Waker) -> Self {
        let manager = platform::listen_for_hotkeys(waker).map_err(|error| error.to_string());
        Self { manager, wanted: None, held: None, is_paused: false, problem: None }
    }

    /// Why the wanted hotkey does not work.
    pub fn problem(&self) -> Option<&Problem> {
        self.problem.as_ref()
    }

    /// Replaces the hotkey, if `wanted` is another.
    pub fn set(&mut self, wanted: Option<&str>) {
        if self.wanted.as_deref() != wanted {
            self.wanted = wanted.map(str::to_owned);
            self.take_wanted();
            self.problem.iter().for_each(|problem| tracing::warn!(%problem, "no hotkey"));
        }
    }

    /// Lets go of the hotkey, or takes it again.
    pub fn pause(&mut self, is_paused: bool) {
        if std::mem::replace(&mut self.is_paused, is_paused) != is_paused {
            self.take_wanted();
            tracing::info!(is_paused, "recording a hotkey");
        }
    }

    /// Tries again for a hotkey that another app held, and may have let go of.
    pub fn retry(&mut self) {
        if self.problem.as_ref().is_some_and(|problem| problem.code == Code::HotkeyTaken) {
            self.take_wanted();
        }
    }

    fn take_wanted(&mut self) {
        if let (Ok(manager), Some(old)) = (&self.manager, self.held.take())
            && let Err(error) = manager.unregister(old)
        {
            tracing::warn!(%error, "the old hotkey stays taken");
        }
        self.problem = None;
        let Some(text) = self.wanted.as_ref().filter(|_| !self.is_paused) else { return };
        match self.register(text) {
            Ok(hotkey) => {
                tracing::info!("the hotkey is {text}");
                self.held = Some(hotkey);
            }
            Err(problem) => self.problem = Some(problem.with("hotkey", text)),
        }
    }

    fn register(&self, text: &str) -> Result<HotKey, Problem> {
        let hotkey = parse(text)?;
        let unavailable = |reason| Problem::new(Code::HotkeyUnavailable).because(reason);
        match self.manager.as_ref().map_err(unavailable)?.register(hotkey) {
            Ok(()) => Ok(hotkey),
            Err(Error::AlreadyRegistered(_)) => Err(Code::HotkeyTaken.into()),
            Err(error) => Err(Problem::new(Code::HotkeyInvalid).because(error)),
        }
    }
}

fn parse(text: &str) -> Result<HotKey, Problem> {
    let invalid = || Problem::new(Code::HotkeyInvalid);
    let hotkey: HotKey = text.parse().map_err(|error| invalid().because(error))?;
    let key = hotkey.key.to_string();
    let is_function_key = key.strip_prefix('F').is_some_and(|number| number.parse::<u8>().is_ok());
    if hotkey.mods.is_empty() && !is_function_key {
        return Err(invalid().because("without a modifier, no other app could use that key"));
    }
    Ok(hotkey)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_hotkey_agree() {
        assert_eq!(parse("option + shift + space").unwrap(), parse("Alt+Shift+Space").unwrap());
        assert!(parse("F13").is_ok());
    }

    #[test]
    fn nonsense_and_keys_needed_for_typing_are_refused() {
        for text in ["", "Alt+", "Alt+Shift", "Alt+Banana", "A+B", "F", "Space"] {
            assert_eq!(parse(text).unwrap_err().code, Code::HotkeyInvalid, "{text}");
        }
    }
}
