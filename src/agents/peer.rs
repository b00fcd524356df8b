//! A process that has finished its handshake: how its sessions are opened, set up and closed.

use std::sync::Arc;
use std::time::Duration;

use agent_client_protocol_schema::v1::{self as acp, AGENT_METHOD_NAMES as METHODS};
use serde_json::{Value, json};

use super::board::Claim;
use super::child::Host;
use super::connection::Connection;
use super::handshake::Greeting;
use super::options;
use super::profile::Profile;
use super::session::Seat;
use crate::api::{Code, OptionKind, OptionValue, Problem};
use crate::config::Permissions;

const MAX_TAKEN_IDS: usize = 32;
const REPLAY_PAUSE: Duration = Duration::from_millis(150);
const MAX_REPLAY_PAUSES: usize = 40;

pub(super) struct Peer {
    pub connection: Arc<Connection>,
    pub greeting: Greeting,
    pub profile: Arc<Profile>,
    pub host: Arc<Host>,
}

pub(super) struct Opened {
    pub id: String,
    pub is_restored: bool,
    /// What could not be set up.
    pub notes: Vec<Problem>,
}

impl Peer {
    /// Restores the earlier session, or else opens a new one.
    pub(super) async fn open(&self, seat: &Seat, timeout: Duration) -> Result<Opened, Problem> {
        let restored = self.restore(seat, timeout).await?;
        let is_restored = restored.is_some();
        let (id, response) = match restored {
            Some(restored) => restored,
            None => self.create(seat, timeout).await?,
        };
        self.connection.board.claim(&id, self.claim(seat), &response);
        let notes = self.set_up(&id, seat, timeout).await;
        Ok(Opened { id, is_restored, notes })
    }

    /// An agent that numbers its sessions anew at each start may hand out an id that has been restored already.
    async fn create(&self, seat: &Seat, timeout: Duration) -> Result<(String, Value), Problem> {
        let failed =
            |cause| self.connection.problem(Code::AgentError, &format!("session/new: {cause}"));
        for _ in 0..MAX_TAKEN_IDS {
            let response = self.call(METHODS.session_new, self.setting(seat), timeout).await?;
            let id = response["sessionId"]
                .as_str()
                .ok_or_else(|| failed("the reply has no sessionId"))?;
            if !self.connection.is_in_use(id) {
                return Ok((id.into(), response));
            }
        }
        Err(failed("it gives only ids of sessions that are in use"))
    }

    /// Some agents go on replaying after they have answered a load, and that must not join the next reply.
    async fn outwait_replay(&self, session: &str) {
        for _ in 0..MAX_REPLAY_PAUSES {
            let heard = self.connection.board.updates(session);
            tokio::time::sleep(REPLAY_PAUSE).await;
            if self.connection.board.updates(session) == heard {
                return;
            }
        }
    }

    /// Resume is tried first, because load replays the history. No turn listens yet, so a replay is dropped.
    async fn restore(
        &self,
        seat: &Seat,
        timeout: Duration,
    ) -> Result<Option<(String, Value)>, Problem> {
        let abilities = &self.greeting.abilities;
        // An agent that numbers its sessions anew at each start may have given this id to another channel.
        let Some(id) = seat.earlier.as_ref().filter(|id| !self.connection.is_in_use(id)) else {
            return Ok(None);
        };
        let mut params = self.setting(seat);
        params["sessionId"] = id.as_str().into();
        let resume = abilities.session_capabilities.resume.as_ref().map(|_| METHODS.session_resume);
        for method in
            resume.into_iter().chain(abilities.load_session.then_some(METHODS.session_load))
        {
            match self.call(method, params.clone(), timeout).await {
                Ok(response) => {
                    if method == METHODS.session_load {
                        self.outwait_replay(id).await;
                    }
                    // Another channel may have been given this id meanwhile.
                    return Ok((!self.connection.is_in_use(id)).then(|| (id.clone(), response)));
                }
                Err(problem)
                    if matches!(problem.code, Code::AgentError | Code::AgentStartTimeout) =>
                {
                    tracing::info!(
                        agent = self.profile.name,
                        method,
                        "not restored: {}",
                        problem.details
                    );
                }
                Err(problem) => return Err(problem),
            }
        }
        Ok(None)
    }

    /// The parameters that new, resume and load share.
    fn setting(&self, seat: &Seat) -> Value {
        let instructions =
            self.profile.instructions.as_ref().filter(|_| self.takes_system_prompt());
        let system = instructions.map(|text| {
            acp::SystemPrompt::new(vec![text.as_str().into()]).mode(acp::SystemPromptMode::Append)
        });
        let meta = self.greeting.quirks.asking_meta.clone().filter(|_| self.must_ask());
        // Lossy, so that a folder whose name is not UTF-8 is the agent's error and not a panic here.
        let request = acp::NewSessionRequest::new(&*seat.folder.to_string_lossy());
        let mut servers = self.profile.servers(&self.host.shell);
        servers.extend(seat.token.iter().flat_map(|it| self.profile.relays(&self.host.paths, it)));
        json!(request.mcp_servers(servers).system_prompt(system).meta(meta))
    }

