//! What the person does with a stored message: read on from it, send it again, delete it.

use std::sync::Arc;

use super::Channels;
use crate::api::{Attachment, Code, Event, MessageId, NewMessage, Problem, Reply, Role};
use crate::store::{ChannelRecord, Write};

/// How many of the messages after a question are searched for its replies.
const REPLIES_WITHIN: usize = 40;

impl Channels {
    /// The first `limit` messages from `from` on.
    pub async fn history_from(
        &self,
        channel: &str,
        from: MessageId,
        limit: u32,
    ) -> Result<Reply, Problem> {
        let directory = self.directory.lock().await;
        let (messages, next) =
            self.store.history_from(directory.channel(channel)?, from, limit as usize)?;
        Ok(Reply::HistoryFrom { messages, next })
    }

    /// Sends the person's message `id` again with other words and the same attachments. The original stays.
    ///
    /// Unless the words mention somebody, those who answered the original answer.
    pub async fn resend(
        self: &Arc<Self>,
        channel: &str,
        id: MessageId,
        text: String,
    ) -> Result<Reply, Problem> {
        let mut directory = self.directory.lock().await;
        let mut channel = directory.writable(Some(channel))?.clone();
        let original = self.store.message(channel.id, &channel.name, id)?;
        if original.role != Role::User {
            return Err(Code::MessageNotYours.into());
        }
        let answerers = self.answerers(&channel, id)?;
        if !answerers.is_empty() {
            channel.addressed = answerers;
        }
        let attachments = Some(Attachment::among(&original.parts).cloned().collect());
        let new = NewMessage { text, attachments, ..Default::default() };
        let parts = self.parts_of(&new)?;
        self.post(&mut directory, channel, &new, parts).await
    }

    /// Deletes one message. A session that was given it goes on remembering it.
    pub async fn delete_message(&self, channel: &str, id: MessageId) -> Result<(), Problem> {
        let directory = self.directory.lock().await;
        let channel = directory.channel(channel)?;
        let is_unfinished = self.hub.read(|state| state.turns.iter().any(|turn| turn.id == id));
        if is_unfinished {
            return Err(Code::MessageInUse.into());
        }
        let message = self.store.message(channel.id, &channel.name, id)?;
        // A divider says what the agents know, and the conversation would mislead without it.
        if message.role == Role::Notice {
            return Err(Code::DividerStays.into());
        }
        if self.chains.depend_on(&message) {
            return Err(Code::MessageInUse.into());
        }
        let mut write = Write::default();
        write.remove_message(channel.id, id);
        self.store.commit(write).await?;
        self.hub.publish(Event::Removed(vec![id]));
        Ok(())
    }

    /// The agents that replied to `question`, finished or not, each once.
    fn answerers(
        &self,
        channel: &ChannelRecord,
        question: MessageId,
    ) -> Result<Vec<String>, Problem> {
        let (later, _) = self.store.history_from(channel, question, REPLIES_WITHIN)?;
        let stored = later.into_iter().filter(|it| it.reply_to == Some(question));
        let mut agents: indexmap::IndexSet<_> = stored.map(|reply| reply.author).collect();
        let first_turns = self.chains.first_turns(channel.id, question).unwrap_or_default();
        self.hub.read(|state| {
            let live = state.turns.iter().filter(|turn| first_turns.contains(&turn.id));
            agents.extend(live.map(|turn| turn.agent.clone()));
        });
        Ok(agents.into_iter().collect())
    }
}
