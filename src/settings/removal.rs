//! Takes an agent out of the file, with all that names it there.

use super::Settings;
use crate::api::{Problem, name_key};
use crate::config::Config;
use crate::config::edit::{Draft, Written};

impl Settings {
    /// Removes the agent `name`, its places in the declared channels, and its task roles.
    pub fn remove_agent(&self, name: &str, stamp: &str) -> Result<(), Problem> {
        self.change(|draft| {
            self.require_unchanged(draft, ["agents", name], stamp)?;
            let config = draft.before().clone();
            // From the end, since a later list may be an alias of an earlier one.
            for channel in config.channels.iter().rev() {
                leave(draft, &channel.name, name)?;
            }
            for role in roles(&config, name) {
                draft.remove(&["tasks", role])?;
            }
            draft.remove(&["agents", name])
        })
    }
}

/// The keys of the task roles that `agent` plays.
pub(super) fn roles(config: &Config, agent: &str) -> impl Iterator<Item = &'static str> {
    let tasks = &config.tasks;
    let all = [
        ("planner", &tasks.planner),
        ("coder", &tasks.coder),
        ("reviewer", &tasks.reviewer),
        ("fixer", &tasks.fixer),
    ];
    let plays = all.into_iter().filter(move |(_, role)| {
        role.as_ref().is_some_and(|role| name_key(&role.agent) == name_key(agent))
    });
    plays.map(|(key, _)| key)
}

/// The last member leaves an empty list, since a channel without one holds every agent.
fn leave(draft: &mut Draft, channel: &str, agent: &str) -> Result<(), Problem> {
    let keys = ["channels", channel, "agents"];
    let items = match draft.get(&keys) {
        Some(Written::List(items)) => items.as_slice(),
        Some(one @ Written::Text(_)) => std::slice::from_ref(one),
        _ => return Ok(()),
    };
    let names = items.iter().filter_map(Written::spelling).flat_map(|item| item.split(','));
    let (gone, kept): (Vec<_>, Vec<_>) = names
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .partition(|name| name_key(name) == name_key(agent));
    if gone.is_empty() { Ok(()) } else { draft.set(&keys, Written::list(&kept)) }
}
