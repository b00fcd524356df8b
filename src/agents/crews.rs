//! The processes that tasks have to themselves, and their queue for room in the pool.
//!
//! A task holds a place for one turn at a time and never waits for another while it does, so nothing can deadlock.

use std::sync::Arc;

use super::profile::Profile;
use super::slot::{Slot, Waiter};
use crate::api::{Problem, name_key};
use crate::config::{Config, Start};
use crate::store::ChannelId;

/// A turn that wants a process for its task or its channel.
pub(super) struct Wish {
    pub owner: ChannelId,
    pub agent: String,
    pub waiter: Waiter,
}

/// Gives each wish a slot, oldest first, for as long as there is room.
pub(super) fn admit(wishes: &mut Vec<Wish>, slots: &mut Vec<Slot>, config: &Config) {
    wishes.retain(|wish| !wish.waiter.is_closed());
    while !wishes.is_empty() && has_room(slots, config.limits.max_agents) {
        let Wish { owner, agent, waiter } = wishes.remove(0);
        let Some(found) = config.agents.iter().find(|it| name_key(&it.name) == name_key(&agent))
        else {
            let known = config.agents.iter().map(|it| &it.name);
            let _ = waiter.send(Err(Problem::unknown_agent(&agent, known)));
            continue;
        };
        let is_warm = |slot: &&mut Slot| {
            // A process reads its login as it starts.
            let is_usable = slot.live().is_some_and(|process| process.needs_login.is_none());
            slot.owner == Some(owner)
                && slot.profile.name == found.name
                && is_usable
                && !slot.is_wanted()
        };
        match slots.iter_mut().find(is_warm) {
            Some(slot) => slot.waiters.push(waiter),
            None => {
                let mut slot = Slot::new(Arc::new(Profile::new(found, config)), Start::Lazy);
                (slot.owner, slot.waiters) = (Some(owner), vec![waiter]);
                slots.push(slot);
            }
        }
    }
}

/// One place is kept for chat, unless there is only one.
fn has_room(slots: &[Slot], max_agents: usize) -> bool {
    let wanted = || slots.iter().filter(|slot| slot.is_wanted());
    let for_tasks = wanted().filter(|slot| slot.serves_a_task()).count();
    wanted().count() < max_agents && for_tasks < max_agents.saturating_sub(1).max(1)
}
