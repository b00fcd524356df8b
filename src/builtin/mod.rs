//! Our own agent: ACP on standard input and output, and any OpenAI-compatible model behind it.
//!
//! `agent` answers the protocol's methods, and `turn` is the loop. Each of its steps has `request` and `context`
//! word the `history` for a `model`, and hands the calls in the reply to `tools`. `docs/built-in-agent.md` describes
//! the behaviour.

mod agent;
mod catalogue;
mod content;
mod context;
mod dialect;
mod history;
mod journal;
mod keys;
mod lessons;
mod local;
mod model;
mod report;
mod request;
mod retries;
mod rpc;
mod session;
mod step;
mod tools;
mod turn;

use std::collections::BTreeMap;

pub use model::{Model, default_model};

use crate::api::{Code, ModelList, Problem, name_key};
use crate::config::{self, Builtin, Program, Service};
use crate::paths::Paths;
use crate::secrets::KeyStore;
use crate::shell_path::ShellEnvironment;
use crate::threads::lock;
use keys::Keys;
use model::Endpoint;

/// What an agent process works with.
struct Setup {
    settings: Builtin,
    paths: Paths,
    shell: ShellEnvironment,
    /// `None` under the runtime, which sends all that with each session.
    own: Option<Unhosted>,
}

/// What the configuration adds to the sessions of a client that does not know it.
struct Unhosted {
    instructions: Option<String>,
    servers: BTreeMap<String, Program>,
}

/// Runs the agent `name` until its client closes standard input.
pub fn serve(paths: &Paths, name: &str) -> Result<(), Problem> {
    let setup = Setup::find(paths, name)?;
    let failed = |error| Problem::new(Code::AgentStartFailed).with("agent", name).because(error);
    let tokio =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
    let result = tokio.block_on(agent::serve(setup));
    tokio.shutdown_background();
    result
}

/// Tests a provider and a key at once, and returns the provider's models.
///
/// With no `key`, it takes the one that an agent would. Nothing is stored, and no problem holds a key. A server
/// that answers and has no list gives [`Code::ProviderNotFound`].
pub async fn test_provider(
    service: &Service,
    key: Option<&str>,
    store: &KeyStore,
    shell: &ShellEnvironment,
) -> Result<Vec<Model>, Problem> {
    let mut service = service.clone();
    service.api_key = key.map(str::to_owned).or(service.api_key);
    let endpoint =
        Endpoint::new(&service, Keys::new(&service, &service.secrets(), store.clone(), shell))?;
    if let Some(path) = service.preset().and_then(|preset| preset.key_test.as_deref()) {
        endpoint.get(path).await?;
    }
    endpoint.models().await
}

/// `models` as a person chooses among them.
pub fn model_list(service: &Service, models: &[Model]) -> ModelList {
    let mut ids: Vec<_> = models.iter().map(|model| model.id.clone()).collect();
    ids.sort_by_cached_key(|id| id.to_lowercase());
    ModelList { ids, suggested: default_model(service, models).map(|it| it.id.clone()) }
}

impl Setup {
    fn find(paths: &Paths, name: &str) -> Result<Self, Problem> {
        if let Some(settings) = Builtin::handed_over(name) {
            return Ok(Self {
                settings,
                paths: paths.clone(),
                shell: ShellEnvironment::inherited(),
                own: None,
            });
        }
        let shell = ShellEnvironment::probe(|_| {});
        let mut config = config::load(paths.config(), &shell)?.config;
        let agent = config.agents.iter().find(|agent| name_key(&agent.name) == name_key(name));
        let agent = agent
            .ok_or_else(|| Problem::unknown_agent(name, config.agents.iter().map(|it| &it.name)))?;
        let settings = config
            .builtin(agent)
            .ok_or_else(|| Problem::new(Code::AgentNotBuiltin).with("agent", &agent.name))?;
        config.mcp_servers.retain(|server, _| agent.tools.contains(server));
        let own =
            Unhosted { instructions: agent.instructions.clone(), servers: config.mcp_servers };
        Ok(Self { settings, paths: paths.clone(), shell, own: Some(own) })
    }
}
