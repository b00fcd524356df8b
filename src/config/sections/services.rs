//! The `providers`, `mcp_servers`, `sources` and `tasks` sections.

use std::collections::BTreeMap;

use url::Url;

use super::Reader;
use super::names::{self, Known};
use super::settings::{amount, count, duration};
use super::variables::Unset;
use crate::config::credentials::escape_password;
use crate::config::fault::{Fault, quote};
use crate::config::yaml::{Entry, Fields};
use crate::config::{Preset, Program, Provider, Source, TaskRole, Tasks};

const DATABASE_SCHEMES: [&str; 5] = ["postgres", "postgresql", "mysql", "mariadb", "sqlite"];

const TASK_KEYS: [&str; 12] = [
    "planner",
    "coder",
    "reviewer",
    "fixer",
    "setup",
    "checks",
    "max_qa_rounds",
    "max_workers",
    "allow",
    "max_time",
    "max_cost",
    "command_timeout",
];

impl Reader<'_> {
    pub(super) fn providers(
        &mut self,
        section: &Entry,
    ) -> Result<BTreeMap<String, Provider>, Fault> {
        self.by_name(section, |reader, name, entry| {
            let fields = entry.fields(&["base_url", "api_key", "stall_timeout"])?;
            if Preset::named(name).is_none() {
                require(entry, &fields, "base_url")?;
            }
            let base_url = fields.get("base_url");
            let address = base_url.text()?.map(|text| reader.expand(text, &base_url, Unset::Keep));
            let address = address.transpose()?;
            if let Some(address) = &address {
                check_address(address, &base_url, &["http", "https"])?;
            }
            Ok(Provider {
                base_url: address,
                api_key: reader.expanded_text(&fields.get("api_key"))?,
                stall_timeout: duration(&fields.get("stall_timeout"))?,
            })
        })
    }

    pub(super) fn mcp_servers(
        &mut self,
        section: &Entry,
    ) -> Result<BTreeMap<String, Program>, Fault> {
        let toolkits = Known::new("a toolkit", crate::api::TOOLKITS.iter().copied());
        self.by_name(section, |reader, name, entry| {
            if toolkits.contains(name) {
                let reason = format!("{} is the name of a built-in toolkit.", quote(name));
                return Err(entry.key_fault(reason).suggest("Choose another name."));
            }
            let fields = entry.fields(&["command", "args", "env"])?;
            require(entry, &fields, "command")?;
            reader.program(&fields)
        })
    }

    pub(super) fn sources(&mut self, section: &Entry) -> Result<BTreeMap<String, Source>, Fault> {
        self.by_name(section, |reader, _, entry| {
            let fields = entry.fields(&["url", "channels", "functions"])?;
            let (written, place) = (require(entry, &fields, "url")?, fields.get("url"));
            let mut url = reader.source_address(written, &place)?;
            // A connection string in keywords would be taken for a path, and shown with its password.
            let has_keywords =
                ["password=", "pwd=", "dbname="].iter().any(|it| url.to_lowercase().contains(it));
            if url.contains("://") || url.starts_with("${") || has_keywords {
                check_address(&url, &place, &DATABASE_SCHEMES)?;
            } else {
                url = reader.absolute(&url).to_string_lossy().into();
            }
            reader.substitutions.note_source(written);
            let functions = words(&fields.get("functions"))?.unwrap_or_default();
            Ok(Source { url, channels: words(&fields.get("channels"))?, functions })
        })
    }

    /// A variable that stands for the password may hold any sign, and nobody escapes those in their shell.
    fn source_address(&mut self, written: &str, entry: &Entry) -> Result<String, Fault> {
        let end = written.rfind("}@").filter(|_| written.contains("://"));
        let Some((start, end)) =
            end.and_then(|end| Some((written[..end].rfind(":${")? + 1, end + 1)))
        else {
            return self.expand(written, entry, Unset::Keep);
        };
        let mut expand = |text: &str| self.expand(text, entry, Unset::Keep);
        let before = expand(&written[..start])?;
        Ok(before + &escape_password(&expand(&written[start..end])?) + &expand(&written[end..])?)
    }

    pub(super) fn tasks(&mut self, section: &Entry, agents: &Known) -> Result<Tasks, Fault> {
        let fields = section.fields(&TASK_KEYS)?;
        let default = Tasks::default();
        Ok(Tasks {
            planner: self.role(&fields.get("planner"), agents)?,
            coder: self.role(&fields.get("coder"), agents)?,
            reviewer: self.role(&fields.get("reviewer"), agents)?,
            fixer: self.role(&fields.get("fixer"), agents)?,
            setup: shell_lines(&fields.get("setup"))?,
            checks: shell_lines(&fields.get("checks"))?,
            max_qa_rounds: count(&fields.get("max_qa_rounds"), 1)?.unwrap_or(default.max_qa_rounds),
            max_workers: count(&fields.get("max_workers"), 1)?.unwrap_or(default.max_workers),
            allow: shell_lines(&fields.get("allow"))?,
            max_time: duration(&fields.get("max_time"))?,
            max_cost: amount(&fields.get("max_cost"))?,
            command_timeout: duration(&fields.get("command_timeout"))?
                .unwrap_or(default.command_timeout),
        })
    }

    fn role(&mut self, entry: &Entry, agents: &Known) -> Result<Option<TaskRole>, Fault> {
        if !entry.is_section() {
            let agent = entry.text()?.map(|name| agents.find(name, entry)).transpose()?;
            return Ok(agent.map(|agent| TaskRole { agent, model: None, thinking: None }));
        }
        let fields = entry.fields(&["agent", "model", "thinking"])?;
        Ok(Some(TaskRole {
            agent: agents.find(require(entry, &fields, "agent")?, &fields.get("agent"))?,
            model: self.expanded_text(&fields.get("model"))?,
            thinking: fields.get("thinking").text()?.map(str::to_lowercase),
        }))
    }

    fn by_name<T>(
        &mut self,
        section: &Entry,
        read: impl Fn(&mut Self, &str, &Entry) -> Result<T, Fault>,
    ) -> Result<BTreeMap<String, T>, Fault> {
        let mut found = BTreeMap::new();
        for (name, entry) in names::declared(section)? {
            let value = read(self, &name, &entry)?;
            found.insert(name, value);
        }
        Ok(found)
    }
}

