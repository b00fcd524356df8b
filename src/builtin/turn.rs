//! The loop: think, act, observe.

use std::sync::Arc;

use agent_client_protocol_schema::v1::StopReason;
use tokio_util::sync::CancellationToken;

use super::agent::Agent;
use super::content::{Content, shorten};
use super::history::{Call, Outcome, Record};
use super::local::Waiting;
use super::lock;
use super::model::{Assembly, Finish, Model};
use super::report::{Report, Verdict};
use super::retries::Failures;
use super::session::Session;
use super::tools::{self, Action, Done, Toolbox, Workplace};
use crate::api::{Code, Problem};
use crate::config::{Permissions, Thinking, ToolCalls};

const DENIED: &str = "The person denied permission for this call.";
const NOT_RUN: &str = "This call was not run, because the turn was stopped.";

/// One turn. It is cancelled by dropping its work at any point, so what must be kept then lives here.
pub(super) struct Turn<'a> {
    pub agent: &'a Arc<Agent>,
    pub session: &'a Session,
    pub report: Report<'a>,
    /// Both as they were when the turn began.
    pub model: String,
    pub thinking: Thinking,
    /// The reply that is arriving.
    pub draft: Option<Assembly>,
    /// The server could not take one of the images.
    pub without_images: bool,
    /// The model, once it is loaded, if it is a local one.
    pub local: Option<Model>,
    pub waiting: Option<Waiting>,
    /// What has been said once and is not said again.
    told: Vec<Code>,
    failures: Failures,
}

pub(super) async fn run(
    agent: &Arc<Agent>,
    session: &Session,
    prompt: Content,
    stop: CancellationToken,
) -> Result<StopReason, Problem> {
    let Some(mut toolbox) = stop.run_until_cancelled(session.toolbox.lock()).await else {
        return Ok(StopReason::Cancelled);
    };
    agent.keys.refresh();
    let mut turn = Turn {
        agent,
        session,
        report: Report::new(&agent.client, &agent.keys, &session.id),
        model: String::new(),
        thinking: session.thinking(agent),
        draft: None,
        without_images: false,
        local: None,
        waiting: None,
        told: Vec::new(),
        failures: Failures::default(),
    };
    let ending = stop.run_until_cancelled(turn.converse(prompt, &mut toolbox)).await;
    let kept = turn.keep_draft(false);
    // A download that the person stopped has not failed. The client marks it as unfinished.
    if ending.is_some() || turn.waiting.is_none() {
        turn.report.end_call(true, None);
    }
    lock(&session.journal).flush();
    ending.map_or(Ok(StopReason::Cancelled), |ending| {
        ending.and_then(|reason| kept.map(|_| reason)).map_err(|it| turn.named(it))
    })
}

