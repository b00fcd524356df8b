//! What a valid configuration says. Types that are laid out as in the file also print it and describe it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};

use super::Tuning;
use super::credentials::{Substitutions, mask_arguments, mask_inside};
use crate::api::Preferences;

/// A validated configuration. The default is what an empty file gives.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Config {
    /// In the order of the file.
    pub agents: Vec<AgentConfig>,
    /// Only the declared ones, in the order of the file.
    pub channels: Vec<ChannelConfig>,
    /// Caps and timeouts.
    pub limits: Limits,
    /// Hotkey, language and theme.
    pub preferences: Preferences,
    /// Model servers, by name.
    pub providers: BTreeMap<String, Provider>,
    /// Tool servers, by name.
    pub mcp_servers: BTreeMap<String, Program>,
    /// Databases, by name.
    pub sources: BTreeMap<String, Source>,
    /// Who does what in a coding task.
    pub tasks: Tasks,
    /// The limits of automation in the browser.
    pub browser: super::Browser,
    /// The values that came from `${VARIABLE}`, kept so that they can be masked.
    pub substitutions: Substitutions,
}

/// One agent.
#[derive(Debug, Clone, PartialEq)]
pub struct AgentConfig {
    /// As spelled in the file, without a leading `@`.
    pub name: String,
    /// What runs.
    pub kind: AgentKind,
    /// What it is told before its first prompt.
    pub instructions: Option<String>,
    /// When its process starts.
    pub start: Start,
    /// What it may do without asking.
    pub permissions: Permissions,
    /// Toolkits, and names from `mcp_servers`.
    pub tools: Vec<String>,
    /// What it may spend in a day before it asks, in the currency that it reports.
    pub max_daily_cost: Option<f64>,
    /// It runs in a container or on another machine.
    pub remote: bool,
}

/// What an agent runs as.
#[derive(Debug, Clone, PartialEq)]
pub enum AgentKind {
    /// Any program that speaks ACP.
    Program(Program),
    /// Our own agent.
    Builtin {
        /// A name from `providers`, or a preset.
        provider: String,
        /// The provider's name for the model.
        model: Option<String>,
        /// How the model is used.
        tuning: Tuning,
    },
}

/// A program to run, with `${VARIABLE}` and `~` expanded.
#[derive(Clone, PartialEq, Eq)]
pub struct Program {
    /// A name to find on PATH, or an absolute path.
    pub command: String,
    /// Its arguments.
    pub args: Vec<String>,
    /// Added to its environment.
    pub env: BTreeMap<String, String>,
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program")
            .field("command", &mask_inside(&self.command))
            .field("args", &mask_arguments(&self.args))
            .field("env", &self.env.keys())
            .finish()
    }
}

/// When an agent's process starts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Start {
    /// Warm from launch.
    #[default]
    Eager,
    /// On first use.
    Lazy,
}

/// How an agent's requests for permission are answered.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Permissions {
    /// The person decides.
    #[default]
    Ask,
    /// Reading is allowed, and the rest denied.
    ReadOnly,
    /// Everything is allowed.
    Allow,
}

/// One declared channel.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChannelConfig {
    /// As spelled in the file, without a leading `#`.
    pub name: String,
    /// Its members, spelled as they spell themselves. `None` means every agent.
    pub agents: Option<Vec<String>>,
    /// The absolute folder that its sessions work in.
    pub cwd: Option<PathBuf>,
    /// The team that it belongs to.
    pub team: Option<String>,
}

/// Caps and timeouts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(default, deny_unknown_fields))]
pub struct Limits {
    /// The most agent processes at once.
    #[cfg_attr(test, schemars(range(min = 1)))]
    pub max_agents: usize,
    /// How long an agent may take to get ready.
    #[serde(serialize_with = "duration")]
    #[cfg_attr(test, schemars(with = "super::schema::Duration"))]
    pub start_timeout: Duration,
    /// How long a lazy agent keeps running unused.
    #[serde(serialize_with = "duration")]
    #[cfg_attr(test, schemars(with = "super::schema::Duration"))]
    pub idle_agent: Duration,
    /// How long a session stays open unused.
    #[serde(serialize_with = "duration")]
    #[cfg_attr(test, schemars(with = "super::schema::Duration"))]
    pub idle_session: Duration,
    /// The most sessions that one agent keeps open, unless more are in use.
    #[cfg_attr(test, schemars(range(min = 1)))]
    pub max_sessions: usize,
    /// Agent-to-agent turns per message from a person.
    pub max_handoffs: usize,
    /// Model calls per turn of the built-in agent.
    #[cfg_attr(test, schemars(range(min = 1)))]
    pub max_steps: usize,
    /// How long a database query may run.
    #[serde(serialize_with = "duration")]
    #[cfg_attr(test, schemars(with = "super::schema::Duration"))]
    pub query_timeout: Duration,
    /// The most rows that a query returns.
    #[cfg_attr(test, schemars(range(min = 1)))]
    pub max_rows: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_agents: 12,
            start_timeout: Duration::from_secs(60),
            idle_agent: Duration::from_secs(30 * 60),
            idle_session: Duration::from_secs(15 * 60),
            max_sessions: 8,
            max_handoffs: 4,
            max_steps: 10,
            query_timeout: Duration::from_secs(30),
            max_rows: 1000,
        }
    }
}

