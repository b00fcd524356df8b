//! Finds what this computer offers, and turns the person's pick into an agent in the configuration.
//!
//! `docs/first-run.md` describes the behaviour.

mod first_run;
mod install;
mod keys;
mod plan;
mod programs;
mod servers;

use std::sync::{Arc, Mutex};

use tokio_util::sync::CancellationToken;

use crate::api::{AgentPick, Code, Event, LocalModel, Problem, SetupState, Survey};
use crate::builtin::model_list;
use crate::config::{self, Config};
use crate::events::Hub;
use crate::models;
use crate::paths::Paths;
use crate::process::Keeper;
use crate::secrets::KeyStore;
use crate::shell_path::ShellEnvironment;
use crate::threads::{blocking, lock};

/// What setting up an agent takes.
pub struct Setup {
    paths: Paths,
    shell: ShellEnvironment,
    hub: Hub,
    keeper: Keeper,
    keys: KeyStore,
    /// The last good one.
    config: Mutex<Arc<Config>>,
    /// Stops the installation under way.
    installation: Mutex<Option<CancellationToken>>,
}

impl Setup {
    /// `is_new` says that the starter file has just been written.
    pub fn new(
        paths: &Paths,
        shell: ShellEnvironment,
        hub: Hub,
        keeper: Keeper,
        is_new: bool,
    ) -> Self {
        if is_new {
            first_run::begin(paths);
        }
        Self {
            paths: paths.clone(),
            shell,
            hub,
            keeper,
            keys: KeyStore::new(paths),
            config: Mutex::default(),
            installation: Mutex::default(),
        }
    }

    /// Takes note of a new configuration.
    pub fn configure(&self, config: Arc<Config>) {
        let is_on = first_run::is_on(&self.paths, &config);
        *lock(&self.config) = config;
        self.publish(|state| state.first_run = is_on);
    }

    /// The person has picked an agent or sent a message, and needs no greeting from now on.
    pub fn end_first_run(&self) {
        if self.hub.read(|state| state.setup.first_run) {
            first_run::end(&self.paths);
            self.publish(|state| state.first_run = false);
        }
    }

    /// Looks for programs and running servers. Nothing beyond this computer is contacted.
    pub async fn survey(&self) -> Survey {
        let config = self.config();
        let local = models::AVAILABLE.then(|| LocalModel {
            title: models::DEFAULT.title.into(),
            size: models::size(models::DEFAULT.bytes),
            downloaded: models::DEFAULT.is_downloaded(&self.paths),
        });
        Survey {
            programs: self.programs(&config),
            servers: self.servers(&config).await,
            providers: self.keyed_providers(&config),
            local,
            key_place: self.keys.place(),
        }
    }

    /// The name of the agent for `pick`. It is added to the file unless that has one like it.
    pub async fn add(&self, pick: AgentPick) -> Result<String, Problem> {
        let wish = match pick {
            AgentPick::Program { name } => self.prepare_program(&name).await?,
            AgentPick::Model { provider, model } => plan::Wish::Model { provider, model },
            AgentPick::Local if models::AVAILABLE => plan::Wish::Local,
            AgentPick::Local => return Err(Code::LocalUnavailable.into()),
        };
        let (path, shell) = (self.paths.config().to_owned(), self.shell.clone());
        blocking(move || config::edit::add(&path, &shell, |config| wish.plan(config, &shell))).await
    }

    fn config(&self) -> Arc<Config> {
        lock(&self.config).clone()
    }

    fn publish(&self, change: impl FnOnce(&mut SetupState)) {
        let old = self.hub.read(|state| state.setup.clone());
        let mut new = old.clone();
        change(&mut new);
        if new != old {
            self.hub.publish(Event::Setup(new));
        }
    }
}
