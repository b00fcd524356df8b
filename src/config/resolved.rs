//! The file as `check` prints it: defaults filled in, secrets masked. The JSON Schema describes these types.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::credentials::{mask_arguments, mask_inside, mask_named};
use super::{
    AgentConfig, AgentKind, ChannelConfig, Config, Limits, Permissions, Price, Program, Provider,
    Source, Start, Tasks, ToolCalls, Tuning,
};
use crate::api::Preferences;
use crate::secrets::{MASK, Secrets};

/// The configuration of Sidekicks. Every key is optional.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
#[cfg_attr(test, schemars(title = "Sidekicks configuration"))]
pub(super) struct File {
    /// The agents, by name.
    agents: Option<IndexMap<String, Agent>>,
    /// Model servers for the built-in agent, by name.
    providers: Option<BTreeMap<String, Provider>>,
    /// Tool servers that agents may use, by name.
    mcp_servers: Option<BTreeMap<String, Launch>>,
    /// The channels, by name. With none, `general` holds every agent.
    channels: Option<IndexMap<String, Option<Channel>>>,
    /// Databases, by name.
    sources: Option<BTreeMap<String, Source>>,
    /// Who does what in a coding task.
    tasks: Option<Tasks>,
    /// The limits of automation in the browser.
    browser: Option<super::Browser>,
    /// Caps and timeouts.
    limits: Option<Limits>,
    /// Hotkey, language and theme.
    #[cfg_attr(test, schemars(with = "Option<super::schema::Preferences>"))]
    preferences: Option<Preferences>,
}

/// An agent: a program with `command`, or the built-in one with `provider`.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
struct Agent {
    #[serde(flatten)]
    launch: Launch,
    /// A name from `providers`, or a preset such as `openrouter` or `ollama`.
    provider: Option<String>,
    /// The provider's name for the model.
    model: Option<String>,
    /// How hard the model thinks: `off`, `low`, `medium`, `high`, or a number of tokens.
    #[cfg_attr(test, schemars(with = "Option<super::schema::Text>"))]
    thinking: Option<String>,
    /// The model's window in tokens, for a provider that does not list it.
    #[cfg_attr(test, schemars(range(min = 1)))]
    context_window: Option<usize>,
    /// How the model is given its tools.
    tool_calls: Option<ToolCalls>,
    /// What the model costs, for a provider that does not say.
    price: Option<Price>,
    /// What the agent is told before its first prompt.
    instructions: Option<String>,
    /// When its process starts.
    start: Option<Start>,
    /// How its requests for permission are answered.
    permissions: Option<Permissions>,
    /// Toolkits (`data`, `memory`, `browser`), and names from `mcp_servers`.
    #[cfg_attr(test, schemars(with = "Option<super::schema::List>"))]
    tools: Vec<String>,
    /// What it may spend in a day before it asks, in the currency that it reports.
    max_daily_cost: Option<f64>,
    /// It runs in a container or on another machine, and is lent none of this one's files or terminals. True by default for `docker`, `podman`, `sbx`, `ssh` and `kubectl`.
    remote: Option<bool>,
}

/// A program to run.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
struct Launch {
    /// A name on PATH, or a path. Without `args`, it is split as a shell would.
    command: Option<String>,
    /// The program's arguments.
    #[cfg_attr(test, schemars(with = "Option<super::schema::List>"))]
    args: Option<Vec<String>>,
    /// Variables to add to its environment. "${NAME}" takes a value from your shell.
    #[cfg_attr(test, schemars(with = "Option<BTreeMap<String, Option<super::schema::Text>>>"))]
    env: Option<BTreeMap<String, String>>,
}

/// A conversation and who is in it.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
struct Channel {
    /// Its members. Without this key, every agent.
    #[cfg_attr(test, schemars(with = "Option<super::schema::List>"))]
    agents: Vec<String>,
    /// The folder that its agents work in. Without this key, an empty one of its own.
    cwd: Option<String>,
    /// The team that it belongs to.
    team: Option<String>,
}

impl Config {
    /// The configuration in the file's own layout, with defaults filled in and secrets masked.
    pub fn resolved_json(&self) -> Value {
        let mut json = serde_json::to_value(self.resolved()).unwrap_or_default();
        tidy(&mut json, &Mask::new(self.credentials()));
        json
    }

