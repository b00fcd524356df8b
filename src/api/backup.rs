//! The requests about backups.

use serde::{Deserialize, Serialize};

use super::{Code, Problem};

/// Each is answered with [`super::Reply::Done`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum BackupRequest {
    /// Makes a whole backup now. With `replace`, the older ones are then deleted.
    Create { replace: bool },
    /// The person has seen that a damaged database was replaced.
    Dismiss,
}

impl Problem {
    /// Whether it tells that a damaged database was replaced.
    pub fn tells_of_recovery(&self) -> bool {
        use Code::{StoreLost, StoreRestored, StoreRestoredInPart, StoreRestoredWhole};
        matches!(self.code, StoreLost | StoreRestored | StoreRestoredInPart | StoreRestoredWhole)
    }
}
