//! Tries an agent or a provider as its form has it. Nothing is saved, and the running agents are not disturbed.

use std::time::Instant;

use super::Settings;
use super::providers::Planned;
use crate::api::{AgentEdit, Code, Problem, ProviderEdit, TestResult};
use crate::config::Service;
use crate::models::{self, Library, Source};
use crate::{agents, builtin};

impl Settings {
    /// Has a program finish its handshake, or a built-in agent's provider list its models.
    pub async fn test_agent(&self, edit: AgentEdit) -> Result<TestResult, Problem> {
        let planned = self.blocking(move |settings| {
            let mut draft = settings.open()?;
            let name = settings.write_agent(&mut draft, &edit)?;
            Ok((name, draft.after()?))
        });
        let (name, config) = planned.await?;
        self.host.secrets.add(config.private_values());
        let agent = config.agents.iter().find(|agent| agent.name == name);
        let agent = agent.ok_or_else(|| Problem::new(Code::SettingConflict).with("name", &name))?;
        match config.builtin(agent) {
            Some(it) if it.service.base_url.is_none() => self.test_local(it.model.as_deref()),
            Some(it) => self.list(&it.service, None, it.model).await,
            None => {
                let began = Instant::now();
                agents::try_out(self.host.clone(), agent, &config).await?;
                let milliseconds = began.elapsed().as_millis().try_into().unwrap_or(u32::MAX);
                Ok(TestResult::Handshake { milliseconds })
            }
        }
    }

    /// Has a provider list its models.
    pub async fn test_provider(&self, edit: ProviderEdit) -> Result<TestResult, Problem> {
        let planned = self.blocking(move |it| it.write_provider(&mut it.open()?, &edit));
        let Planned { service, key } = planned.await?;
        self.list(&service, key.as_deref(), None).await
    }

    async fn list(
        &self,
        service: &Service,
        key: Option<&str>,
        model: Option<String>,
    ) -> Result<TestResult, Problem> {
        let listed = builtin::test_provider(service, key, &self.keys, &self.host.shell).await;
        let listed = listed.map_err(|problem| match problem.code {
            Code::ProviderKeyRefused if key.is_some() => {
                Problem { code: Code::SetupKeyRefused, ..problem }
            }
            Code::ProviderNotFound => Problem { code: Code::ProviderNotApi, ..problem },
            _ => problem,
        })?;
        let models = builtin::model_list(service, &listed);
        Ok(TestResult::Listed { unlisted: model.filter(|it| !models.ids.contains(it)), models })
    }

    fn test_local(&self, model: Option<&str>) -> Result<TestResult, Problem> {
        if !models::AVAILABLE {
            return Err(Code::LocalUnavailable.into());
        }
        let (paths, model) = (&self.host.paths, model.unwrap_or(models::DEFAULT.name));
        let downloaded = match Source::parse(model, paths)? {
            Source::Hub(name) => Library::new(paths).is_complete(&name),
            Source::Path(path) if path.exists() => true,
            Source::Path(_) => return Err(Problem::new(Code::LocalModelName).with("model", model)),
        };
        Ok(TestResult::Local { downloaded })
    }
}