    pub(super) fn takes_system_prompt(&self) -> bool {
        self.greeting.abilities.session_capabilities.system_prompt.is_some()
    }

    fn must_ask(&self) -> bool {
        self.profile.permissions != Permissions::Allow
    }

    fn claim(&self, seat: &Seat) -> Claim {
        let quirks = self.greeting.quirks;
        let setting = json!(self.profile.permissions);
        let caveat = self
            .profile
            .problem(Code::NotEnforced)
            .with("permissions", setting.as_str().unwrap_or_default());
        Claim {
            channel: seat.channel,
            quirks,
            got_env: self.profile.passes_asking_env(quirks),
            caveat: self.must_ask().then_some(caveat),
        }
    }

    /// Puts the session into a mode that asks, and then applies the channel's choices, which may overrule that.
    async fn set_up(&self, session: &str, seat: &Seat, timeout: Duration) -> Vec<Problem> {
        if let Some((option, mode)) = self.asking_mode(session)
            && let Err(problem) = self.choose(session, &option, &mode, timeout).await
        {
            // The session's caveat tells the person.
            tracing::warn!("{problem}");
        }
        // The model goes first, because it decides which other options exist.
        let options = self.connection.board.options(session);
        let mut choices: Vec<_> = seat.choices.iter().collect();
        choices
            .sort_by_key(|(id, _)| options.get(id).is_none_or(|it| it.kind != OptionKind::Model));
        let mut notes = Vec::new();
        for (option, value) in choices {
            if let Err(problem) = self.choose(session, option, value, timeout).await {
                let lost = self
                    .profile
                    .problem(Code::OptionLost)
                    .with("option", option)
                    .with("value", value);
                notes.push(lost.because(problem.details));
            }
        }
        notes
    }

    fn asking_mode(&self, session: &str) -> Option<(String, OptionValue)> {
        let (options, quirks) = (self.connection.board.options(session), self.greeting.quirks);
        options.mode().filter(|mode| self.must_ask() && quirks.is_silent_in(mode))?;
        let option = options.mode_option()?;
        let offered: Vec<_> = option.choices.iter().map(|choice| choice.value.as_str()).collect();
        Some((option.id.clone(), OptionValue::Choice(quirks.asking_mode(&offered)?.into())))
    }

    pub(super) async fn choose(
        &self,
        session: &str,
        id: &str,
        value: &OptionValue,
        timeout: Duration,
    ) -> Result<(), Problem> {
        let options = self.connection.board.options(session);
        let unknown = |value: &dyn std::fmt::Display, known: Vec<String>| {
            self.profile
                .problem(Code::OptionUnknown)
                .with("value", value)
                .with_list("known", &known)
        };
        let option = options
            .get(id)
            .ok_or_else(|| unknown(&id, options.list().into_iter().map(|it| it.id).collect()))?;
        if option.value == *value {
            return Ok(());
        }
        if !options::offers(option, value) {
            return Err(unknown(value, option.values()));
        }
        let (method, params) = options.request(session, option, value);
        let response = self.call(method, params, timeout).await?;
        self.connection.board.edit(session, |entry| {
            entry.options.set(id, value);
            entry.options.absorb(&response);
        });
        Ok(())
    }

    /// Frees what the agent holds for a session. The answer is not awaited: nothing depends on it.
    pub(super) fn close(&self, session: &str) {
        self.connection.board.remove(|id| id == session);
        if self.greeting.abilities.session_capabilities.close.is_some() {
            self.connection.send_unheeded(
                METHODS.session_close,
                acp::CloseSessionRequest::new(session.to_owned()),
            );
        }
    }

    /// An agent that serves one thing at a time may be busy for another channel, and that is no timeout.
    async fn call(&self, method: &str, params: Value, timeout: Duration) -> Result<Value, Problem> {
        let request = self.connection.call(method, params);
        tokio::pin!(request);
        loop {
            let was_busy = self.connection.is_prompting();
            match tokio::time::timeout(timeout, &mut request).await {
                Ok(result) => return result,
                Err(_) if was_busy || self.connection.is_prompting() => {}
                Err(_) => {
                    let stuck = self
                        .connection
                        .problem(Code::AgentStartTimeout, &format!("it did not answer {method}"));
                    return Err(stuck.with("timeout", humantime::format_duration(timeout)));
                }
            }
        }
    }
}
