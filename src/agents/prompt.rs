//! One prompt that an agent is working on.

use std::sync::Arc;

use agent_client_protocol_schema::v1::{self as acp, AGENT_METHOD_NAMES};
use tokio::sync::mpsc;

use super::block::Block;
use super::session::Session;
use super::translate::Update;
use super::workspace::Workspace;
use crate::api::Problem;

/// The updates of a prompt. Dropping it ends the terminals that the prompt started.
pub struct Prompt {
    pub(super) session: Session,
    workspace: Arc<Workspace>,
    updates: mpsc::UnboundedReceiver<Update>,
}

impl Prompt {
    /// Sends `blocks`, each of which may be plain text.
    pub fn send(session: &Session, blocks: Vec<impl Into<Block>>) -> Result<Self, Problem> {
        let (peer, folder) = (&session.0.peer, &session.0.seat.folder);
        let (sender, updates) = mpsc::unbounded_channel();
        let workspace = Workspace::new(peer, folder, sender);
        let blocks = blocks.into_iter().map(|block| block.into().0).collect();
        peer.connection
            .prompt(&acp::PromptRequest::new(session.id().to_owned(), blocks), workspace.clone())?;
        Ok(Self { session: session.clone(), workspace, updates })
    }

    /// Waits for the next update. Safe to cancel.
    pub async fn next(&mut self) -> Update {
        // The workspace holds the sender, so the channel never closes.
        self.updates.recv().await.unwrap_or(Update::Ended(Ok(None)))
    }

    /// The next update, if one has already arrived.
    pub fn ready(&mut self) -> Option<Update> {
        self.updates.try_recv().ok()
    }

    /// Asks the agent to stop, and ends its terminals. It should answer with [`Update::Ended`], and may not.
    pub fn cancel(&self) {
        let cancel = acp::CancelNotification::new(self.session.id().to_owned());
        self.session.0.peer.connection.notify(AGENT_METHOD_NAMES.session_cancel, cancel);
        self.workspace.close();
    }

    /// Ends the terminals and waits until they are gone. Their last updates are then [`Prompt::ready`].
    pub async fn end_terminals(&self) {
        self.workspace.close();
        self.workspace.terminals_gone().await;
    }
}

impl Drop for Prompt {
    fn drop(&mut self) {
        self.workspace.close();
        // A request that is still queued holds the workspace, which holds this queue's sender.
        self.updates.close();
        while self.ready().is_some() {}
    }
}
