//! The live state, and its stream of changes.
//!
//! Subscribing gives a snapshot and the events after it, atomically. Publishing never waits: a reader that
//! falls too far behind gets a new snapshot in place of what it missed.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::Notify;

use crate::api::{Event, Problem, Snapshot};

const MAX_BACKLOG_EVENTS: usize = 4096;
const MAX_BACKLOG_TEXT_BYTES: usize = 8 << 20;

/// Who reported a problem. Each source replaces only its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// The configuration file.
    Config,
    /// The file watcher.
    Watcher,
    /// The login shell.
    Shell,
    /// The database.
    Store,
    /// What keeps writes from the disk.
    Disk,
    /// The last replacement of a damaged database.
    Recovery,
    /// The automatic backups.
    Backups,
    /// Histories that moved configurations have left.
    Left,
    /// The menu-bar app.
    Desktop,
}

/// The state and its readers. Clones share them.
#[derive(Clone, Default)]
pub struct Hub(Arc<Mutex<Inner>>);

#[derive(Default)]
struct Inner {
    state: Snapshot,
    problems: BTreeMap<Source, Vec<Problem>>,
    readers: BTreeMap<u64, Backlog>,
    last_reader: u64,
}

#[derive(Default)]
struct Backlog {
    events: VecDeque<Event>,
    text_bytes: usize,
    /// The next read starts with a snapshot, so changes need not be kept.
    stale: bool,
    wake: Arc<Notify>,
}

/// One reader. It hears nothing before its first [`Reader::resync`].
pub struct Reader {
    hub: Hub,
    id: u64,
    wake: Arc<Notify>,
}

impl Hub {
    /// Applies `event` to the state and tells the readers.
    pub fn publish(&self, event: Event) {
        self.lock().publish(&event);
    }

    /// Replaces the problems of one source.
    pub fn set_problems(&self, source: Source, problems: Vec<Problem>) {
        let mut inner = self.lock();
        inner.problems.insert(source, problems);
        let all = inner.problems.values().flatten().cloned().collect();
        inner.publish(&Event::Problems(all));
    }

    /// Gives every subscriber a new snapshot, after which it reads its history again.
    pub fn resync_all(&self) {
        for backlog in self.lock().readers.values_mut() {
            backlog.go_stale();
            backlog.wake.notify_one();
        }
    }

    /// Looks at the current state.
    pub fn read<T>(&self, look: impl FnOnce(&Snapshot) -> T) -> T {
        look(&self.lock().state)
    }

    /// A reader that has not subscribed yet.
    pub fn reader(&self) -> Reader {
        let mut inner = self.lock();
        inner.last_reader += 1;
        Reader { hub: self.clone(), id: inner.last_reader, wake: Arc::default() }
    }

    fn lock(&self) -> MutexGuard<'_, Inner> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Inner {
    fn publish(&mut self, event: &Event) {
        if self.already_holds(event) {
            return;
        }
        self.state.apply(event);
        for backlog in self.readers.values_mut() {
            backlog.push(event);
        }
    }

    /// Publishers send whole lists whenever one may have changed. Readers hear only real changes.
    fn already_holds(&self, event: &Event) -> bool {
        let state = &self.state;
        match event {
            Event::Agents(agents) => *agents == state.agents,
            Event::Channels { channels, default } => {
                *channels == state.channels && *default == state.default_channel
            }
            Event::Questions(questions) => *questions == state.questions,
            Event::Session(session) => state.sessions.contains(session),
            Event::Browser(browser) => *browser == state.browser,
            Event::Problems(problems) => *problems == state.problems,
            Event::Sources(sources) => *sources == state.sources,
            Event::Preferences(preferences) => *preferences == state.preferences,
            _ => false,
        }
    }
}

