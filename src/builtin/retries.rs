//! Decides when a failed tool has had its one retry.

use std::collections::HashMap;

use super::history::Call;
use super::tools::Done;

/// What has failed in a turn, each with the step in which it first did.
#[derive(Default)]
pub(super) struct Failures {
    /// By name, since anything last worked. Such a model is getting nowhere, whatever its arguments.
    tools: HashMap<String, usize>,
    /// By name and arguments, since anything may last have changed. The same call would only fail again.
    calls: HashMap<(String, String), usize>,
}

impl Failures {
    pub(super) fn is_empty(&self) -> bool {
        self.calls.is_empty()
    }

    /// Notes how `call` ended, and says whether it was a retry that failed too.
    ///
    /// Calls of one step are no retries of each other, since the model has seen none of their results.
    pub(super) fn is_second(&mut self, call: &Call, done: &Done, step: usize) -> bool {
        let arguments = done.attempt.as_ref().unwrap_or(&call.arguments);
        let exactly = (call.name.clone(), arguments.clone());
        if !done.failed {
            self.tools.clear();
            self.calls.retain(|failed, _| !done.may_have_changed && *failed != exactly);
            return false;
        }
        let is_same_call = *self.calls.entry(exactly).or_insert(step) < step;
        // A command that exits with an error shows a tool that works.
        let is_same_tool =
            done.attempt.is_none() && *self.tools.entry(call.name.clone()).or_insert(step) < step;
        is_same_call || is_same_tool
    }
}
