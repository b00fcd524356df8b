//! Which questions, replies and tasks call for a system notification. No platform is known here.
//!
//! A channel has one notification at most, so that an agent with twenty questions does not fill the screen.

use sidekicks::api::{Code, Message, MessageStatus, Question, TaskState, TaskSummary, label_with};

/// No system shows more of a notification than this.
const MAX_BODY_CHARS: usize = 200;

/// What a notification says about one question, reply or task.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notice {
    /// The id of that.
    subject: String,
    /// It is a question.
    pub waits: bool,
    /// Names the notification, and is opened by a click on it.
    pub channel: String,
    pub title: String,
    /// The agent's words: text, whatever they look like.
    pub body: String,
}

/// What to do with a channel's notification.
#[derive(Debug, PartialEq, Eq)]
pub enum Step {
    /// Show it, in place of any that the channel has.
    Post(Notice),
    /// Take away that of this channel, if it has one.
    Withdraw(String),
}

impl Notice {
    /// The notice of `question`.
    pub fn of(Question { id, channel, agent, title, .. }: &Question) -> Self {
        let heading =
            label_with("notification.question", &[("agent", agent), ("channel", channel)]);
        Self { waits: true, ..Self::new(id.clone(), channel, &heading, title) }
    }

    /// The notice of a reply that has ended.
    pub fn of_reply(reply: &Message) -> Self {
        let Message { id, channel, author, status, .. } = reply;
        let is_done = *status == MessageStatus::Done;
        let key = if is_done { "notification.reply" } else { "notification.failed" };
        let heading = label_with(key, &[("agent", author), ("channel", channel)]);
        Self::new(id.0.to_string(), channel, &heading, reply.text().trim())
    }

    /// The notice of a task that is ready or has stopped, unless the person stopped it.
    pub fn of_task(task: &TaskSummary) -> Option<Self> {
        let TaskSummary { id, channel, title, state, reason, qa_rounds, .. } = task;
        let is_their_doing = reason.as_ref().is_some_and(|reason| {
            matches!(reason.code, Code::TaskPaused | Code::TaskPausedByFile | Code::TaskInterrupted)
        });
        let key = match state {
            TaskState::Ready => "notification.task_ready",
            TaskState::NeedsHuman | TaskState::Paused if !is_their_doing => {
                "notification.task_needs_you"
            }
            _ => return None,
        };
        let subject = format!("{channel} {key} {qa_rounds}");
        Some(Self::new(subject, channel, &label_with(key, &[("task", id)]), title))
    }

    fn new(subject: String, channel: &str, title: &str, words: &str) -> Self {
        let mut body: String = words.chars().take(MAX_BODY_CHARS).collect();
        if body.len() < words.len() {
            body.push('…');
        }
        let (title, body) = (one_line(title), one_line(&body));
        Self { subject, waits: false, channel: channel.into(), title, body }
    }
}

/// D-Bus and a program's arguments cannot hold a NUL.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// What follows when the notices change from `before` to `now`, with the channel `in_sight` on screen.
pub fn steps(before: &[Notice], now: &[Notice], in_sight: Option<&str>) -> Vec<Step> {
    let settled =
        latest_of_each_channel(before).filter(|old| now.iter().all(|it| it.channel != old.channel));
    let unseen = latest_of_each_channel(now).filter(|new| {
        before.iter().all(|old| old.subject != new.subject) && in_sight != Some(&new.channel)
    });
    let withdrawals = settled.map(|old| Step::Withdraw(old.channel.clone()));
    withdrawals.chain(unseen.cloned().map(Step::Post)).collect()
}

fn latest_of_each_channel(notices: &[Notice]) -> impl Iterator<Item = &Notice> {
    notices.iter().enumerate().filter_map(|(index, notice)| {
        notices[index + 1..].iter().all(|later| later.channel != notice.channel).then_some(notice)
    })
}

#[cfg(test)]
mod tests {
    use sidekicks::api::{Asks, MessageId};

    use super::*;

    fn notice(channel: &str, title: &str) -> Notice {
        Notice::of(&Question {
            id: title.into(),
            channel: channel.into(),
            agent: "alice".into(),
            turn: MessageId(ulid::Ulid::nil()),
            title: title.into(),
            folder: "~".into(),
            asks: Asks::Form { fields: Vec::new() },
            term: None,
        })
    }

    #[test]
    fn a_channel_out_of_sight_has_one_notification_until_its_last_question_is_settled() {
        let all = [notice("shop", "a"), notice("shop", "b"), notice("general", "c")];
        let post = |index: usize| Step::Post(all[index].clone());
        assert_eq!(steps(&[], &all, None), [post(1), post(2)]);
        assert_eq!(steps(&[], &all, Some("shop")), [post(2)]);
        assert_eq!(steps(&all, &all, None), []);
        assert_eq!(steps(&all, &all[..1], None), [Step::Withdraw("general".into())]);
    }

    #[test]
    fn a_task_is_announced_when_it_is_ready_or_stopped_by_itself() {
        let title = |state: &str, code: Option<Code>| {
            let task = serde_json::json!({
                "id": "003", "name": "greet", "title": "Greet", "repo": "~", "channel": "task/003",
                "state": state, "stage": "qa", "reason": code.map(sidekicks::api::Problem::new),
                "busy": false, "qa_rounds": 1, "created": jiff::Timestamp::UNIX_EPOCH, "revision": 1,
            });
            Notice::of_task(&serde_json::from_value(task).unwrap()).map(|notice| notice.title)
        };
        assert_eq!(title("ready", None).unwrap(), "Task 003 is ready to merge");
        assert_eq!(title("needs_human", Some(Code::TaskNoProgress)).unwrap(), "Task 003 needs you");
        assert_eq!(title("paused", Some(Code::AgentQuota)).unwrap(), "Task 003 needs you");
        assert_eq!((title("paused", Some(Code::TaskPaused)), title("qa", None)), (None, None));
    }

    #[test]
    fn the_words_are_one_short_line() {
        assert_eq!(notice("shop", "a\0b\nc").body, "a b c");
        assert_eq!(notice("shop", &"é".repeat(201)).body, "é".repeat(200) + "…");
    }
}
