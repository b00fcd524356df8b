//! What an agent is sent: who is in the channel, the messages that it has not seen, and what to answer.
//!
//! An agent that is alone in its channel, up to date and with nothing to be reminded of gets the person's words and nothing else.

use std::collections::HashMap;

use super::packing::Passage;
use super::{Order, Venue};
use crate::agents::Session;
use crate::api::{
    Attachment, Code, MAX_ATTACHMENTS, Message, MessageId, MessageStatus, Part, Problem, Role,
    SlashCommand, name_key,
};
use crate::store::{SessionRecord, Store};

const MAX_MESSAGES: usize = 40;
const MAX_MESSAGE_BYTES: usize = 8_000;
const MAX_BACKLOG_BYTES: usize = 32_000;

/// What a turn answers.
#[derive(Clone)]
pub struct Cue {
    /// The person's message, or the reply that mentioned the agent.
    pub message: Message,
    /// The agent's own command in that message, without the mentions before it.
    pub command: Option<String>,
    /// The agent that was answering it before, and the divider that marks the change.
    pub taken_from: Option<(String, MessageId)>,
}

/// A prompt, and what the session will have been told once it has it.
pub(super) struct Briefing {
    /// What comes before the cue.
    pub context: Passage,
    pub cue: Passage,
    pub record: SessionRecord,
    /// How many earlier messages the session lacks.
    pub unseen: usize,
}

/// The messages that an agent has not seen, oldest first and within the limits.
#[derive(Default)]
pub(super) struct Backlog {
    quoted: Vec<String>,
    /// The latest of their attachments.
    files: Vec<Attachment>,
    is_cut: bool,
}

impl Cue {
    /// Messages after this are for a later turn, so that agents that are asked together answer independently.
    fn end(&self) -> MessageId {
        self.taken_from.as_ref().map_or(self.message.id, |(_, divider)| *divider)
    }

    fn explanation(&self) -> Option<String> {
        let author = &self.message.author;
        match &self.taken_from {
            Some((from, _)) => Some(format!(
                "You are taking over from {from}, who was answering the message below. Carry on from where it stopped."
            )),
            None => (self.message.role == Role::Agent)
                .then(|| format!("{author} mentioned you in the message below.")),
        }
    }

    fn text(&self) -> String {
        match self.message.role {
            Role::User => Part::words(&self.message.parts),
            _ => quote(&self.message, MAX_BACKLOG_BYTES),
        }
    }
}

impl Briefing {
    /// `unfinished` are the other agents' turns in the channel.
    pub(super) fn new(
        store: &Store,
        order: &Order,
        session: &Session,
        known: &SessionRecord,
        unfinished: Vec<MessageId>,
        reminder: Option<String>,
    ) -> Result<Self, Problem> {
        let Order { reply, venue, cue, others, .. } = order;
        let (mut record, instructions) = (known.clone(), session.instructions());
        let backlog = Backlog::read(store, venue, &reply.author, cue, known)?;
        let (unseen, files) =
            (backlog.len(), Attachment::among(&cue.message.parts).cloned().collect());
        // Agents recognise a command only when it is the whole prompt, so the rest waits for the next turn.
        if let Some(command) =
            cue.command.as_ref().filter(|it| may_be_among(it, &session.info().commands))
        {
            let cue = Passage { text: command.clone(), files };
            return Ok(Self { context: Passage::default(), cue, record, unseen });
        }
        let sections = [
            instructions.filter(|it| record.instructions.as_ref() != Some(it)).cloned(),
            (record.others != *others).then(|| roster(&reply.author, &reply.channel, others)),
            reminder,
            backlog.text(),
            cue.explanation(),
        ];
        let preamble: String =
            sections.into_iter().flatten().map(|section| section + "\n\n").collect();

        record.seen = record.seen.max(Some(cue.end()));
        let is_missed = |id: &MessageId| {
            Some(*id) < record.seen && store.message(venue.channel, "", *id).is_err()
        };
        record.missed = unfinished.into_iter().filter(is_missed).collect();
        (record.instructions, record.others) = (instructions.cloned(), others.clone());
        let context = Passage { text: preamble, files: backlog.files };
        Ok(Self { context, cue: Passage { text: cue.text(), files }, record, unseen })
    }
}

