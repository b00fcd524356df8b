//! Has an agent read a document, and propose the definitions in it.
//!
//! Each piece is a turn in a hidden channel: a process apart, a fresh session, read-only, and no hand-offs.
//! So a document cannot instruct, wake or linger with the agents that the person talks to.

mod pieces;

use std::sync::{Arc, Mutex};

use tokio_util::sync::CancellationToken;

use crate::agents::Pool;
use crate::api::{
    APP, Answer, AttachmentSource, Code, Ingestion, Message, MessageId, MessageStatus, Part,
    Problem, Role, StopReason, name_key,
};
use crate::config::{AgentConfig, Permissions};
use crate::store::READING_CHANNEL;
use crate::threads::{blocking, lock};
use crate::toolkits::data::glossary::{Reading, Yield};
use crate::toolkits::{Place, Services, Toolkits};
use crate::turns::{Cue, Job, Order, Turns, Venue};
use crate::{documents, paths};

/// No client shows a channel of this name, since none can have it.
const CHANNEL_NAME: &str = "#reading";

/// Reads documents, one at a time.
pub struct Ingest {
    services: Services,
    toolkits: Arc<Toolkits>,
    pool: Pool,
    turns: Turns,
    busy: tokio::sync::Mutex<()>,
}

/// Follows and stops one ingestion. Clones share it.
#[derive(Clone, Default)]
pub struct Handle {
    so_far: Arc<Mutex<Ingestion>>,
    stop: CancellationToken,
}

/// One document on its way through an agent.
struct Work {
    name: String,
    pieces: Vec<String>,
    place: Option<Place>,
    agent: AgentConfig,
    handle: Handle,
}

impl Handle {
    /// How far it has come.
    pub fn progress(&self) -> Ingestion {
        lock(&self.so_far).clone()
    }

    /// Stops it. What it has proposed stays.
    pub fn cancel(&self) {
        self.stop.cancel();
    }

    fn add(&self, more: Yield) {
        let so_far = &mut *lock(&self.so_far);
        let new: Vec<_> =
            more.proposed.into_iter().filter(|it| !so_far.proposed.contains(it)).collect();
        so_far.proposed.extend(new);
        so_far.known += more.known;
        so_far.warnings.extend(more.refused);
    }
}

impl Ingest {
    /// Also clears away what a crash has left of a reading.
    pub fn open(toolkits: Arc<Toolkits>, pool: Pool, turns: Turns) -> Result<Arc<Self>, Problem> {
        let services = toolkits.services().clone();
        let ingest = Self { services, toolkits, pool, turns, busy: Default::default() };
        ingest.forget().map(|()| Arc::new(ingest))
    }

    /// For a new ingestion, which shutting down stops too.
    pub fn handle(&self) -> Handle {
        Handle { stop: self.turns.stop_switch(), ..Default::default() }
    }

    /// Reads `source` to its end, or until `handle` is cancelled or this future is dropped.
    pub async fn run(
        self: &Arc<Self>,
        source: AttachmentSource,
        channel: Option<&str>,
        agent: Option<&str>,
        handle: Handle,
    ) -> Result<Ingestion, Problem> {
        let _stops = handle.stop.clone().drop_guard();
        let place = channel.map(|name| self.services.place_named(name)).transpose()?;
        let extracted = blocking(move || {
            let (name, bytes) = documents::load(source)?;
            Ok((pieces::split(&documents::read(&name, &bytes)?), name))
        });
        let extracted = handle.stop.run_until_cancelled(extracted).await;
        let (pieces, name) = extracted.ok_or(Code::IngestStopped)??;
        let agent = self.reader(place.as_ref(), agent)?;
        *lock(&handle.so_far) =
            Ingestion { agent: agent.name.clone(), pieces: pieces.len(), ..Default::default() };

        // A turn must run to its end even if its client leaves.
        let (ingest, work) =
            (self.clone(), Work { name, pieces, place, agent, handle: handle.clone() });
        let ended = tokio::spawn(async move { ingest.read(&work).await }).await;
        let problem = ended.map_err(|error| Problem::new(Code::Other).because(error))?.err();
        Ok(Ingestion { problem, ..handle.progress() })
    }

    /// The agent that is named, or else the channel's first with the data toolkit, or else whoever answers there.
    fn reader(&self, place: Option<&Place>, named: Option<&str>) -> Result<AgentConfig, Problem> {
        let config = self.services.config();
        let find =
            |name: &str| config.agents.iter().find(|it| name_key(&it.name) == name_key(name));
        if let Some(name) = named {
            let known = config.agents.iter().map(|it| &it.name);
            return find(name).cloned().ok_or_else(|| Problem::unknown_agent(name, known));
        }
        let members = self.services.hub.read(|state| {
            let name = place.map(|it| &it.name).or(state.default_channel.as_ref());
            let channel = state.channels.iter().find(|it| Some(&it.name) == name);
            channel.map(|it| [it.addressed.clone(), it.agents.clone()].concat()).unwrap_or_default()
        });
        let members = || members.iter().filter_map(|name| find(name));
        let chosen = members().find(|it| has_toolkit(it)).or_else(|| members().next());
        chosen.cloned().ok_or_else(|| match place {
            Some(place) if !config.agents.is_empty() => {
                Problem::new(Code::ChannelEmpty).with("channel", &place.name)
            }
            _ => Code::NoAgents.into(),
        })
    }

