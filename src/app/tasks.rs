//! The commands about tasks.

use super::runtime::Runtime;
use crate::api::{Problem, Reply, TaskCommand};

impl Runtime {
    /// Work starts only under a configuration, since its checks would otherwise be left out.
    pub(super) async fn task(&self, command: TaskCommand) -> Result<Reply, Problem> {
        if matches!(
            command,
            TaskCommand::New { .. }
                | TaskCommand::Approve { .. }
                | TaskCommand::Resume { .. }
                | TaskCommand::Merge { .. }
                | TaskCommand::PullRequest { .. }
        ) {
            self.require_config()?;
        }
        self.tasks.command(command).await.map_err(|problem| self.masked(problem))
    }
}
