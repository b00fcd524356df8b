//! What a finished prompt leaves to be remembered of its session.

use super::{Order, budget};
use crate::agents::Session;
use crate::api::{Message, MessageStatus, Part, Problem, Usage};
use crate::store::{SessionRecord, Store, Write};

/// A session that has been sent a prompt.
pub(super) struct Prompted {
    pub session: Session,
    /// Its record without the prompt, and with it.
    pub before: SessionRecord,
    pub after: SessionRecord,
}

impl Prompted {
    /// Adds the session's record, choices and spending to `write`, and gives `reply` its usage.
    pub(super) fn settle(
        self,
        store: &Store,
        order: &Order,
        reply: &mut Message,
        write: &mut Write,
    ) -> Result<(), Problem> {
        let (channel, agent) = (order.venue.channel, &order.reply.author);
        // An agent may not keep a prompt that it failed on, and its instructions and recap must not go with it.
        let has_begun = reply.parts.iter().any(|part| !matches!(part, Part::Note { .. }));
        let mut record = if reply.status == MessageStatus::Failed && !has_begun {
            self.before
        } else {
            self.after
        };

        // The session's own figure also has what was reported between turns.
        let is_uncharged =
            |usage: &Usage| usage.cost.as_ref().is_some_and(|it| it.amount != record.cost);
        reply.usage = reply.usage.take().or_else(|| self.session.info().usage.filter(is_uncharged));
        if let Some(cost) = reply.usage.as_mut().and_then(|usage| usage.cost.as_mut()) {
            let charged = std::mem::replace(&mut record.cost, cost.amount);
            cost.amount = budget::increase(charged, cost.amount);
            budget::spend(store, agent, cost, write)?;
        }
        write.session(channel, agent, &record);
        self.session.confirm();
        // What was chosen for one step of a task is not for the next.
        if order.job.is_some() {
            return Ok(());
        }

        let mut choices = store.choices(channel, agent)?;
        self.session.remember(&mut choices);
        write.choices(channel, agent, &choices);
        Ok(())
    }
}
