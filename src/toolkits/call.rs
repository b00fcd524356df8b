//! One call of a tool: who makes it and where, and its ways of reaching the person.

use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::Services;
use super::visit::{News, Occasion};
use crate::api::{Answer, Asks, Code, Part, Problem, ToolCall, name_key};
use crate::approvals::{Asker, Broker, Proposal};
use crate::config::Permissions;
use crate::store::{ChannelId, ChannelRecord};

/// A channel, as far as it decides what a tool may see.
#[derive(Debug, Clone, PartialEq)]
pub struct Place {
    /// Stays when it is renamed.
    pub id: ChannelId,
    /// What it is called now.
    pub name: String,
    /// What the configuration calls it, which differs after a rename.
    pub declared: Option<String>,
    /// From the configuration.
    pub team: Option<String>,
}

/// Who calls. It comes from the connection, and never from a tool's arguments.
#[derive(Debug, Clone)]
pub struct Caller {
    /// The same for all calls of one agent in one channel, or of one outside connection.
    pub key: String,
    /// The agent's name, or `mcp` for an outside client.
    pub agent: String,
    /// `None` in a task, and for an outside client that named no channel.
    pub place: Option<Place>,
    /// The agent's setting. `None` for an outside client.
    pub permissions: Option<Permissions>,
}

/// A tool being called.
pub struct Call {
    /// The tool's name.
    pub tool: String,
    /// Who calls it.
    pub caller: Caller,
    pub(super) arguments: Value,
    pub(super) occasion: Occasion,
    pub(super) broker: Broker,
    pub(super) hung_up: CancellationToken,
}

/// Takes a question back when nobody waits for its answer any more.
struct Asking<'a> {
    call: &'a Call,
    question: String,
}

impl Services {
    /// The channel that a person means by `name`.
    pub fn place_named(&self, name: &str) -> Result<Place, Problem> {
        self.store.channel_named(name).map(|channel| self.place_of(channel))
    }

    /// `None` for a task's channel, and for one that has been deleted.
    pub fn place(&self, id: ChannelId) -> Result<Option<Place>, Problem> {
        Ok(self.store.channel(id)?.map(|channel| self.place_of(channel)))
    }

    fn place_of(&self, ChannelRecord { id, name, declared, .. }: ChannelRecord) -> Place {
        let (config, declared) = (self.config(), declared.map(|it| it.name));
        let key = declared.as_deref().map(name_key);
        let entry = config.channels.iter().find(|it| Some(name_key(&it.name)) == key);
        Place { id, name, declared, team: entry.and_then(|it| it.team.clone()) }
    }
}

impl Call {
    /// The arguments, or what is wrong with them.
    pub fn arguments<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        T::deserialize(&self.arguments).map_err(|error| {
            Problem::new(Code::ToolArguments).with("tool", &self.tool).because(error)
        })
    }

    /// Adds `part` to the reply that the caller is writing, if it is writing one.
    pub fn show(&self, part: Part) {
        self.occasion.tell(News::Part(Box::new(part)));
    }

    /// The turn that it is made in. Outside any, an id that no message has.
    pub fn turn(&self) -> crate::api::MessageId {
        self.occasion.turn
    }

    /// Whether the caller has closed its connection. It may still be sent a result, but must not be acted for.
    pub fn has_hung_up(&self) -> bool {
        self.hung_up.is_cancelled()
    }

    /// Who a question of this call is from, for one that is to outlast it.
    pub fn asker(&self, answers: mpsc::UnboundedSender<(String, Answer)>) -> Asker {
        let Occasion { turn, channel, folder, .. } = self.occasion.clone();
        Asker { channel, agent: self.caller.agent.clone(), turn, folder, answers }
    }

    /// Asks the person, whatever the agent's `permissions`. The question goes when the future is dropped.
    pub async fn ask(&self, title: String, asks: Asks) -> Answer {
        self.wait(|asker| self.broker.ask(asker, title, asks)).await
    }

    /// Whether `call` may be made, as the agent's `permissions`, a rule or else the person decides.
    pub async fn permit(&self, call: ToolCall) -> bool {
        let proposal = Proposal { call, name: Some(self.tool.clone()), ..Default::default() };
        let policy = self.caller.permissions.unwrap_or_default();
        self.wait(|asker| self.broker.permit(asker, policy, proposal)).await != Answer::Deny
    }

    async fn wait(&self, ask: impl FnOnce(&Asker) -> String) -> Answer {
        let (sender, mut answers) = mpsc::unbounded_channel();
        let _asking = Asking { question: ask(&self.asker(sender)), call: self };
        self.occasion.tell(News::Asked);
        let answer = self.hung_up.run_until_cancelled(answers.recv()).await;
        answer.flatten().map_or(Answer::Deny, |(_, answer)| answer)
    }
}

impl Drop for Asking<'_> {
    fn drop(&mut self) {
        self.call.broker.withdraw(|open| open.id == self.question);
        self.call.occasion.tell(News::Settled);
    }
}