fn require<'a>(entry: &Entry, fields: &Fields<'a>, key: &'a str) -> Result<&'a str, Fault> {
    let missing = || entry.key_fault(format!("{} has no “{key}”.", entry.title()));
    fields.get(key).text()?.ok_or_else(|| missing().suggest(format!("Add “{key}” under it.")))
}

/// The names in a list. Also reads `one, two` without brackets.
fn words(list: &Entry) -> Result<Option<Vec<String>>, Fault> {
    let Some(items) = list.items()? else { return Ok(None) };
    let mut found = Vec::new();
    for item in &items {
        let names = item.literal()?.split(',').map(crate::api::bare_name);
        found.extend(names.filter(|name| !name.is_empty()).map(String::from));
    }
    Ok(Some(found))
}

/// The reasons never quote the address, which may hold a password.
fn check_address(address: &str, entry: &Entry, schemes: &[&str]) -> Result<(), Fault> {
    // An unset variable has its own warning, and leaves nothing to check.
    if address.contains("${") {
        return Ok(());
    }
    let scheme = address.split_once("://").map(|(scheme, _)| scheme.to_lowercase());
    if !scheme.is_some_and(|scheme| schemes.contains(&scheme.as_str())) {
        let reason = format!("{} isn't a kind of address that Sidekicks knows.", entry.title());
        return Err(entry
            .fault(reason)
            .suggest(format!("Start it with {}://.", schemes.join("://, "))));
    }
    Url::parse(address).map(drop).map_err(|error| {
        let reason = format!("{} isn't a valid address: {error}.", entry.title());
        entry.fault(reason).suggest("In a password, write “#” as %23, “/” as %2F and “?” as %3F.")
    })
}

/// These are left unexpanded, for the shell that runs them.
pub(in crate::config) fn shell_lines(list: &Entry) -> Result<Vec<String>, Fault> {
    let items = list.items()?.unwrap_or_default();
    items.iter().map(|item| Ok(item.literal()?.trim().to_owned())).collect()
}
