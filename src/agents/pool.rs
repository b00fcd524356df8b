//! The handle through which the runtime uses its agents.

use std::sync::Arc;

use tokio::sync::{mpsc, oneshot};

use super::child::Host;
use super::crews::Wish;
use super::lease::Lease;
use super::scheduler::{Request, Scheduler};
use crate::api::{Code, Problem};
use crate::config::Config;
use crate::store::ChannelId;

/// One process for each agent, shared by all channels, and the processes of tasks. Clones share the pool.
#[derive(Clone)]
pub struct Pool(mpsc::UnboundedSender<Request>);

impl Pool {
    /// Starts an empty pool.
    pub fn start(host: Host) -> Self {
        let (requests, inbox) = mpsc::unbounded_channel();
        tokio::spawn(Scheduler::new(host, requests.clone()).run(inbox));
        Self(requests)
    }

    /// Starts new eager agents. Changed ones restart, and removed ones stop, once they are idle.
    pub async fn configure(&self, config: Arc<Config>) {
        self.ask(|done| Request::Configure(config, done)).await;
    }

    /// Waits until `agent` is ready, starting it if need be. It counts as busy while the lease lives.
    pub async fn lease(&self, agent: &str) -> Result<Lease, Problem> {
        self.ask(|reply| Request::Lease(agent.into(), reply)).await.ok_or(Code::NotRunning)?
    }

    /// Like [`Pool::lease`], but a channel gets a process of its own if the agent's toolkits need that, or if `apart`.
    pub async fn lease_in(
        &self,
        channel: ChannelId,
        agent: &str,
        apart: bool,
    ) -> Result<Lease, Problem> {
        let lease = async |apart| {
            let wish = |waiter| {
                Request::LeaseIn(Wish { owner: channel, agent: agent.into(), waiter }, apart)
            };
            self.ask(wish).await.ok_or(Code::NotRunning)?
        };
        match Some(lease(apart).await?).filter(|held| held.can_serve(channel)) {
            Some(held) => Ok(held),
            None => lease(true).await,
        }
    }

    /// Waits for room, and then for a process of `agent` that serves the task with the channel `owner` alone.
    pub async fn lease_own(&self, owner: ChannelId, agent: &str) -> Result<Lease, Problem> {
        let wish = |waiter| Request::LeaseOwn(Wish { owner, agent: agent.into(), waiter });
        self.ask(wish).await.ok_or(Code::NotRunning)?
    }

    /// Ends the processes of the task with the channel `owner`.
    pub fn dismiss(&self, owner: ChannelId) {
        let _ = self.0.send(Request::Dismiss(owner));
    }

    /// Restarts `agent` if it needs a login and is idle. It reads its login as it starts, and that may have changed.
    pub fn refresh_login(&self, agent: &str) {
        let _ = self.0.send(Request::RefreshLogin(agent.into()));
    }

    /// Closes every agent's session in `channel`, but for those in use.
    pub fn close_sessions(&self, channel: ChannelId) {
        let _ = self.0.send(Request::CloseSessions(channel));
    }

    /// Ends the agent's process now, with any turn in it, and starts another.
    pub async fn restart(&self, agent: &str) -> Result<(), Problem> {
        self.ask(|reply| Request::Restart(agent.into(), reply)).await.ok_or(Code::NotRunning)?
    }

    /// Ends every process, and waits until they and their descendants are gone.
    pub async fn shut_down(&self) {
        self.ask(Request::ShutDown).await;
    }

    async fn ask<T>(&self, request: impl FnOnce(oneshot::Sender<T>) -> Request) -> Option<T> {
        let (reply, answer) = oneshot::channel();
        self.0.send(request(reply)).ok()?;
        answer.await.ok()
    }
}
