//! Where a provider's key is kept when it is not in the configuration: the Keychain on macOS, and a private file
//! in the data folder elsewhere. A temporary data folder has the file on macOS too, so that no test or trial touches
//! the person's keys. Every call may block, and the Keychain may ask the person first.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

use crate::api::{Code, Problem};
use crate::paths::{self, Paths};

type Keys = BTreeMap<String, String>;

/// The stored keys, by account. All configurations share them.
#[derive(Debug, Clone)]
pub struct KeyStore {
    file: PathBuf,
    #[cfg(target_os = "macos")]
    in_keychain: bool,
}

impl KeyStore {
    /// Nothing is opened or created yet.
    pub fn new(paths: &Paths) -> Self {
        Self {
            file: paths.home().join("keys.json"),
            #[cfg(target_os = "macos")]
            in_keychain: !is_scratch(paths.home()),
        }
    }

    /// `pasted` without the space, quotes and `Bearer` that get copied with a key.
    pub fn clean(pasted: &str) -> Result<&str, Problem> {
        let is_wrapping = |c: char| c.is_whitespace() || "\"'“”\u{feff}\u{200b}".contains(c);
        let key = pasted.trim_matches(is_wrapping);
        let key = key.strip_prefix("Bearer ").unwrap_or(key);
        let is_plain =
            (1..=8192).contains(&key.len()) && key.bytes().all(|byte| byte.is_ascii_graphic());
        is_plain.then_some(key).ok_or_else(|| Code::KeyMalformed.into())
    }

    /// Where the keys are, for people.
    pub fn place(&self) -> String {
        #[cfg(target_os = "macos")]
        if self.in_keychain {
            return "the Keychain".into();
        }
        paths::abbreviate(&self.file)
    }

    /// The key of `account`.
    pub fn get(&self, account: &str) -> Result<Option<String>, Problem> {
        #[cfg(target_os = "macos")]
        if self.in_keychain {
            return keychain::get(account).map_err(|error| self.failed(error));
        }
        Ok(self.read().map_err(|error| self.failed(error))?.remove(account))
    }

    /// Stores or replaces the key of `account`.
    pub fn set(&self, account: &str, key: &str) -> Result<(), Problem> {
        #[cfg(target_os = "macos")]
        if self.in_keychain {
            return keychain::set(account, key).map_err(|error| self.failed(error));
        }
        self.change(|keys| drop(keys.insert(account.into(), key.into())))
            .map_err(|error| self.failed(error))
    }

    /// Removes the key of `account`. False if there was none.
    pub fn remove(&self, account: &str) -> Result<bool, Problem> {
        #[cfg(target_os = "macos")]
        if self.in_keychain {
            return keychain::remove(account).map_err(|error| self.failed(error));
        }
        self.change(|keys| keys.remove(account).is_some()).map_err(|error| self.failed(error))
    }

    /// The keys that any of the person's programs could read and repeat. The Keychain gives away none.
    pub fn readable(&self) -> Vec<String> {
        self.read().unwrap_or_default().into_values().collect()
    }

    fn read(&self) -> io::Result<Keys> {
        let text = match fs::read_to_string(&self.file) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Keys::new()),
            text => text?,
        };
        // The parser's own words may quote a key.
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
            io::Error::other(format!("line {} is not what Sidekicks wrote", error.line()))
        })
    }

    fn change<T>(&self, edit: impl FnOnce(&mut Keys) -> T) -> io::Result<T> {
        let folder = self.file.parent().unwrap_or(&self.file);
        paths::create_private(folder)?;
        let turn = File::open(folder)?;
        turn.lock()?;
        let mut keys = self.read()?;
        let result = edit(&mut keys);
        let draft = self.file.with_added_extension("new");
        let mut file = paths::private_file().write(true).truncate(true).open(&draft)?;
        file.write_all(&serde_json::to_vec_pretty(&keys)?)?;
        file.sync_all()?;
        fs::rename(draft, &self.file).map(|()| result)
    }

    fn failed(&self, cause: impl std::fmt::Display) -> Problem {
        Problem::new(Code::KeyStoreFailed).with("place", self.place()).because(cause)
    }
}

/// Whether `home` is in a temporary folder, as that of a test is.
#[cfg(any(test, target_os = "macos"))]
fn is_scratch(home: &std::path::Path) -> bool {
    // The home is a real path, and on a Mac `/tmp` and `/var` are links into `/private`.
    ["/private/tmp", "/private/var/tmp", "/private/var/folders"]
        .iter()
        .any(|it| home.starts_with(it))
}

#[cfg(target_os = "macos")]
mod keychain {
    use security_framework::base::Result;
    use security_framework::passwords::{
        PasswordOptions, delete_generic_password, generic_password, set_generic_password,
    };

    const SERVICE: &str = "Sidekicks";
    /// `errSecItemNotFound`.
    const NOT_FOUND: i32 = -25300;

    pub(super) fn get(account: &str) -> Result<Option<String>> {
        match generic_password(PasswordOptions::new_generic_password(SERVICE, account)) {
            Ok(key) => Ok(Some(String::from_utf8_lossy(&key).into())),
            Err(error) if error.code() == NOT_FOUND => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub(super) fn set(account: &str, key: &str) -> Result<()> {
        set_generic_password(SERVICE, account, key.as_bytes())
    }

    pub(super) fn remove(account: &str) -> Result<bool> {
        match delete_generic_password(SERVICE, account) {
            Ok(()) => Ok(true),
            Err(error) if error.code() == NOT_FOUND => Ok(false),
            Err(error) => Err(error),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_temporary_data_folder_is_kept_from_the_keychain() {
        assert!(is_scratch("/private/tmp/sk-1/data".as_ref()));
        assert!(is_scratch("/private/var/folders/ab/T/.tmp1".as_ref()));
        assert!(!is_scratch("/Users/me/Library/Application Support/Sidekicks".as_ref()));
    }

    #[test]
    fn a_pasted_key_loses_its_wrapping_and_nothing_else_passes() {
        for pasted in ["sk-1", " sk-1\r\n", "\u{feff}\"sk-1\"\n", "Bearer sk-1", "“sk-1”\u{a0}"]
        {
            assert_eq!(KeyStore::clean(pasted), Ok("sk-1"), "{pasted:?}");
        }
        for pasted in ["", "\n", "sk-1\nsk-2", "export KEY=sk-1", "sk-…"] {
            assert!(KeyStore::clean(pasted).is_err(), "{pasted:?}");
        }
    }
}
