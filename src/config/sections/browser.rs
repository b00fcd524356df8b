//! The `browser` section.

use std::time::Duration;

use super::settings::{count, duration};
use crate::config::Browser;
use crate::config::fault::{Fault, quote};
use crate::config::yaml::Entry;

const KEYS: [&str; 5] =
    ["pause", "daily_actions", "sensitive_sites", "sensitive_pause", "sensitive_daily_actions"];

pub(super) fn browser(section: &Entry) -> Result<Browser, Fault> {
    let (fields, default) = (section.fields(&KEYS)?, Browser::default());
    let sites = fields.get("sensitive_sites").items()?;
    let sites = sites.map(|sites| sites.iter().map(site).collect()).transpose()?;
    Ok(Browser {
        pause: pause(&fields.get("pause"))?.unwrap_or(default.pause),
        daily_actions: count(&fields.get("daily_actions"), 0)?.unwrap_or(default.daily_actions),
        sensitive_sites: sites.unwrap_or(default.sensitive_sites),
        sensitive_pause: pause(&fields.get("sensitive_pause"))?.unwrap_or(default.sensitive_pause),
        sensitive_daily_actions: count(&fields.get("sensitive_daily_actions"), 0)?
            .unwrap_or(default.sensitive_daily_actions),
    })
}

/// Unlike a timeout, it may be zero.
fn pause(entry: &Entry) -> Result<Option<Duration>, Fault> {
    match entry.text()? {
        Some("0" | "0s" | "0ms") => Ok(Some(Duration::ZERO)),
        _ => duration(entry),
    }
}

/// A pasted address stands for its site.
fn site(entry: &Entry) -> Result<String, Fault> {
    let text = entry.text()?.unwrap_or_default();
    let rest = text.split_once("://").map_or(text, |(_, rest)| rest);
    let site = rest.split(['/', '?', '#']).next().unwrap_or_default().to_lowercase();
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "*.-_:[]".contains(c);
    if site.is_empty() || !site.chars().all(is_plain) {
        return Err(entry
            .fault(format!("{} isn't a site.", quote(text)))
            .suggest("Write a name in ASCII, such as example.com or \"*bank*\"."));
    }
    Ok(site.trim_start_matches("www.").into())
}
