//! Providers as forms. A key comes in from the page, and never goes back.

use super::{Settings, name_taken, require_unmasked};
use crate::api::{
    Code, KeySource, MAX_NAME_CHARS, Problem, ProviderEdit, ProviderEntry, SettingsReply,
    bare_name, name_key,
};
use crate::config::edit::{Draft, Written};
use crate::config::{self, AgentKind, Config, Preset, Service};
use crate::models;
use crate::secrets::KeyStore;

/// A provider as a form would make it.
pub(super) struct Planned {
    pub service: Service,
    /// The new key, if it is one for the key store.
    pub key: Option<String>,
}

impl Settings {
    pub(super) fn providers(&self, draft: &Draft) -> Vec<ProviderEntry> {
        let config = draft.before();
        let entry = |Service { name, base_url, .. }: Service| {
            let preset = Preset::named(&name);
            ProviderEntry {
                title: preset.map_or(&name, |it| &it.title).clone(),
                base_url: self.shown_address(draft, &name),
                usual_url: preset.and_then(|it| it.base_url.clone()),
                local: base_url.is_none(),
                declared: config.providers.contains_key(&name),
                agents: users(config, &name),
                stamp: self.stamp(draft, ["providers", &name]),
                name,
            }
        };
        let entries = config.services().into_iter().map(entry);
        entries.filter(|it| !it.local || models::AVAILABLE || !it.agents.is_empty()).collect()
    }

    /// Where the key of the provider `name` comes from.
    pub fn find_key(&self, name: &str) -> Result<SettingsReply, Problem> {
        let draft = self.open()?;
        let service = draft.before().service(name)?;
        let source = match draft.text(&["providers", name, "api_key"]) {
            "" => service.key_source(&self.keys, &self.host.shell)?.map(|source| match source {
                "stored" => KeySource::Stored,
                variable => KeySource::Shell { variable: variable.into() },
            }),
            written if config::is_reference(written) => {
                Some(KeySource::Reference { written: written.into() })
            }
            _ => Some(KeySource::File),
        };
        Ok(SettingsReply::Key { source })
    }

    /// Changes or adds a provider, and returns the key that was stored for it.
    pub fn save_provider(&self, edit: &ProviderEdit) -> Result<Option<String>, Problem> {
        self.change(|draft| {
            let Planned { service, key } = self.write_provider(draft, edit)?;
            // Before the file is saved, which may lose its own `api_key` by this.
            key.iter().try_for_each(|key| self.keys.set(&service.account(), key))?;
            Ok(key)
        })
    }

    /// Takes the key of the provider `name` out of the file and the key store.
    pub fn remove_key(&self, name: &str, stamp: &str) -> Result<(), Problem> {
        self.forget(name, stamp, |draft| draft.remove(&["providers", name, "api_key"]))
    }

    /// Removes a provider with its key. An agent that used it would be left with none, or with a preset's host.
    pub fn remove_provider(&self, name: &str, stamp: &str) -> Result<(), Problem> {
        self.forget(name, stamp, |draft| match users(draft.before(), name) {
            agents if agents.is_empty() => draft.remove(&["providers", name]),
            agents => {
                let in_use = Problem::new(Code::SettingProviderInUse).with("provider", name);
                Err(in_use.with_list("agents", &agents))
            }
        })
    }

    fn forget(
        &self,
        name: &str,
        stamp: &str,
        from_file: impl Fn(&mut Draft) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let service = self.change(|draft| {
            self.require_unchanged(draft, ["providers", name], stamp)?;
            from_file(draft)?;
            draft.before().service(name)
        })?;
        self.keys.remove(&service.account()).map(drop)
    }

    pub(super) fn write_provider(
        &self,
        draft: &mut Draft,
        edit: &ProviderEdit,
    ) -> Result<Planned, Problem> {
        let name = bare_name(&edit.name);
        let old = draft.before().service(name).ok();
        match &edit.stamp {
            Some(stamp) => self.require_unchanged(draft, ["providers", name], stamp)?,
            None if old.is_some() => return Err(name_taken(name)),
            None if config::is_agent_name(name) => {}
            None => return Err(Problem::new(Code::SettingName).with("limit", MAX_NAME_CHARS)),
        }
        self.write_address(draft, name, edit.base_url.trim())?;

        let api_key = ["providers", name, "api_key"];
        let key = edit.key.as_ref().map(|pasted| KeyStore::clean(&pasted.0)).transpose()?;
        match key {
            Some(variable) if config::is_reference(variable) => draft.set(&api_key, variable)?,
            Some(_) => draft.remove(&api_key)?,
            None => {}
        }
        // Declared, a preset stays in the list without the key store being asked.
        if draft.get(&api_key[..2]).is_none() {
            draft.set(&api_key[..2], Written::Section(Vec::new()))?;
        }

        let service = draft.after()?.service(name)?;
        let moved = old.filter(|old| key.is_none() && host(old) != host(&service));
        if let Some(old) = moved
            && (!draft.text(&api_key).is_empty() || self.keys.get(&old.account())?.is_some())
        {
            return Err(Code::SettingKeyNeeded.into());
        }
        let key = key.filter(|key| !config::is_reference(key)).map(str::to_owned);
        if key.is_some() && service.origin().is_none() {
            return Err(Problem::new(Code::ProviderAddress).with("provider", name));
        }
        Ok(Planned { service, key })
    }

    fn write_address(&self, draft: &mut Draft, name: &str, typed: &str) -> Result<(), Problem> {
        let is_address =
            url::Url::parse(typed).is_ok_and(|it| matches!(it.scheme(), "http" | "https"));
        if !(is_address
            || typed.contains("${")
            || typed.is_empty() && Preset::named(name).is_some())
        {
            return Err(Code::SettingAddress.into());
        }
        let (keys, shown) = (["providers", name, "base_url"], self.shown_address(draft, name));
        if typed == shown {
            return Ok(());
        }
        require_unmasked(typed, &shown, draft.text(&keys))?;
        draft.set_or_remove(&keys, typed)
    }

    fn shown_address(&self, draft: &Draft, name: &str) -> String {
        self.without_credentials(&config::mask_written(
            "",
            draft.text(&["providers", name, "base_url"]),
        ))
    }
}

/// An address with an unset variable has no origin yet, and counts as a whole.
fn host(service: &Service) -> Option<String> {
    service.origin().or_else(|| service.base_url.clone())
}

/// The names of the agents that use `provider`.
fn users(config: &Config, provider: &str) -> Vec<String> {
    let agents = config.agents.iter().filter(
        |it| matches!(&it.kind, AgentKind::Builtin { provider: its, .. } if name_key(its) == name_key(provider)),
    );
    agents.map(|agent| agent.name.clone()).collect()
}