pub(super) fn duration<S: Serializer>(
    duration: &Duration,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match duration.subsec_millis() {
        0 => serializer.collect_str(&format_args!("{}s", duration.as_secs())),
        _ => serializer.collect_str(&format_args!("{}ms", duration.as_millis())),
    }
}

fn optional_duration<S: Serializer>(
    value: &Option<Duration>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match value {
        Some(value) => duration(value, serializer),
        None => serializer.serialize_none(),
    }
}

/// A model server with an OpenAI-compatible API.
#[derive(Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub struct Provider {
    /// Its address. A provider with the name of a preset needs none.
    pub base_url: Option<String>,
    /// Its key, best given as "${VARIABLE}".
    pub api_key: Option<String>,
    /// How long it may make no progress with an answer.
    #[serde(serialize_with = "optional_duration")]
    #[cfg_attr(test, schemars(with = "Option<super::schema::Duration>"))]
    pub stall_timeout: Option<Duration>,
}

impl fmt::Debug for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let base_url = self.base_url.as_deref().map(mask_inside);
        f.debug_struct("Provider").field("base_url", &base_url).finish_non_exhaustive()
    }
}

/// A database.
#[derive(Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub struct Source {
    /// A `postgres://` or `mysql://` address, or the path of an SQLite file.
    pub url: String,
    /// The only channels whose agents may ask it. Without this key, all of them.
    #[cfg_attr(test, schemars(with = "Option<super::schema::List>"))]
    pub channels: Option<Vec<String>>,
    /// Functions that queries may call, beside the harmless built-in ones.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, schemars(with = "Option<super::schema::List>"))]
    pub functions: Vec<String>,
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("url", &mask_inside(&self.url)).finish_non_exhaustive()
    }
}

/// Who does what in a coding task.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(default, deny_unknown_fields))]
pub struct Tasks {
    /// Writes the plan.
    #[cfg_attr(test, schemars(with = "Option<super::schema::Role>"))]
    pub planner: Option<TaskRole>,
    /// Writes the code.
    #[cfg_attr(test, schemars(with = "Option<super::schema::Role>"))]
    pub coder: Option<TaskRole>,
    /// Approves or rejects it.
    #[cfg_attr(test, schemars(with = "Option<super::schema::Role>"))]
    pub reviewer: Option<TaskRole>,
    /// Repairs what was rejected.
    #[cfg_attr(test, schemars(with = "Option<super::schema::Role>"))]
    pub fixer: Option<TaskRole>,
    /// Shell lines that run once in each new worktree.
    #[cfg_attr(test, schemars(with = "super::schema::List"))]
    pub setup: Vec<String>,
    /// Shell lines that must succeed.
    #[cfg_attr(test, schemars(with = "super::schema::List"))]
    pub checks: Vec<String>,
    /// The most rounds of review and repair.
    #[cfg_attr(test, schemars(range(min = 1)))]
    pub max_qa_rounds: usize,
    /// The most phases that run at once.
    #[cfg_attr(test, schemars(range(min = 1)))]
    pub max_workers: usize,
    /// The first words of commands that agents may run unasked, beside those of the project's stack.
    #[cfg_attr(test, schemars(with = "super::schema::List"))]
    pub allow: Vec<String>,
    /// How long a task may work before it needs you.
    #[serde(serialize_with = "optional_duration")]
    #[cfg_attr(test, schemars(with = "Option<super::schema::Duration>"))]
    pub max_time: Option<Duration>,
    /// What a task may spend before it needs you, in the currency that its agents report.
    pub max_cost: Option<f64>,
    /// How long one line of `setup` or `checks` may run.
    #[serde(serialize_with = "duration")]
    #[cfg_attr(test, schemars(with = "super::schema::Duration"))]
    pub command_timeout: Duration,
}

impl Default for Tasks {
    fn default() -> Self {
        Self {
            planner: None,
            coder: None,
            reviewer: None,
            fixer: None,
            setup: Vec::new(),
            checks: Vec::new(),
            max_qa_rounds: 50,
            max_workers: 3,
            allow: Vec::new(),
            max_time: None,
            max_cost: None,
            command_timeout: Duration::from_secs(30 * 60),
        }
    }
}

/// The agent that plays one part in a task.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub struct TaskRole {
    /// A name from `agents`.
    pub agent: String,
    /// The model to ask it for.
    pub model: Option<String>,
    /// How hard it should think: a level, or a number of tokens.
    #[cfg_attr(test, schemars(with = "Option<super::schema::Text>"))]
    pub thinking: Option<String>,
}