    /// [`Self::resolved_json`] as YAML.
    pub fn resolved_yaml(&self) -> String {
        serde_yaml::to_string(&self.resolved_json()).unwrap_or_default()
    }

    fn resolved(&self) -> File {
        let private = Mask::new(self.private_values());
        let general =
            [ChannelConfig { name: "general".into(), agents: None, cwd: None, team: None }];
        let channels = if self.channels.is_empty() { &general[..] } else { &self.channels };
        let mut preferences = self.preferences.clone();
        preferences.hotkey.get_or_insert_with(|| "none".into());
        let mut tasks = self.tasks.clone();
        for line in tasks.setup.iter_mut().chain(&mut tasks.checks).chain(&mut tasks.allow) {
            *line = mask_inside(line);
        }
        File {
            agents: Some(
                self.agents.iter().map(|a| (a.name.clone(), agent(a, &private))).collect(),
            ),
            providers: Some(map_values(&self.providers, |provider| Provider {
                base_url: provider.base_url.as_deref().map(mask_inside),
                api_key: provider.api_key.as_ref().map(|_| MASK.into()),
                stall_timeout: provider.stall_timeout,
            })),
            mcp_servers: Some(map_values(&self.mcp_servers, |program| launch(program, &private))),
            channels: Some(
                channels.iter().map(|c| (c.name.clone(), Some(self.channel(c)))).collect(),
            ),
            sources: Some(map_values(&self.sources, |source| Source {
                url: mask_inside(&source.url),
                ..source.clone()
            })),
            tasks: Some(tasks),
            browser: Some(self.browser.clone()),
            limits: Some(self.limits.clone()),
            preferences: Some(preferences),
        }
    }

    fn channel(&self, channel: &ChannelConfig) -> Channel {
        let everyone = || self.agents.iter().map(|agent| agent.name.clone()).collect();
        Channel {
            agents: channel.agents.clone().unwrap_or_else(everyone),
            cwd: channel.cwd.as_ref().map(|cwd| cwd.to_string_lossy().into()),
            team: channel.team.clone(),
        }
    }
}

fn agent(agent: &AgentConfig, private: &Mask) -> Agent {
    let (launch, provider, model, tuning) = match &agent.kind {
        AgentKind::Program(program) => (launch(program, private), None, None, Tuning::default()),
        AgentKind::Builtin { provider, model, tuning } => {
            (Launch::default(), Some(provider.clone()), model.clone(), *tuning)
        }
    };
    Agent {
        launch,
        provider,
        model,
        thinking: Some(tuning.thinking)
            .filter(|it| *it != Default::default())
            .map(|it| it.to_string()),
        context_window: tuning.context_window,
        tool_calls: Some(tuning.tool_calls).filter(|it| *it != ToolCalls::Auto),
        price: tuning.price,
        instructions: agent.instructions.clone(),
        start: Some(agent.start),
        permissions: Some(agent.permissions),
        tools: agent.tools.clone(),
        max_daily_cost: agent.max_daily_cost,
        remote: Some(agent.remote),
    }
}

fn launch(program: &Program, private: &Mask) -> Launch {
    let env = program
        .env
        .iter()
        .map(|(name, value)| (name.clone(), private.apply(&mask_named(name, value))));
    Launch {
        command: Some(mask_inside(&program.command)),
        args: Some(mask_arguments(&program.args).iter().map(|arg| private.apply(arg)).collect()),
        env: Some(env.collect()),
    }
}

fn map_values<T, U>(map: &BTreeMap<String, T>, change: impl Fn(&T) -> U) -> BTreeMap<String, U> {
    map.iter().map(|(name, value)| (name.clone(), change(value))).collect()
}

struct Mask(Secrets);

impl Mask {
    fn new(values: Vec<String>) -> Self {
        let secrets = Secrets::default();
        secrets.add(values);
        Self(secrets)
    }

    fn apply(&self, text: &str) -> String {
        self.0.mask(text).into_owned()
    }
}

/// Drops the keys that have no value, and masks credentials that were repeated somewhere else.
fn tidy(value: &mut Value, credentials: &Mask) {
    match value {
        Value::String(text) => *text = credentials.apply(text),
        Value::Array(items) => items.iter_mut().for_each(|item| tidy(item, credentials)),
        Value::Object(entries) => {
            entries.retain(|_, value| !value.is_null());
            entries.values_mut().for_each(|value| tidy(value, credentials));
        }
        _ => {}
    }
}
