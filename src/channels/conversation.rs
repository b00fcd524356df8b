//! The ways in which the person asks for replies, and takes a request back.

use std::sync::Arc;

use super::chains::Opening;
use super::{Channels, directory::Directory};
use crate::api::{
    Code, Event, MAX_MESSAGE_BYTES, Message, MessageId, NewMessage, PERSON, Part, Problem, Reply,
    Role,
};
use crate::store::{ChannelRecord, Write};
use crate::turns::Cue;

impl Channels {
    /// Puts the person's message on disk, and only then asks for replies.
    pub async fn send(self: &Arc<Self>, new: NewMessage) -> Result<Reply, Problem> {
        let parts = self.parts_of(&new)?;
        let mut directory = self.directory.lock().await;
        let channel = directory.writable(new.channel.as_deref())?.clone();
        self.post(&mut directory, channel, &new, parts).await
    }

    /// The words and attachments of `new`, if there are any and they are within the limits.
    pub(super) fn parts_of(&self, new: &NewMessage) -> Result<Vec<Part>, Problem> {
        let attachments = new.attachments.as_deref().unwrap_or_default();
        let mut parts = self.attached_parts(attachments)?;
        parts.splice(..0, whole_text(new)?.map(|text| Part::Text { text }));
        if parts.is_empty() {
            return Err(Code::MessageEmpty.into());
        }
        Ok(parts)
    }

    /// Sends `new`, which is made of `parts`, to `channel`.
    pub(super) async fn post(
        self: &Arc<Self>,
        directory: &mut Directory,
        channel: ChannelRecord,
        new: &NewMessage,
        parts: Vec<Part>,
    ) -> Result<Reply, Problem> {
        let agents = directory.recipients(&channel, &new.text, new.agent.as_ref())?;
        let channel = ChannelRecord { addressed: agents.clone(), ..channel };

        let id = self.store.next_id();
        let message = Message {
            parts,
            chain: Some(id),
            ..Message::blank(id, &channel.name, PERSON, Role::User)
        };
        let cue = cue(directory, message.clone());
        let opening = Opening {
            chain: id,
            message: Some(message),
            cue,
            agents,
            watched: new.watched == Some(true),
        };
        self.open_chain(directory, channel, opening).await
    }

    /// Asks the author of the reply `id` to answer the same message again. The old reply stays.
    pub async fn retry(self: &Arc<Self>, channel: &str, id: MessageId) -> Result<Reply, Problem> {
        let mut directory = self.directory.lock().await;
        let channel = directory.writable(Some(channel))?.clone();
        let (reply, question) = self.reply_and_question(&channel, id)?;
        let agents = vec![directory.member(&channel, &reply.author)?];
        let opening = Opening {
            chain: self.store.next_id(),
            message: None,
            cue: cue(&directory, question),
            agents,
            watched: false,
        };
        self.open_chain(&mut directory, channel, opening).await
    }

    /// Has `agent` take over from the reply or turn `from`, or else from the latest reply.
    pub async fn hand_over(
        self: &Arc<Self>,
        channel: &str,
        agent: &str,
        from: Option<MessageId>,
    ) -> Result<Reply, Problem> {
        let (agent, from) = {
            let directory = self.directory.lock().await;
            let channel = directory.writable(Some(channel))?;
            (directory.known_agent(agent)?, from.map_or_else(|| self.latest_reply(channel), Ok)?)
        };
        self.turns.finish(from).await;

        let mut directory = self.directory.lock().await;
        let mut channel = directory.writable(Some(channel))?.clone();
        if directory.member(&channel, &agent).is_err() {
            channel.members.iter_mut().for_each(|members| members.push(agent.clone()));
        }
        channel.addressed = vec![agent.clone()];
        let (reply, message) = self.reply_and_question(&channel, from)?;
        let chain = self.store.next_id();
        let cue = Cue { message, command: None, taken_from: Some((reply.author.clone(), chain)) };
        let count = self.turns.count_unseen(&self.venue(&channel), &agent, &cue)? + 1;
        let handed = Problem::new(Code::HandedOver)
            .with("agent", &agent)
            .with("from", reply.author)
            .with("count", count);
        let divider =
            Message { chain: Some(chain), ..Message::notice(chain, &channel.name, handed) };
        let opening =
            Opening { chain, message: Some(divider), cue, agents: vec![agent], watched: false };
        self.open_chain(&mut directory, channel, opening).await
    }

    /// Takes back the person's message `id`, if no agent has begun on it.
    pub async fn unqueue(&self, channel: &str, id: MessageId) -> Result<(), Problem> {
        let directory = self.directory.lock().await;
        let channel = directory.channel(channel)?.id;
        let turns = self.chains.first_turns(channel, id).filter(|turns| self.turns.withdraw(turns));
        let mut gone = turns.ok_or(Code::NotQueued)?;
        gone.push(id);
        let mut write = Write::default();
        gone.iter().for_each(|id| write.remove_message(channel, *id));
        self.hub.publish(Event::Removed(gone));
        self.store.commit(write).await
    }

    fn reply_and_question(
        &self,
        channel: &ChannelRecord,
        id: MessageId,
    ) -> Result<(Message, Message), Problem> {
        let reply = self.store.message(channel.id, &channel.name, id)?;
        let question = reply.reply_to.ok_or(Code::UnknownMessage)?;
        Ok((reply, self.store.message(channel.id, &channel.name, question)?))
    }

    /// Of the current topic, finished or not.
    fn latest_reply(&self, channel: &ChannelRecord) -> Result<MessageId, Problem> {
        let live = self.hub.read(|state| {
            state.turns.iter().rfind(|it| it.channel == channel.name).map(|it| it.id)
        });
        let mut stored = self.store.between(channel.id, channel.topic, self.store.next_id());
        let stored =
            stored.find(|it| it.as_ref().map_or(true, |it| it.role == Role::Agent)).transpose()?;
        let nothing = || Problem::new(Code::NothingToContinue).with("channel", &channel.name);
        live.max(stored.map(|reply| reply.id)).ok_or_else(nothing)
    }
}

fn cue(directory: &Directory, message: Message) -> Cue {
    let command =
        (message.role == Role::User).then(|| directory.command_in(&Part::words(&message.parts)));
    Cue { command: command.flatten(), message, taken_from: None }
}

fn whole_text(new: &NewMessage) -> Result<Option<String>, Problem> {
    let pieces = [Some(new.text.as_str()), new.piped.as_deref()].into_iter().flatten();
    let text = pieces.filter(|piece| !piece.trim().is_empty()).collect::<Vec<_>>().join("\n\n");
    match text.len() {
        0 => Ok(None),
        1..=MAX_MESSAGE_BYTES => Ok(Some(text)),
        _ => Err(Problem::message_too_large()),
    }
}
