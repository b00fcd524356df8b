//! The log of database queries.

use std::ops::Bound;

use super::keys::{self, Kind};
use super::{Store, Write, records};
use crate::api::{AuditEntry, MessageId, Problem};

impl Store {
    /// The latest `limit` entries older than `before`, the latest first. One that is damaged is passed over.
    pub fn audit(
        &self,
        before: Option<MessageId>,
        limit: usize,
    ) -> Result<Vec<(MessageId, AuditEntry)>, Problem> {
        let end = before.map_or(Bound::Included(Kind::Query.named([u8::MAX; 16])), |id| {
            Bound::Excluded(key(id))
        });
        let mut found = Vec::new();
        for entry in self.db.range((Bound::Included(Kind::Query.named(b"")), end)).rev() {
            let (key, value) = entry?;
            if found.len() == limit {
                break;
            }
            let entry = records::decode(&value).inspect_err(|it| tracing::warn!("{it}"));
            found.extend(entry.ok().map(|entry| (keys::message_id(&key), entry)));
        }
        Ok(found)
    }
}

impl Write {
    /// Adds an entry, or replaces the one with `id`, which comes from [`Store::next_id`].
    pub fn audit(&mut self, id: MessageId, entry: &AuditEntry) {
        self.put(key(id), entry);
    }
}

fn key(id: MessageId) -> Vec<u8> {
    Kind::Query.named(id.0.to_bytes())
}
