//! Memory, in three parts that know nothing of each other: [`facts`] stores, [`recall`] chooses, and
//! [`extraction`] reads "remember that". This joins them for turns, for the person and for `tools`.

mod extraction;
mod facts;
mod recall;
mod tools;

use super::Services;
use crate::api::{Code, Fact, MemoryRequest, Problem};
use crate::store::ChannelId;
use facts::{Draft, Facts};

/// The memory toolkit.
pub struct Kit {
    facts: Facts,
    services: Services,
}

impl Kit {
    pub(super) fn open(services: &Services) -> Result<Self, Problem> {
        Ok(Self { facts: Facts::new(services.store.clone()), services: services.clone() })
    }

    /// Does what the person asks in the popover or on the command line.
    pub async fn answer(&self, request: MemoryRequest) -> Result<Vec<Fact>, Problem> {
        let id_of = |channel: Option<String>| {
            channel.map(|name| self.services.place_named(&name).map(|it| it.id)).transpose()
        };
        match request {
            MemoryRequest::List { channel: None } => self.facts.all(),
            MemoryRequest::List { channel } => self.facts.in_force(id_of(channel)?),
            MemoryRequest::Save { id, text, channel, pinned } => {
                let draft = Draft::new(&text, id_of(channel)?, pinned, None)?;
                Ok(vec![self.facts.save(draft, id.as_deref()).await?.0])
            }
            MemoryRequest::Forget { id } => Ok(vec![self.facts.remove(&id).await?]),
        }
    }

    /// What an agent should be reminded of before `message` in `channel`, if anything.
    pub fn reminder(&self, channel: ChannelId, message: &str) -> Result<Option<String>, Problem> {
        Ok(recall::reminder(&self.facts.in_force(Some(channel))?, message))
    }

    /// Stores what the person's `message` asks to be remembered, and gives the note that says how that went.
    ///
    /// There is none for a fact that is known already, as it is to the second agent that answers.
    pub async fn overhear(&self, channel: ChannelId, message: &str) -> Option<Problem> {
        let wish = extraction::find(message)?;
        let channel = (!wish.is_for_everywhere).then_some(channel);
        let saved = async {
            self.facts.save(Draft::new(wish.text, channel, wish.is_pinned, None)?, None).await
        };
        match saved.await {
            Ok((fact, is_new)) => is_new.then(|| saved_note(&fact)),
            Err(problem) => Some(problem),
        }
    }
}

fn saved_note(fact: &Fact) -> Problem {
    let code = if fact.channel.is_some() { Code::FactSaved } else { Code::FactSavedEverywhere };
    Problem::new(code).with("fact", &fact.text)
}
