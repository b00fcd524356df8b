//! Holds what waits for the page, so that it enters in batches and a stalled page costs bounded memory.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sidekicks::api::{Event, Frame, Problem, Snapshot, ToPage};

use crate::replies::Replies;
use crate::summary::Summary;

/// Past this many bytes of waiting events, they give way to one snapshot.
const MAX_EVENT_BYTES: usize = 1 << 20;

/// A [`Relay`] that the connection's thread fills and the window thread empties.
#[derive(Clone, Default)]
pub struct SharedRelay(Arc<Mutex<Relay>>);

impl SharedRelay {
    /// The relay, for a moment.
    pub fn lock(&self) -> MutexGuard<'_, Relay> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The runtime's state, and the page's mail.
#[derive(Default)]
pub struct Relay {
    snapshot: Snapshot,
    replies: Replies,
    /// `None` until the first attempt to connect has ended.
    connection: Option<Result<(), Problem>>,
    /// Whether a loaded page listens. One that loads later subscribes for itself.
    listening: bool,
    letters: Vec<Letter>,
    event_bytes: usize,
    /// Events were dropped, so the next batch ends with a snapshot.
    lagged: bool,
    /// The window thread has been told that there is mail.
    announced: bool,
    /// The page is still drawing streamed words. Each batch costs it a script, and keys would wait behind those.
    holds_words: bool,
    /// A letter waits that is not streamed words.
    is_urgent: bool,
}

struct Letter {
    json: String,
    is_event: bool,
    is_words: bool,
}

impl Relay {
    /// What shows outside the page.
    pub fn summary(&self) -> Summary {
        Summary::of(&self.snapshot, &self.replies)
    }

    /// A page has loaded: it gets the connection's state, and nothing meant for an earlier page.
    pub fn page_loaded(&mut self) {
        self.page_gone();
        self.listening = true;
        self.push_connection();
    }

    /// No page listens any more.
    pub fn page_gone(&mut self) {
        self.drain();
        (self.listening, self.holds_words) = (false, false);
    }

    /// The runtime was reached, or cannot be.
    pub fn set_connection(&mut self, connection: Result<(), Problem>) {
        if connection.is_err() {
            self.snapshot.turns.clear();
            self.snapshot.questions.clear();
        }
        self.drop_events();
        self.lagged = false;
        self.connection = Some(connection);
        self.push_connection();
    }

    fn push_connection(&mut self) {
        if let Some(connection) = self.connection.clone() {
            self.push(&connection.map_or_else(ToPage::Disconnected, |()| ToPage::Connected));
        }
    }

    /// Queues `message`. An event also updates the state.
    pub fn push(&mut self, message: &ToPage) {
        let event = match message {
            ToPage::Frame(Frame::Event(event)) => Some(event),
            _ => None,
        };
        event.inspect(|event| self.replies.hear(event, &mut self.snapshot));
        if !self.listening || (event.is_some() && self.lagged) {
            return;
        }
        if event.is_some() && self.event_bytes > MAX_EVENT_BYTES {
            self.drop_events();
            self.lagged = true;
            return;
        }
        let is_words = matches!(event, Some(Event::TurnText { .. }));
        let letter = Letter { json: json(message), is_event: event.is_some(), is_words };
        self.is_urgent |= !is_words;
        self.event_bytes += if letter.is_event { letter.json.len() } else { 0 };
        self.letters.push(letter);
    }

    /// Whether the window thread must be woken: true once for each batch.
    pub fn announce(&mut self) -> bool {
        self.is_due() && !std::mem::replace(&mut self.announced, true)
    }

    /// The page can draw more streamed words.
    pub fn allow_words(&mut self) {
        self.holds_words = false;
    }

    fn is_due(&self) -> bool {
        self.lagged || (!self.letters.is_empty() && (self.is_urgent || !self.holds_words))
    }

    /// Everything that waits, as a JSON array, unless it is only words that the page has no time for.
    pub fn take(&mut self) -> Option<String> {
        if !self.is_due() {
            self.announced = false;
            return None;
        }
        self.holds_words |= self.letters.iter().any(|letter| letter.is_words);
        let snapshot = self.lagged.then(|| Event::Snapshot(Box::new(self.snapshot.clone())));
        let mut batch: Vec<_> = self.drain().into_iter().map(|letter| letter.json).collect();
        batch.extend(snapshot.map(|event| json(&ToPage::Frame(Frame::Event(event)))));
        (!batch.is_empty()).then(|| format!("[{}]", batch.join(",")))
    }