impl Backlog {
    fn push(&mut self, event: &Event) {
        if self.stale && !is_signal(event) {
            return;
        }
        self.text_bytes += match event {
            Event::TurnText { text, .. } => text.len(),
            Event::TurnPart { part, .. } => part.bytes(),
            _ => 0,
        };
        match (self.events.back_mut(), event) {
            (Some(Event::TurnText { turn, text }), Event::TurnText { turn: same, text: more })
                if turn == same =>
            {
                text.push_str(more);
            }
            _ => self.events.push_back(event.clone()),
        }
        if self.events.len() > MAX_BACKLOG_EVENTS || self.text_bytes > MAX_BACKLOG_TEXT_BYTES {
            self.go_stale();
        }
        self.wake.notify_one();
    }

    fn go_stale(&mut self) {
        self.stale = true;
        self.text_bytes = 0;
        self.events.retain(is_signal);
    }
}

/// A snapshot cannot stand in for these.
fn is_signal(event: &Event) -> bool {
    matches!(event, Event::Popover(_) | Event::Quit)
}

impl Reader {
    /// Makes a snapshot the next event.
    pub fn resync(&self) {
        let mut inner = self.hub.lock();
        let backlog = inner.readers.entry(self.id).or_default();
        backlog.wake = self.wake.clone();
        backlog.go_stale();
        self.wake.notify_one();
    }

    /// Waits for events and takes all that there are. Safe to cancel.
    pub async fn next(&self) -> VecDeque<Event> {
        loop {
            let events = self.take();
            if !events.is_empty() {
                return events;
            }
            self.wake.notified().await;
        }
    }

    /// The events that are waiting, if any.
    pub fn take(&self) -> VecDeque<Event> {
        let inner = &mut *self.hub.lock();
        let Some(backlog) = inner.readers.get_mut(&self.id) else {
            return VecDeque::new();
        };
        let mut events = std::mem::take(&mut backlog.events);
        backlog.text_bytes = 0;
        if std::mem::take(&mut backlog.stale) {
            events.push_front(Event::Snapshot(Box::new(inner.state.clone())));
        }
        events
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.hub.lock().readers.remove(&self.id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::{MessageId, Part, Turn, TurnPhase};

    const TURN: MessageId = MessageId(ulid::Ulid::nil());

    fn hub_with_a_turn() -> Hub {
        let hub = Hub::default();
        hub.publish(Event::TurnAdded(Turn {
            id: TURN,
            chain: TURN,
            channel: "general".into(),
            agent: "alice".into(),
            at: jiff::Timestamp::UNIX_EPOCH,
            phase: TurnPhase::Working,
            parts: vec![Part::Text { text: "a".into() }],
        }));
        hub
    }

    fn say(hub: &Hub, text: &str) {
        hub.publish(Event::TurnText { turn: TURN, text: text.into() });
    }

    #[test]
    fn a_subscriber_gets_a_snapshot_and_then_joined_text() {
        let hub = hub_with_a_turn();
        let reader = hub.reader();
        reader.resync();
        say(&hub, "b");
        let mut state = Snapshot::default();
        reader.take().iter().for_each(|event| state.apply(event));
        assert_eq!(Part::words(&state.turns[0].parts), "ab");

        say(&hub, "c");
        say(&hub, "d");
        assert_eq!(reader.take(), [Event::TurnText { turn: TURN, text: "cd".into() }]);
    }

    #[test]
    fn a_lagging_reader_gets_a_snapshot_and_keeps_its_signals() {
        let hub = hub_with_a_turn();
        let reader = hub.reader();
        reader.resync();
        reader.take();
        hub.publish(Event::Quit);
        for _ in 0..MAX_BACKLOG_EVENTS {
            say(&hub, "x");
            hub.publish(Event::TurnPhase { turn: TURN, phase: TurnPhase::Working });
        }
        let snapshot = Event::Snapshot(Box::new(hub.read(Snapshot::clone)));
        assert_eq!(reader.take(), [snapshot, Event::Quit]);
    }
}
