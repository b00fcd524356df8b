//! The downloaded models, and the agents that use them.

use super::Settings;
use crate::api::{AgentState, Code, DownloadedModel, Problem, SettingsReply};
use crate::config::{self, Builtin};
use crate::models::{DEFAULT, HubName, Library, STARTER, Stored};

impl Settings {
    /// Every model that is downloaded, or partly.
    pub fn list_models(&self) -> SettingsReply {
        let (library, agents) = (Library::new(&self.host.paths), self.local_agents());
        let has_default = DEFAULT.is_downloaded(&self.host.paths);
        let uses = |agent: &Builtin, model: &str| match &agent.model {
            Some(own) => {
                HubName::parse(own).is_ok_and(|it| it.to_string().eq_ignore_ascii_case(model))
            }
            None => model == DEFAULT.name || (model == STARTER.name && !has_default),
        };
        let describe = |Stored { name, bytes, complete, .. }| {
            let users = agents.iter().flatten().filter(|agent| uses(agent, &name));
            DownloadedModel {
                agents: users.map(|it| it.name.clone()).collect(),
                name,
                bytes,
                complete,
            }
        };
        SettingsReply::Models { models: library.list().into_iter().map(describe).collect() }
    }

    /// Deletes a model, unless it is being downloaded or may be answering.
    pub fn remove_model(&self, model: &str) -> Result<(), Problem> {
        let (library, name) = (Library::new(&self.host.paths), HubName::parse(model)?);
        library
            .find(&name)
            .ok_or_else(|| Problem::new(Code::LocalNotDownloaded).with("model", model))?;
        // A conversation may have chosen another model than its agent's own, so each local agent counts.
        let local = self.local_agents();
        let is_local =
            |name: &str| local.as_ref().is_none_or(|all| all.iter().any(|it| it.name == name));
        let busy = self.hub.read(|state| {
            let mut busy = state.agents.iter().filter(|it| it.state == AgentState::Busy);
            busy.find(|it| is_local(&it.name)).map(|it| it.name.clone())
        });
        match busy {
            Some(agent) => Err(Problem::new(Code::SettingModelBusy).with("agent", agent)),
            None => library.remove(&name),
        }
    }

    /// `None` while the file is broken.
    fn local_agents(&self) -> Option<Vec<Builtin>> {
        let config = config::load(self.host.paths.config(), &self.host.shell).ok()?.config;
        let builtin = config.agents.iter().filter_map(|agent| config.builtin(agent));
        Some(builtin.filter(|agent| agent.service.base_url.is_none()).collect())
    }
}
