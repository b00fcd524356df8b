//! The browser's activity log, and the day's count of automated actions.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::keys::Kind;
use super::{Store, Write};
use crate::api::{BrowserEntry, MessageId, Problem};

/// The name of the one count.
const LATEST: &str = "latest";

/// The automated actions of one day.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BrowserUsage {
    /// In the person's time zone.
    pub day: Date,
    /// On any site.
    pub actions: usize,
    /// Those of them that were on a sensitive site.
    pub sensitive: usize,
}

impl Store {
    /// The latest `limit` entries, newest first.
    pub fn browser_log(&self, limit: usize) -> Result<Vec<BrowserEntry>, Problem> {
        self.all(Kind::BrowserEntry).rev().take(limit).collect()
    }

    /// The count of the last day that had one.
    pub fn browser_usage(&self) -> Result<Option<BrowserUsage>, Problem> {
        self.get(&Kind::BrowserUsage.named(LATEST))
    }
}

impl Write {
    /// Adds an entry, or replaces the one with this id.
    pub fn browser_entry(&mut self, id: MessageId, entry: &BrowserEntry) {
        self.put(Kind::BrowserEntry.named(id.0.to_bytes()), entry);
    }

    /// Replaces the count.
    pub fn browser_usage(&mut self, usage: &BrowserUsage) {
        self.put(Kind::BrowserUsage.named(LATEST), usage);
    }
}
