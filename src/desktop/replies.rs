//! Which finished replies call for a notification. No platform is known here.

use std::collections::BTreeMap;

use sidekicks::api::{Event, MessageId, MessageStatus, Role, Snapshot};

use crate::notices::Notice;

/// The last replies of each channel, by its name.
#[derive(Default)]
pub struct Replies(BTreeMap<String, Latest>);

#[derive(Default)]
struct Latest {
    /// The channel's count, as last heard.
    unread: u32,
    ended: Option<Notice>,
    /// That reply's chain. Until it ends, the reply may yet be counted or handed on.
    chain: Option<MessageId>,
    /// The reply that last raised the count. One that `ask` prints never does.
    unseen: Option<Notice>,
}

impl Replies {
    /// Takes in `event`, and applies it to `state`.
    pub fn hear(&mut self, event: &Event, state: &mut Snapshot) {
        if let Event::TurnAdded(turn) = event {
            self.forget_given(&turn.channel, state);
        }
        state.apply(event);
        match event {
            Event::Message(reply)
                if reply.role == Role::Agent && reply.status != MessageStatus::Cancelled =>
            {
                let latest = self.0.entry(reply.channel.clone()).or_default();
                (latest.ended, latest.chain) = (Some(Notice::of_reply(reply)), reply.chain);
            }
            Event::Channels { .. } | Event::Snapshot(_) => {
                self.0.retain(|name, _| state.channels.iter().any(|it| it.name == *name));
                for channel in &state.channels {
                    self.0.entry(channel.name.clone()).or_default().count(channel.unread);
                }
            }
            _ => {}
        }
    }

    /// One for each channel with an unread reply, once its hand-offs and its queue have ended too.
    pub fn notices(&self, state: &Snapshot) -> impl Iterator<Item = Notice> {
        let is_quiet = |(channel, latest): &(&String, &Latest)| {
            let goes_on = latest.chain.is_some_and(|chain| state.chains.contains(&chain));
            !goes_on && state.turns.iter().all(|turn| turn.channel != **channel)
        };
        self.0.iter().filter(is_quiet).filter_map(|(_, latest)| latest.unseen.clone())
    }

    /// A turn has begun in `channel`, so a notice that has been given there is not to come back after it.
    fn forget_given(&mut self, channel: &str, state: &Snapshot) {
        if self.notices(state).any(|notice| notice.channel == channel) {
            self.0.entry(channel.into()).or_default().unseen = None;
        }
    }
}

impl Latest {
    fn count(&mut self, unread: u32) {
        if unread == 0 {
            self.unseen = None;
        } else if unread > self.unread {
            self.unseen = self.ended.clone();
        }
        self.unread = unread;
    }
}

#[cfg(test)]
mod tests {
    use sidekicks::api::{Channel, Message, Part, Turn, TurnPhase};

    use super::*;

    #[derive(Default)]
    struct Shop(Replies, Snapshot);

    fn id(number: u128) -> MessageId {
        MessageId(ulid::Ulid(number))
    }

    impl Shop {
        fn hear(&mut self, event: Event) -> Vec<String> {
            self.0.hear(&event, &mut self.1);
            self.0.notices(&self.1).map(|notice| notice.body).collect()
        }

        fn begin(&mut self, chain: u128) {
            let (id, at, phase) = (id(chain), jiff::Timestamp::UNIX_EPOCH, TurnPhase::Queued);
            let (channel, agent) = ("shop".into(), "alice".into());
            let turn = Turn { id, chain: id, channel, agent, at, phase, parts: Vec::new() };
            self.hear(Event::ChainStarted(id));
            self.hear(Event::TurnAdded(turn));
        }

        /// The notices once the reply of `chain` has left the count at `unread` and the chain has ended.
        fn end(&mut self, chain: u128, unread: u32) -> Vec<String> {
            let reply = Message {
                parts: vec![Part::Text { text: format!("reply {chain}") }],
                chain: Some(id(chain)),
                ..Message::blank(id(chain), "shop", "alice", Role::Agent)
            };
            assert!(self.hear(Event::Message(Box::new(reply))).is_empty());
            assert!(self.count(unread).is_empty(), "a hand-off may still follow");
            self.hear(Event::ChainEnded(id(chain)))
        }

        fn count(&mut self, unread: u32) -> Vec<String> {
            let shop = serde_json::json!({
                "id": 1, "name": "shop", "agents": [], "addressed": [], "unread": unread, "archived": false,
            });
            let channels: Vec<Channel> = vec![serde_json::from_value(shop).unwrap()];
            self.hear(Event::Channels { channels, default: None })
        }
    }

    #[test]
    fn a_queue_gives_one_notice_which_goes_when_the_channel_is_read() {
        let mut shop = Shop::default();
        shop.begin(1);
        shop.begin(2);
        assert!(shop.end(1, 1).is_empty());
        assert_eq!(shop.end(2, 2), ["reply 2"]);
        assert!(shop.count(0).is_empty());
    }

    #[test]
    fn a_watched_reply_gives_none_and_brings_no_older_one_back() {
        let mut shop = Shop::default();
        shop.begin(1);
        assert_eq!(shop.end(1, 1), ["reply 1"]);
        shop.begin(2);
        assert!(shop.end(2, 1).is_empty());
    }
}
