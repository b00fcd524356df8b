//! What a subscriber hears.

use serde::{Deserialize, Serialize};

use super::{
    AgentStatus, Channel, Message, MessageId, Part, PopoverAction, Preferences, Problem, Question,
    Rule, SessionInfo, SetupState, Snapshot, TaskSummary, Turn, TurnPhase,
};

/// A change of the [`Snapshot`], or a signal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Event {
    /// Replaces everything. It comes first, and again when the reader lagged. Messages may have been stored in the gap, so history must be read again.
    Snapshot(Box<Snapshot>),
    /// Replaces the agents.
    Agents(Vec<AgentStatus>),
    /// Replaces the channels and the default among them.
    Channels { channels: Vec<Channel>, default: Option<String> },
    /// Replaces the questions.
    Questions(Vec<Question>),
    /// Replaces the rules.
    Rules(Vec<Rule>),
    /// Adds a session, or replaces the one with the same channel and agent.
    Session(SessionInfo),
    /// The session of this channel and agent has closed.
    SessionClosed {
        #[cfg_attr(test, ts(type = "number"))]
        channel: u64,
        agent: String,
    },
    /// A chain has begun.
    ChainStarted(MessageId),
    /// A chain's last reply has been stored, and no hand-off follows.
    ChainEnded(MessageId),
    /// These messages and queued turns have been deleted or taken back, and are gone.
    Removed(Vec<MessageId>),
    /// Replaces the problems.
    Problems(Vec<Problem>),
    /// Replaces the preferences.
    Preferences(Preferences),
    /// Replaces the sources.
    Sources(Vec<super::SourceSummary>),
    /// Replaces the state of set-up.
    Setup(SetupState),
    /// Adds a task, or replaces the one with the same id.
    Task(Box<TaskSummary>),
    /// Replaces the state of the browser toolkit.
    Browser(super::BrowserState),
    /// A reply was asked for.
    TurnAdded(Turn),
    /// A turn moved on.
    TurnPhase { turn: MessageId, phase: TurnPhase },
    /// Sets a turn's part at `index`, which is at most one past its last.
    TurnPart { turn: MessageId, index: usize, part: Part },
    /// Appends to a turn's last part, which is a text or a thought.
    TurnText { turn: MessageId, text: String },
    /// A message is on disk. It ends the turn with the same id, if there is one.
    Message(Box<Message>),
    /// Asks the menu-bar app to move its popover.
    Popover(PopoverAction),
    /// The runtime is stopping on purpose, and its clients should too.
    Quit,
}

impl Snapshot {
    /// Brings this state up to date with `event`.
    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::Snapshot(snapshot) => self.clone_from(snapshot),
            Event::Agents(agents) => self.agents.clone_from(agents),
            Event::Channels { channels, default } => {
                self.channels.clone_from(channels);
                self.default_channel.clone_from(default);
            }
            Event::Questions(questions) => self.questions.clone_from(questions),
            Event::Rules(rules) => self.rules.clone_from(rules),
            Event::Session(session) => {
                self.drop_session(session.channel, &session.agent);
                self.sessions.push(session.clone());
            }
            Event::SessionClosed { channel, agent } => self.drop_session(*channel, agent),
            Event::ChainStarted(chain) => self.chains.push(*chain),
            Event::ChainEnded(ended) => self.chains.retain(|chain| chain != ended),
            Event::Removed(ids) => self.turns.retain(|turn| !ids.contains(&turn.id)),
            Event::Problems(problems) => self.problems.clone_from(problems),
            Event::Preferences(preferences) => self.preferences.clone_from(preferences),
            Event::Sources(sources) => self.sources.clone_from(sources),
            Event::Browser(browser) => self.browser.clone_from(browser),
            Event::Setup(setup) => self.setup.clone_from(setup),
            Event::Task(task) => match self.tasks.iter_mut().find(|it| it.id == task.id) {
                Some(existing) => existing.clone_from(task),
                None => self.tasks.push((**task).clone()),
            },
            Event::TurnAdded(turn) => self.turns.push(turn.clone()),
            Event::TurnPhase { turn, phase } => self.edit_turn(*turn, |turn| turn.phase = *phase),
            Event::TurnPart { turn, index, part } => {
                self.edit_turn(*turn, |turn| match turn.parts.get_mut(*index) {
                    Some(existing) => existing.clone_from(part),
                    None => turn.parts.push(part.clone()),
                });
            }
            Event::TurnText { turn, text: more } => self.edit_turn(*turn, |turn| {
                if let Some(Part::Text { text } | Part::Thought { text }) = turn.parts.last_mut() {
                    text.push_str(more);
                }
            }),
            Event::Message(message) => self.turns.retain(|turn| turn.id != message.id),
            Event::Popover(_) | Event::Quit => {}
        }
    }

    fn drop_session(&mut self, channel: u64, agent: &str) {
        self.sessions.retain(|session| session.channel != channel || session.agent != agent);
    }

    fn edit_turn(&mut self, id: MessageId, edit: impl FnOnce(&mut Turn)) {
        if let Some(turn) = self.turns.iter_mut().find(|turn| turn.id == id) {
            edit(turn);
        }
    }
}