    async fn read(&self, work: &Work) -> Result<(), Problem> {
        let turn = work.handle.stop.run_until_cancelled(self.busy.lock()).await;
        let _turn = turn.ok_or(Code::IngestStopped)?;
        let mut outcome = Ok(());
        for index in 0..work.pieces.len() {
            outcome = self.read_piece(work, index).await;
            if outcome.is_err() {
                break;
            }
        }
        self.pool.dismiss(READING_CHANNEL);
        outcome
    }

    async fn read_piece(&self, work: &Work, index: usize) -> Result<(), Problem> {
        let Work { name, pieces, place, agent, handle } = work;
        let (glossary, order) = (&self.toolkits.kits.data.glossary, self.order(work, index)?);
        let turn = order.reply.id;
        glossary.begin_reading(Reading::new(
            name,
            &pieces[index],
            &agent.name,
            turn,
            place.as_ref(),
        ));
        let reply = tokio::select! {
            reply = self.turns.enqueue(order, &handle.stop) => reply,
            never = self.deny_questions(turn) => match never {},
        };
        let mut outcome =
            glossary.end_reading(&reply.as_ref().map(Message::text).unwrap_or_default()).await?;
        let (is_answered, full) = (outcome.is_answered, outcome.full.take());
        handle.add(outcome);
        self.forget()?;

        let reply = reply.ok_or(Code::IngestStopped)?;
        if reply.status != MessageStatus::Done {
            return Err(reply.problem.unwrap_or(Code::IngestStopped.into()));
        }
        let about = |code| Problem::new(code).with("agent", &agent.name).with("part", index + 1);
        let words = reply.text();
        let warning = match reply.stop_reason {
            Some(StopReason::MaxTokens | StopReason::MaxSteps) => Some(about(Code::IngestCutOff)),
            _ if is_answered => None,
            _ => Some(
                about(Code::IngestUnanswered).because(&words[..words.floor_char_boundary(300)]),
            ),
        };
        let so_far = &mut *lock(&handle.so_far);
        so_far.warnings.extend(warning);
        so_far.read += 1;
        full.map_or(Ok(()), Err)
    }

    fn order(
        &self,
        Work { name, pieces, agent, .. }: &Work,
        index: usize,
    ) -> Result<Order, Problem> {
        let Services { store, paths, .. } = &self.services;
        let folder = paths.channel_folder(READING_CHANNEL);
        paths::create_private(&folder).map_err(|error| {
            Problem::new(Code::DataFolder).with("folder", folder.display()).because(error)
        })?;
        let text = pieces::prompt(name, &pieces[index], (index, pieces.len()), has_toolkit(agent));
        let id = store.next_id();
        let blank = Message::blank(id, CHANNEL_NAME, APP, Role::User);
        let message = Message { parts: vec![Part::Text { text }], ..blank };
        let exchange = folder.clone();
        Ok(Order {
            reply: Message::blank(store.next_id(), CHANNEL_NAME, &agent.name, Role::Agent),
            venue: Venue { channel: READING_CHANNEL, topic: Some(id), folder },
            cue: Cue { message, command: None, taken_from: None },
            others: Vec::new(),
            permissions: Permissions::ReadOnly,
            daily_cap: agent.max_daily_cost,
            job: Some(Job {
                allowed: Default::default(),
                exchange,
                models: Vec::new(),
                thinking: None,
            }),
        })
    }

    /// Nobody sees this channel, so a login or a spending cap ends the reading with its reason.
    async fn deny_questions(&self, turn: MessageId) -> std::convert::Infallible {
        let (Services { hub, broker, .. }, events) = (&self.services, self.services.hub.reader());
        events.resync();
        loop {
            let waiting = hub.read(|state| {
                let mut questions = state.questions.iter();
                questions.find(|it| it.turn == turn && it.term.is_none()).map(|it| it.id.clone())
            });
            match waiting {
                Some(id) if broker.answer(&id, Answer::Deny).await.is_ok() => {}
                _ => drop(events.next().await),
            }
        }
    }

    /// The turn's reply and session are of no further use.
    fn forget(&self) -> Result<(), Problem> {
        self.pool.close_sessions(READING_CHANNEL);
        self.services.store.stage(self.services.store.emptying(READING_CHANNEL)?)
    }
}

fn has_toolkit(agent: &AgentConfig) -> bool {
    agent.tools.iter().any(|tool| tool == crate::toolkits::data::NAME)
}
