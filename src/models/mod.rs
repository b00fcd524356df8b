//! Models that run on this computer: naming, downloading, and the one process that runs them.
//!
//! The built-in agent opens a [`Completion`] and reads what an OpenAI-compatible server would stream.

mod completion;
mod download;
#[cfg(feature = "local")]
mod engine;
#[cfg(feature = "local")]
pub mod host;
mod hub;
mod library;
mod link;
mod name;
mod selection;
mod wire;

use std::path::PathBuf;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::api::Problem;
pub use crate::api::{ModelProgress as Progress, size};
use crate::paths::{self, Paths};
pub use completion::{Completion, starter_notice};
pub use hub::Hub;
pub use library::{Library, Stored};
pub use name::{HubName, Source};

/// Whether this build can run a model. Without the `local` feature it can only manage downloads.
pub const AVAILABLE: bool = cfg!(feature = "local");

/// A model that Sidekicks picks by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Known {
    /// As written after `model:`.
    pub name: &'static str,
    /// For people.
    pub title: &'static str,
    /// About how much there is to download. The hub's own listing decides.
    pub bytes: u64,
}

/// What `provider: local` uses when no model is named.
pub const DEFAULT: Known = Known {
    name: "unsloth/Qwen3-4B-Instruct-2507-GGUF:Q4_K_M",
    title: "Qwen3 4B Instruct",
    bytes: 2_497_281_120,
};

/// Stands in where [`DEFAULT`] cannot be fetched or loaded.
pub const STARTER: Known = Known {
    name: "HuggingFaceTB/SmolLM2-360M-Instruct",
    title: "SmolLM2 360M",
    bytes: 725_784_210,
};

impl Known {
    /// Whether it can be used with no network.
    pub fn is_downloaded(&self, paths: &Paths) -> bool {
        HubName::parse(self.name).is_ok_and(|name| Library::new(paths).is_complete(&name))
    }
}

/// One piece of a [`Completion`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Piece {
    /// What is being done before the first word.
    Progress(Progress),
    /// Something that the person should know.
    Notice(Problem),
    /// The model is loaded. Comes once, before any chunk.
    Ready(Traits),
    /// A chunk of an OpenAI chat-completions stream. The last has `finish_reason` and `usage`.
    Chunk(Value),
}

/// What a loaded model can do.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traits {
    /// Its name, which says what stood in for the default.
    pub model: String,
    /// The tokens that a conversation and its reply may take together.
    pub window: usize,
    /// Whether its chat template has a tool-call format. If not, a request's `tools` are left out.
    pub calls_tools: bool,
}

/// One process's access to local models. The model process stays only while some `Models` that used it lives.
pub struct Models {
    paths: Paths,
    hub: Hub,
    link: link::Link,
    /// Why the default model was given up, so that each message does not try it again.
    default_failed: Mutex<Option<Problem>>,
}

impl Models {
    /// Downloads from `hub`, and runs models with the installed `sidekicks`.
    pub fn new(paths: &Paths, hub: Hub) -> Self {
        let executable =
            paths::sibling_executable("sidekicks").unwrap_or_else(|_| "sidekicks".into());
        Self::with(paths, hub, executable)
    }

    /// Downloads from `hub`, and runs models with `executable model-host`.
    pub fn with(paths: &Paths, hub: Hub, executable: PathBuf) -> Self {
        let link = link::Link::new(paths.clone(), executable);
        Self { paths: paths.clone(), hub, link, default_failed: Mutex::default() }
    }

    /// Downloads what is missing of `name`, and returns its folder. Dropping the future pauses the download.
    pub async fn download(
        &self,
        name: &HubName,
        report: &mut (dyn FnMut(Progress) + Send),
    ) -> Result<PathBuf, Problem> {
        download::ensure(&Library::new(&self.paths), &self.hub, name, report).await
    }
}
