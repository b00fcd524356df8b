//! The part of the runtime's state that shows outside the page, which may be suspended while hidden.

use sidekicks::api::{Preferences, Snapshot};

use crate::notices::Notice;
use crate::replies::Replies;

/// What the tray icon shows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum IconState {
    /// Nothing is going on.
    #[default]
    Idle,
    /// An agent is replying.
    Working,
    /// A reply has not been seen.
    Unread,
    /// A question waits for the person.
    Question,
}

/// What the window thread needs to know.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Summary {
    pub icon: IconState,
    /// Whether quitting would cut a reply or a task short.
    pub turns_running: bool,
    /// Those of unread replies and of tasks, and then one for each open question, oldest first.
    pub notices: Vec<Notice>,
    pub preferences: Preferences,
}

impl Summary {
    /// Sums up `snapshot`.
    pub fn of(snapshot: &Snapshot, replies: &Replies) -> Self {
        let turns_running =
            !snapshot.turns.is_empty() || snapshot.tasks.iter().any(|task| task.busy);
        let unread = snapshot.channels.iter().any(|channel| channel.unread > 0);
        let icon = IconState::of(!snapshot.questions.is_empty(), turns_running, unread);
        let notices = replies
            .notices(snapshot)
            .chain(snapshot.tasks.iter().filter_map(Notice::of_task))
            .chain(snapshot.questions.iter().map(Notice::of))
            .collect();
        Self { icon, turns_running, notices, preferences: snapshot.preferences.clone() }
    }
}

impl IconState {
    /// A question outranks the turn that waits for it. A reply left unread must not mask all later work.
    fn of(asking: bool, working: bool, unread: bool) -> Self {
        match (asking, working, unread) {
            (true, _, _) => Self::Question,
            (_, true, _) => Self::Working,
            (_, _, true) => Self::Unread,
            _ => Self::Idle,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_outranks_work_which_outranks_an_unread_reply() {
        assert_eq!(IconState::of(false, false, false), IconState::Idle);
        assert_eq!(IconState::of(false, false, true), IconState::Unread);
        assert_eq!(IconState::of(false, true, true), IconState::Working);
        assert_eq!(IconState::of(true, true, true), IconState::Question);
    }
}
