//! One prompt in, one stored message out.
//!
//! Turns of one agent in one channel run one after another; all others run at once.

mod briefing;
mod budget;
mod draft;
mod exchange;
mod job;
mod packing;
mod prompted;
mod run;
mod seats;

use std::path::PathBuf;
use std::sync::Arc;

use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

pub use briefing::Cue;
pub use job::Job;

use crate::agents::Pool;
use crate::api::{Event, Message, MessageId, Turn, TurnPhase, name_key};
use crate::approvals::Broker;
use crate::config::Permissions;
use crate::events::Hub;
use crate::store::{ChannelId, Store};
use crate::toolkits::Toolkits;

/// What turns work with.
pub struct Services {
    /// Where replies are stored.
    pub store: Store,
    /// Where they are published as they grow.
    pub hub: Hub,
    /// Who writes them.
    pub pool: Pool,
    /// Who holds their questions.
    pub broker: Broker,
    /// What their agents are lent.
    pub toolkits: Arc<Toolkits>,
}

/// A channel, as far as an agent's session in it depends on it.
#[derive(Clone)]
pub struct Venue {
    /// The channel.
    pub channel: ChannelId,
    /// The divider that began its topic.
    pub topic: Option<MessageId>,
    /// The folder that agents work in.
    pub folder: PathBuf,
}

/// A reply that has been asked for.
pub struct Order {
    /// The reply as it would be stored if it never began: its id, author, chain and time, and no parts.
    pub reply: Message,
    /// Where it is written.
    pub venue: Venue,
    /// What the agent is to answer.
    pub cue: Cue,
    /// The channel's other members.
    pub others: Vec<String>,
    /// How its requests are answered. Its process may be older than this setting.
    pub permissions: Permissions,
    /// What the agent may spend in a day.
    pub daily_cap: Option<f64>,
    /// Set for a step of a task.
    pub job: Option<Job>,
}

/// All unfinished turns. Clones share them.
#[derive(Clone)]
pub struct Turns {
    services: Arc<Services>,
    line: watch::Sender<Vec<Entry>>,
    closing: CancellationToken,
}

struct Entry {
    id: MessageId,
    session: (ChannelId, String),
    stop: CancellationToken,
}

/// A turn's place in line, which it leaves when this is dropped.
struct Place {
    id: MessageId,
    line: watch::Sender<Vec<Entry>>,
    /// Cancelled by Stop, and by `closing`.
    stop: CancellationToken,
    closing: CancellationToken,
}

impl Turns {
    /// No turns yet.
    pub fn new(services: Services) -> Self {
        Self {
            services: Arc::new(services),
            line: watch::Sender::default(),
            closing: CancellationToken::new(),
        }
    }

    /// A switch that stops the turns that are enqueued with it. Shutting down throws it too.
    pub fn stop_switch(&self) -> CancellationToken {
        self.closing.child_token()
    }

    /// Puts a turn in line at once. The future runs it, and gives the reply once that is stored and published.
    ///
    /// It gives none if the turn was withdrawn.
    pub fn enqueue(
        &self,
        order: Order,
        switch: &CancellationToken,
    ) -> impl Future<Output = Option<Message>> + Send + use<> {
        let Message { id, channel, author, at, chain, .. } = order.reply.clone();
        let stop = switch.child_token();
        // A task's turn has a session of its own, and so waits for no other.
        let seat = if order.job.is_some() { id.0.to_string() } else { name_key(&author) };
        let session = (order.venue.channel, seat);
        self.line.send_modify(|line| line.push(Entry { id, session, stop: stop.clone() }));
        let place = Place { id, line: self.line.clone(), stop, closing: self.closing.clone() };

        let phase =
            if is_first(&self.line.borrow(), id) { TurnPhase::Starting } else { TurnPhase::Queued };
        let turn = Turn {
            id,
            channel,
            chain: chain.unwrap_or(id),
            agent: author,
            at,
            phase,
            parts: Vec::new(),
        };
        self.services.hub.publish(Event::TurnAdded(turn));
        run::run(self.services.clone(), order, place, phase)
    }

    /// Cancels one turn, if it is under way, and waits until its words are stored.
    pub async fn finish(&self, id: MessageId) {
        self.line
            .borrow()
            .iter()
            .filter(|entry| entry.id == id)
            .for_each(|entry| entry.stop.cancel());
        let _ = self.line.subscribe().wait_for(|line| !is_in(line, id)).await;
    }

    /// Takes these turns out of line, to leave no trace. False, and nothing happens, unless all are still queued.
    pub fn withdraw(&self, turns: &[MessageId]) -> bool {
        self.line.send_if_modified(|line| {
            let are_queued = turns.iter().all(|id| !is_first(line, *id));
            line.extract_if(.., |it| are_queued && turns.contains(&it.id))
                .for_each(|it| it.stop.cancel());
            are_queued
        })
    }

    /// Interrupts every turn, present and future, and waits until their words are stored.
    pub async fn shut_down(&self) {
        self.closing.cancel();
        let _ = self.line.subscribe().wait_for(Vec::is_empty).await;
    }
}

impl Place {
    async fn reach_front(&self) {
        let _ = self
            .line
            .subscribe()
            .wait_for(|line| is_in(line, self.id) && is_first(line, self.id))
            .await;
    }

    fn is_withdrawn(&self) -> bool {
        !is_in(&self.line.borrow(), self.id)
    }

    /// The unfinished turns of other agents in the same channel.
    fn neighbours(&self, channel: ChannelId, agent: &str) -> Vec<MessageId> {
        let (line, agent) = (self.line.borrow(), name_key(agent));
        line.iter()
            .filter(|it| it.session.0 == channel && it.session.1 != agent)
            .map(|it| it.id)
            .collect()
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.line.send_modify(|line| line.retain(|entry| entry.id != self.id));
    }
}

fn is_in(line: &[Entry], id: MessageId) -> bool {
    line.iter().any(|entry| entry.id == id)
}

/// Also true of a turn that has ended.
fn is_first(line: &[Entry], id: MessageId) -> bool {
    let session = line.iter().find(|entry| entry.id == id).map(|entry| &entry.session);
    line.iter().find(|entry| Some(&entry.session) == session).is_none_or(|first| first.id == id)
}
