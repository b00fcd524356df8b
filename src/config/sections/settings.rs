//! The `limits` and `preferences` sections, and the numbers, durations and choices in any section.

use std::time::Duration;

use crate::api::{Language, Preferences, Theme};
use crate::config::fault::{Fault, quote};
use crate::config::yaml::{Entry, fold_key};
use crate::config::{Limits, hotkey};

const LIMIT_KEYS: [&str; 9] = [
    "max_agents",
    "start_timeout",
    "idle_agent",
    "idle_session",
    "max_sessions",
    "max_handoffs",
    "max_steps",
    "query_timeout",
    "max_rows",
];
const LANGUAGES: [(&str, Language); 4] =
    [("auto", Language::Auto), ("en", Language::En), ("fr", Language::Fr), ("ko", Language::Ko)];
const THEMES: [(&str, Theme); 3] =
    [("system", Theme::System), ("light", Theme::Light), ("dark", Theme::Dark)];

const MAX_COUNT: usize = 1_000_000_000;
const MAX_RETENTION_DAYS: u32 = 36_500;
const SHORTEST: Duration = Duration::from_millis(1);
const LONGEST: Duration = Duration::from_secs(24 * 60 * 60);

pub(super) fn limits(section: &Entry) -> Result<Limits, Fault> {
    let fields = section.fields(&LIMIT_KEYS)?;
    let default = Limits::default();
    Ok(Limits {
        max_agents: count(&fields.get("max_agents"), 1)?.unwrap_or(default.max_agents),
        start_timeout: duration(&fields.get("start_timeout"))?.unwrap_or(default.start_timeout),
        idle_agent: duration(&fields.get("idle_agent"))?.unwrap_or(default.idle_agent),
        idle_session: duration(&fields.get("idle_session"))?.unwrap_or(default.idle_session),
        max_sessions: count(&fields.get("max_sessions"), 1)?.unwrap_or(default.max_sessions),
        max_handoffs: count(&fields.get("max_handoffs"), 0)?.unwrap_or(default.max_handoffs),
        max_steps: count(&fields.get("max_steps"), 1)?.unwrap_or(default.max_steps),
        query_timeout: duration(&fields.get("query_timeout"))?.unwrap_or(default.query_timeout),
        max_rows: count(&fields.get("max_rows"), 1)?.unwrap_or(default.max_rows),
    })
}

pub(super) fn preferences(section: &Entry) -> Result<Preferences, Fault> {
    let fields = section.fields(&["hotkey", "language", "theme", "retention_days"])?;
    let entry = fields.get("hotkey");
    let hotkey = match entry.text()? {
        None => Preferences::default().hotkey,
        Some(text) => hotkey::parse(text).map_err(|flaw| {
            let reason = format!("{} can't be the hotkey: {}", quote(text), flaw.reason);
            entry.fault(reason).suggest(flaw.suggestion)
        })?,
    };
    Ok(Preferences {
        hotkey,
        language: choice(&fields.get("language"), &LANGUAGES)?.unwrap_or_default(),
        theme: choice(&fields.get("theme"), &THEMES)?.unwrap_or_default(),
        retention_days: retention_days(&fields.get("retention_days"))?,
    })
}

/// `0` is refused: some would mean "keep nothing" by it, and others "keep everything".
fn retention_days(entry: &Entry) -> Result<Option<u32>, Fault> {
    let Some(text) = entry.text()? else { return Ok(None) };
    let lower = text.to_lowercase();
    if ["off", "none", "no", "false", "forever"].contains(&lower.as_str()) {
        return Ok(None);
    }
    let number = ["days", "day", "d", ".0"].iter().find_map(|unit| lower.strip_suffix(unit));
    match number.unwrap_or(&lower).trim().parse() {
        Ok(days @ 1..=MAX_RETENTION_DAYS) => Ok(Some(days)),
        _ => Err(entry
            .fault(format!("{} isn't a number of days that {} can be.", quote(text), entry.title()))
            .suggest(format!("Use a whole number from 1 to {MAX_RETENTION_DAYS}, or “off”."))),
    }
}

/// The one of `choices` that `entry` names.
pub(super) fn choice<T: Copy>(entry: &Entry, choices: &[(&str, T)]) -> Result<Option<T>, Fault> {
    let Some(text) = entry.text()? else { return Ok(None) };
    match choices.iter().find(|(name, _)| fold_key(name) == fold_key(text)) {
        Some((_, value)) => Ok(Some(*value)),
        None => Err(entry
            .fault(format!("{} isn't a choice for {}.", quote(text), entry.title()))
            .suggest_among(text, &Vec::from_iter(choices.iter().map(|(name, _)| name)))),
    }
}

/// A whole number of at least `least`.
pub(super) fn count(entry: &Entry, least: usize) -> Result<Option<usize>, Fault> {
    let Some(text) = entry.text()? else { return Ok(None) };
    // `12.0` is twelve, but `1.000` is a thousand in much of the world, so it is refused.
    let digits = text.strip_suffix(".0").unwrap_or(text).replace('_', "");
    match digits.parse() {
        Ok(number) if (least..=MAX_COUNT).contains(&number) => Ok(Some(number)),
        _ => Err(entry
            .fault(format!("{} isn't a number that {} can be.", quote(text), entry.title()))
            .suggest(format!("Use a whole number from {least} to {MAX_COUNT}, in digits only."))),
    }
}

/// An amount of money above zero. A currency sign is passed over, since the agent chooses the currency.
pub(super) fn amount(entry: &Entry) -> Result<Option<f64>, Fault> {
    let Some(text) = entry.text()? else { return Ok(None) };
    match text.trim_matches(['$', '€', '£', ' ']).parse::<f64>() {
        Ok(amount) if amount > 0.0 && amount.is_finite() => Ok(Some(amount)),
        _ => Err(entry
            .fault(format!("{} isn't an amount that {} can be.", quote(text), entry.title()))
            .suggest("Write a number above zero, such as 5 or 2.50.")),
    }
}

/// A time with units, or a bare number of seconds.
pub(super) fn duration(entry: &Entry) -> Result<Option<Duration>, Fault> {
    let Some(text) = entry.text()? else { return Ok(None) };
    let parsed = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&text.to_lowercase()).ok(),
    };
    match parsed {
        Some(duration) if (SHORTEST..=LONGEST).contains(&duration) => Ok(Some(duration)),
        _ => Err(entry
            .fault(format!("{} isn't a duration that {} can be.", quote(text), entry.title()))
            .suggest("Write a time from 1ms to 24h, such as 500ms, 60s or 2m.")),
    }
}
