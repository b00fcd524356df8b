//! Deletes the built-in agent's file of a session once no record leads to it.

use std::path::PathBuf;

use ulid::Ulid;

use super::keys::Kind;
use super::{SessionRecord, Store, Write};

impl Store {
    /// The files of the sessions whose records `write` removes, or gives another session.
    ///
    /// Another agent's id names no file here. One that is no ULID must not become a path.
    pub(super) fn abandoned_sessions(&self, write: &Write) -> Vec<PathBuf> {
        let abandoned = write.of_kind(Kind::Session).filter_map(|(key, json)| {
            let old: SessionRecord = self.get(key).ok()??;
            let new = json.and_then(|json| serde_json::from_str::<SessionRecord>(json).ok());
            Ulid::from_string(&old.id).ok().filter(|_| new.is_none_or(|new| new.id != old.id))
        });
        abandoned.map(|id| crate::paths::session_file(&self.sessions, id)).collect()
    }
}