    fn drain(&mut self) -> Vec<Letter> {
        (self.event_bytes, self.lagged, self.announced) = (0, false, false);
        self.is_urgent = false;
        std::mem::take(&mut self.letters)
    }

    fn drop_events(&mut self) {
        self.letters.retain(|letter| !letter.is_event);
        self.event_bytes = 0;
    }
}

fn json(message: &ToPage) -> String {
    serde_json::to_string(message).expect("the API's types have only text keys")
}

#[cfg(test)]
mod tests {
    use sidekicks::api::{Code, MessageId, Part, Reply, Turn, TurnPhase};

    use super::*;

    const TURN: MessageId = MessageId(ulid::Ulid::nil());

    fn event(event: Event) -> ToPage {
        ToPage::Frame(Frame::Event(event))
    }

    fn text(text: &str) -> ToPage {
        event(Event::TurnText { turn: TURN, text: text.into() })
    }

    fn batch(relay: &mut Relay) -> Vec<ToPage> {
        relay.take().map(|json| serde_json::from_str(&json).unwrap()).unwrap_or_default()
    }

    /// A relay whose page is up to date with one running turn.
    fn streaming() -> Relay {
        let mut relay = Relay::default();
        relay.page_loaded();
        relay.push(&event(Event::TurnAdded(Turn {
            chain: TURN,
            id: TURN,
            channel: "general".into(),
            agent: "alice".into(),
            at: jiff::Timestamp::UNIX_EPOCH,
            phase: TurnPhase::Working,
            parts: vec![Part::Text { text: String::new() }],
        })));
        relay.take();
        relay
    }

    #[test]
    fn words_wait_until_the_page_can_draw_them_or_other_mail_comes() {
        let mut relay = streaming();
        relay.push(&text("a"));
        assert_eq!(batch(&mut relay), [text("a")]);
        relay.push(&text("b"));
        assert!(!relay.announce());
        assert_eq!(relay.take(), None);
        relay.allow_words();
        assert_eq!(batch(&mut relay), [text("b")]);

        relay.push(&text("c"));
        relay.push(&ToPage::Hidden);
        assert!(relay.announce());
        assert_eq!(batch(&mut relay), [text("c"), ToPage::Hidden]);
    }

    #[test]
    fn what_arrives_between_two_deliveries_is_one_batch_and_one_wake() {
        let mut relay = streaming();
        let messages = [text("a"), ToPage::Shown, text("b")];
        let wakes = messages.each_ref().map(|message| {
            relay.push(message);
            relay.announce()
        });
        assert_eq!(wakes, [true, false, false]);
        assert_eq!(batch(&mut relay), messages);
        assert!(!relay.announce());
        assert_eq!(relay.take(), None);
    }

    #[test]
    fn a_stalled_page_gets_its_answers_and_a_snapshot_with_every_word() {
        let mut relay = streaming();
        let answer = ToPage::Frame(Frame::Reply { id: 7, reply: Reply::Done });
        relay.push(&answer);
        (0..100_000).for_each(|_| relay.push(&text("word ")));
        assert_eq!(relay.letters.len(), 1);

        let [first, ToPage::Frame(Frame::Event(Event::Snapshot(snapshot)))] =
            &batch(&mut relay)[..]
        else {
            panic!("expected the answer and a snapshot");
        };
        assert_eq!(*first, answer);
        assert_eq!(Part::words(&snapshot.turns[0].parts), "word ".repeat(100_000));

        relay.push(&text("more"));
        assert_eq!(batch(&mut relay), [text("more")]);
    }

    #[test]
    fn a_new_page_hears_only_how_the_connection_stands() {
        let mut relay = streaming();
        relay.set_connection(Ok(()));
        relay.page_gone();
        relay.push(&text("unheard"));
        assert_eq!(relay.take(), None);
        relay.page_loaded();
        assert_eq!(batch(&mut relay), [ToPage::Connected]);
    }

    #[test]
    fn a_lost_runtime_has_no_running_turns() {
        let mut relay = streaming();
        assert!(relay.summary().turns_running);
        relay.set_connection(Err(Code::RuntimeLost.into()));
        assert!(!relay.summary().turns_running);
        assert_eq!(batch(&mut relay), [ToPage::Disconnected(Code::RuntimeLost.into())]);
    }
}