impl Turn<'_> {
    async fn converse(
        &mut self,
        prompt: Content,
        toolbox: &mut Toolbox,
    ) -> Result<StopReason, Problem> {
        let settings = &self.agent.setup.settings;
        self.begin(prompt)?;
        self.model = self.find_model().await?;
        self.ready_local_model().await?;
        for step in 0..settings.max_steps {
            // A call may have failed because its server exited, and the retry needs a new one.
            if self.tool_calls() != ToolCalls::Off && (step == 0 || !self.failures.is_empty()) {
                let problems = toolbox.prepare(&self.workplace()).await;
                problems.into_iter().for_each(|problem| self.report.notice(self.named(problem)));
            }
            let (finish, calls) = self.think(toolbox.definitions()).await?;
            match finish {
                Finish::Length => return Ok(StopReason::MaxTokens),
                Finish::Refusal => return Ok(StopReason::Refusal),
                Finish::Stop if calls.is_empty() => {
                    if !self.report.has_spoken {
                        self.tell(Code::ReplyEmpty.into());
                    }
                    return Ok(StopReason::EndTurn);
                }
                Finish::Stop => {}
            }
            if let Some(reason) = self.act(&calls, toolbox, step).await? {
                return Ok(reason);
            }
        }
        Ok(StopReason::MaxTurnRequests)
    }

    /// A prompt that is sent again after it got no reply counts once.
    fn begin(&self, prompt: Content) -> Result<(), Problem> {
        let is_again = lock(&self.session.history)
            .turns
            .last()
            .is_some_and(|last| last.steps.is_empty() && last.prompt == prompt);
        if is_again { Ok(()) } else { self.session.record(Record::Prompt(prompt)) }
    }

    /// Only an agent without a model has to wait for the list.
    async fn find_model(&self) -> Result<String, Problem> {
        self.agent.source.as_ref().map_err(Problem::clone)?;
        if let Some(model) = self.session.model(self.agent) {
            return Ok(model);
        }
        self.agent.refresh_models();
        match self.agent.catalogue.settled().await {
            Err(problem) if problem.code != Code::ProviderNotFound => Err(problem),
            _ => self.session.model(self.agent).ok_or_else(|| Code::ProviderNoModel.into()),
        }
    }

    /// Runs the calls of one step in order. Gives a reason if the turn ends here.
    async fn act(
        &mut self,
        calls: &[Call],
        toolbox: &Toolbox,
        step: usize,
    ) -> Result<Option<StopReason>, Problem> {
        let mut given_up = None;
        for (at, call) in calls.iter().enumerate() {
            let Some(done) = self.perform(call, toolbox).await else {
                calls[at..]
                    .iter()
                    .try_for_each(|call| self.observe(call, Done::failed(NOT_RUN)))?;
                return Ok(Some(StopReason::Cancelled));
            };
            self.report.end_call(done.failed, done.is_shown.then_some(&done.content));
            if self.failures.is_second(call, &done, step) {
                given_up = Some((&call.name, shorten(&done.content.text, 600)));
            }
            self.observe(call, done)?;
        }
        let Some((tool, cause)) = given_up else { return Ok(None) };
        // Indented, the tool's words are a block of code: no markup, and no mention of another agent.
        let cause: Vec<_> = cause.trim().lines().map(|line| format!("    {line}")).collect();
        let title = self.named(Problem::new(Code::ToolFailed).with("tool", tool)).title();
        self.report.say(&format!("{title}\n\n{}", cause.join("\n")));
        Ok(Some(StopReason::EndTurn))
    }

    /// `None` if the client cancelled the question.
    async fn perform(&mut self, call: &Call, toolbox: &Toolbox) -> Option<Done> {
        let place = self.workplace();
        let mut shown = tools::describe(call);
        let action = toolbox.plan(call, &place);
        action.iter().for_each(|action| action.describe(&mut shown));
        let shown = self.report.begin_call(shown);
        let action = match action {
            Ok(action) => action,
            Err(reason) => return Some(Done::failed(reason)),
        };
        match self.permit(&action, shown).await {
            Verdict::Cancelled => None,
            Verdict::Denied => Some(Done::failed(DENIED)),
            Verdict::Allowed => {
                self.report.progress(None);
                Some(action.perform(&place, &self.report).await)
            }
        }
    }

    async fn permit(&self, action: &Action<'_>, shown: serde_json::Value) -> Verdict {
        let is_read_only = self.agent.setup.settings.permissions == Permissions::ReadOnly;
        match action.needs_permission(is_read_only) {
            false => Verdict::Allowed,
            // Another client does not know the setting. The runtime does, and logs its refusal.
            true if is_read_only && self.agent.setup.own.is_some() => Verdict::Denied,
            true => self.report.ask_permission(shown).await,
        }
    }

    fn observe(&self, call: &Call, done: Done) -> Result<(), Problem> {
        self.session.record(Record::Outcome(Outcome {
            call: call.id.clone(),
            failed: done.failed,
            content: done.content,
        }))
    }

    /// Shows and stores what there is of the reply, and returns its calls.
    pub(super) fn keep_draft(&mut self, is_whole: bool) -> Result<Vec<Call>, Problem> {
        let Some(draft) = self.draft.take() else { return Ok(Vec::new()) };
        let (mut reply, unseen) = draft.conclude(is_whole);
        // A provider knows its key. With it masked here too, what runs is what the person was shown.
        reply
            .calls
            .iter_mut()
            .for_each(|call| self.agent.keys.in_conversation.scrub(&mut call.arguments));
        self.report.show(unseen);
        self.report.end_reply();
        let calls = reply.calls.clone();
        if is_whole || !reply.text.is_empty() {
            self.session.record(Record::Reply(reply))?;
        }
        Ok(calls)
    }

    /// Gives a notice, unless this turn has given one of its kind.
    pub(super) fn tell(&mut self, problem: Problem) {
        if !self.told.contains(&problem.code) {
            self.told.push(problem.code);
            self.report.notice(self.named(problem));
        }
    }

    /// Fills in the placeholders that every part of a turn would otherwise have to know.
    pub(super) fn named(&self, mut problem: Problem) -> Problem {
        let settings = &self.agent.setup.settings;
        for (name, value) in [
            ("agent", &settings.name),
            ("provider", &settings.service.name),
            ("model", &self.model),
        ] {
            problem.params.entry(name.into()).or_insert_with(|| value.clone());
        }
        problem
    }
}

impl<'a> Turn<'a> {
    fn workplace(&self) -> Workplace<'a> {
        Workplace {
            folder: &self.session.folder,
            paths: &self.agent.setup.paths,
            children: &self.agent.children,
            secrets: &self.agent.keys.in_conversation,
        }
    }
}