impl Backlog {
    /// For a session that has seen nothing, that is the whole topic, with the agent's own replies.
    pub(super) fn read(
        store: &Store,
        venue: &Venue,
        agent: &str,
        cue: &Cue,
        known: &SessionRecord,
    ) -> Result<Self, Problem> {
        let (seen, missed) = (known.seen, &known.missed);
        let missed = missed.iter().rev().map(|id| store.message(venue.channel, "", *id));
        let missed =
            missed.filter(|found| !matches!(found, Err(it) if it.code == Code::UnknownMessage));
        let mut sieve = Sieve { own: seen.map(|_| name_key(agent)), replies: HashMap::new() };

        let (mut backlog, mut bytes) = (Self::default(), 0);
        for message in store.between(venue.channel, seen.max(venue.topic), cue.end()).chain(missed)
        {
            let message = message?;
            if !sieve.passes(&message) || message.id == cue.message.id {
                continue;
            }
            let quoted = quote(&message, MAX_MESSAGE_BYTES);
            bytes += quoted.len();
            backlog.is_cut = backlog.len() == MAX_MESSAGES || bytes > MAX_BACKLOG_BYTES;
            if backlog.is_cut {
                break;
            }
            backlog.quoted.push(quoted);
            backlog.files.splice(..0, Attachment::among(&message.parts).cloned());
        }
        backlog.files.drain(..backlog.files.len().saturating_sub(MAX_ATTACHMENTS));
        backlog.quoted.reverse();
        Ok(backlog)
    }

    pub(super) fn len(&self) -> usize {
        self.quoted.len()
    }

    fn text(&self) -> Option<String> {
        let cut = if self.is_cut { " Still earlier ones are left out." } else { "" };
        let messages = self.quoted.join("\n");
        (!messages.is_empty()).then(|| {
            format!("For context, earlier messages of this conversation follow.{cut}\n{messages}")
        })
    }
}

/// Picks the messages worth passing on. It must see them newest first, so replies before what they answer.
struct Sieve {
    /// The agent, if its session remembers its own turns.
    own: Option<String>,
    replies: HashMap<MessageId, Replies>,
}

#[derive(Default)]
struct Replies {
    any_began: bool,
    own_is_done: bool,
}

impl Sieve {
    fn passes(&mut self, message: &Message) -> bool {
        let is_own = message.role == Role::Agent && self.own == Some(name_key(&message.author));
        let has_words = !Part::words(&message.parts).trim().is_empty()
            || Attachment::among(&message.parts).next().is_some();
        if let Some(question) = message.reply_to {
            let replies = self.replies.entry(question).or_default();
            replies.any_began |= has_words || message.status != MessageStatus::Cancelled;
            replies.own_is_done |= is_own && message.status == MessageStatus::Done;
        }
        // What the person stopped before anyone began is not to be acted on later.
        let is_settled =
            |it: &Replies| it.own_is_done || message.role == Role::User && !it.any_began;
        has_words && !is_own && !self.replies.get(&message.id).is_some_and(is_settled)
    }
}

/// A session that has only just opened may not have listed its commands yet.
fn may_be_among(line: &str, commands: &[SlashCommand]) -> bool {
    let name = line.split_whitespace().next().and_then(|word| word.strip_prefix('/'));
    commands.is_empty() || commands.iter().any(|command| Some(command.name.as_str()) == name)
}

/// No name is written with its sign, since an agent that repeats its prompt would then hand over.
fn roster(agent: &str, channel: &str, others: &[String]) -> String {
    if others.is_empty() {
        return format!("You are now the only agent in the channel \"{channel}\".");
    }
    format!(
        "You are {agent}, in the channel \"{channel}\" with the user and these other agents: {}. \
         To ask one of them to act after your reply, write the sign @ directly before its name. \
         Do that only when you need it to act.",
        others.join(", ")
    )
}

/// The message in a tag that says whose it is, and that its text cannot close.
fn quote(message: &Message, limit: usize) -> String {
    let mut text = Part::words(&message.parts);
    if text.len() > limit {
        let middle =
            text.floor_char_boundary(limit / 2)..text.ceil_char_boundary(text.len() - limit / 2);
        text.replace_range(middle, "\n[The middle of this message is left out.]\n");
    }
    text.extend(Attachment::among(&message.parts).map(|it| format!("\n[Attached: {}]", it.name)));
    let text = text.replace("<message", "&lt;message").replace("</message", "&lt;/message");
    let from = if message.role == Role::User { "the user" } else { &message.author };
    let unfinished = if message.status == MessageStatus::Done { "" } else { " unfinished" };
    format!("<message from=\"{from}\"{unfinished}>\n{}\n</message>", text.trim())
}
