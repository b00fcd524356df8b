//! Starts an agent once, outside the pool, to see whether it can.

use std::sync::Arc;

use tokio::sync::{mpsc, oneshot};

use super::child::{Child, Host, Report};
use super::profile::Profile;
use crate::api::{Code, Problem};
use crate::config::{AgentConfig, Config};

/// Waits until a process of `agent` has finished its handshake. The process ends then, or when this is dropped.
pub async fn try_out(host: Arc<Host>, agent: &AgentConfig, config: &Config) -> Result<(), Problem> {
    let child = Child::spawn(host, Arc::new(Profile::new(agent, config)))?;
    let (_stop, stopped) = oneshot::channel();
    let (sender, mut reports) = mpsc::unbounded_channel();
    let report = move |report| drop(sender.send(report));
    tokio::spawn(child.supervise(config.limits.start_timeout, stopped, report));
    match reports.recv().await {
        Some(Report::Ready(_)) => Ok(()),
        Some(Report::Failed(problem)) => Err(problem),
        Some(Report::Gone) | None => Err(Code::NotRunning.into()),
    }
}
