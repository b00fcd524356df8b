//! The `agents` section.

use super::names::{self, Known};
use super::settings::{amount, choice};
use super::{MAX_WARNINGS, Reader, tuning};
use crate::api::{Code, MAX_NAME_CHARS, Problem, name_key};
use crate::config::credentials::mask_inside;
use crate::config::fault::{Fault, quote};
use crate::config::yaml::{Entry, Fields, fold_key};
use crate::config::{AgentConfig, AgentKind, Permissions, Preset, Start};

const KEYS: [&str; 15] = [
    "command",
    "args",
    "env",
    "provider",
    "model",
    "thinking",
    "context_window",
    "tool_calls",
    "price",
    "instructions",
    "start",
    "permissions",
    "tools",
    "max_daily_cost",
    "remote",
];
const STARTS: [(&str, Start); 2] = [("eager", Start::Eager), ("lazy", Start::Lazy)];
const PERMISSIONS: [(&str, Permissions); 3] = [
    ("ask", Permissions::Ask),
    ("read-only", Permissions::ReadOnly),
    ("allow", Permissions::Allow),
];

const SWITCH: [(&str, bool); 4] = [("true", true), ("false", false), ("yes", true), ("no", false)];

/// Programs that run an agent somewhere else.
const REMOTE_RUNNERS: [&str; 5] = ["docker", "podman", "sbx", "ssh", "kubectl"];

/// `@all` mentions every agent, and `you` is the person.
const RESERVED: [&str; 2] = ["all", "you"];

/// Whether an agent can be called `name`.
pub fn is_agent_name(name: &str) -> bool {
    names::is_mentionable(name)
        && name.chars().count() <= MAX_NAME_CHARS
        && !RESERVED.contains(&name_key(name).as_str())
}

/// What an agent may refer to.
pub(super) struct Offered {
    providers: Known,
    tools: Known,
}

impl Offered {
    pub fn new<'a>(
        providers: impl Iterator<Item = &'a String>,
        mcp_servers: impl Iterator<Item = &'a String>,
    ) -> Self {
        let providers = Preset::all()
            .iter()
            .map(|preset| preset.name.as_str())
            .chain(providers.map(String::as_str));
        let tools = crate::api::TOOLKITS.iter().copied().chain(mcp_servers.map(String::as_str));
        Self {
            providers: Known::new("a preset or a name from “providers”", providers),
            tools: Known::new("a toolkit or a name from “mcp_servers”", tools),
        }
    }
}

impl Reader<'_> {
    pub(super) fn agents(
        &mut self,
        section: &Entry,
        offered: &Offered,
    ) -> Result<Vec<AgentConfig>, Fault> {
        let declared = names::declared(section)?.into_iter();
        declared.map(|(name, entry)| self.agent(name, &entry, offered)).collect()
    }

    fn agent(
        &mut self,
        name: String,
        entry: &Entry,
        offered: &Offered,
    ) -> Result<AgentConfig, Fault> {
        names::require_mentionable(&name, entry)?;
        if RESERVED.contains(&name_key(&name).as_str()) {
            let reason = format!("{} is reserved, and can't be an agent's name.", quote(&name));
            return Err(entry.key_fault(reason).suggest("Choose another name."));
        }
        if !entry.is_section() && KEYS.iter().any(|key| fold_key(key) == fold_key(&name)) {
            let reason = format!("{} stands where an agent's name belongs.", quote(&name));
            return Err(entry
                .key_fault(reason)
                .suggest("Indent it further, under the agent's name."));
        }
        let fields = entry.fields(&KEYS)?;
        let kind = self.agent_kind(&name, entry, &fields, offered)?;
        Ok(AgentConfig {
            remote: choice(&fields.get("remote"), &SWITCH)?.unwrap_or_else(|| looks_remote(&kind)),
            kind,
            instructions: self.instructions(&fields.get("instructions"))?,
            start: choice(&fields.get("start"), &STARTS)?.unwrap_or_default(),
            permissions: choice(&fields.get("permissions"), &PERMISSIONS)?.unwrap_or_default(),
            tools: offered.tools.find_all(&fields.get("tools"))?.unwrap_or_default(),
            max_daily_cost: amount(&fields.get("max_daily_cost"))?,
            name,
        })
    }

    /// "Post in #general" is valid YAML for "Post in", which is seldom what was meant.
    fn instructions(&mut self, entry: &Entry) -> Result<Option<String>, Fault> {
        let text = entry.prose()?;
        if entry.meets_hash() && self.doubts.len() < MAX_WARNINGS {
            let reason = format!("{} stops at the “#”, which starts a comment.", entry.title());
            self.doubts
                .push(entry.fault(reason).suggest("Put the text in quotes to keep all of it."));
        }
        Ok(text.map(str::to_owned))
    }

    fn agent_kind(
        &mut self,
        name: &str,
        entry: &Entry,
        fields: &Fields,
        offered: &Offered,
    ) -> Result<AgentKind, Fault> {
        let provider = fields.get("provider");
        match (fields.get("command").text()?, provider.text()?) {
            (Some(_), None) => {
                for key in ["model", "thinking", "context_window", "tool_calls", "price"] {
                    forbid(fields, key, "provider")?;
                }
                let program = self.program(fields)?;
                if !self.is_installed(&program) {
                    let missing = Problem::new(Code::AgentNotInstalled).with("agent", name);
                    self.warnings.push(missing.with("command", mask_inside(&program.command)));
                }
                Ok(AgentKind::Program(program))
            }
            (None, Some(written)) => {
                forbid(fields, "args", "command")?;
                forbid(fields, "env", "command")?;
                Ok(AgentKind::Builtin {
                    provider: offered.providers.find(written, &provider)?,
                    model: self.expanded_text(&fields.get("model"))?,
                    tuning: tuning::read(fields)?,
                })
            }
            (Some(_), Some(_)) => Err(provider
                .key_fault(format!("{} has both “command” and “provider”.", quote(name)))
                .suggest("Keep “command” to run a program, or “provider” for the built-in agent.")),
            (None, None) => Err(entry
                .key_fault(format!("{} has neither “command” nor “provider”.", quote(name)))
                .suggest("Add the program to run under its name, as in “command: opencode acp”.")),
        }
    }
}

fn looks_remote(kind: &AgentKind) -> bool {
    let is_runner = |command: &str| {
        command.rsplit('/').next().is_some_and(|name| REMOTE_RUNNERS.contains(&name))
    };
    matches!(kind, AgentKind::Program(program) if is_runner(&program.command))
}

/// Refuses `key`, which means something only beside `partner`.
fn forbid<'a>(fields: &Fields<'a>, key: &'a str, partner: &str) -> Result<(), Fault> {
    let entry = fields.get(key);
    if entry.is_absent() {
        return Ok(());
    }
    let reason = format!("“{key}” is only for an agent with a “{partner}”.");
    Err(entry
        .key_fault(reason)
        .suggest("Remove it. A program takes its settings from “args” and “env”."))
}
