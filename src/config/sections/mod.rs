//! Validates the tree section by section, and builds the [`Config`].

mod agents;
mod browser;
mod channels;
mod names;
mod program;
mod services;
mod settings;
mod tuning;
mod variables;

use std::path::Path;

pub use agents::is_agent_name;
pub(super) use services::shell_lines;
pub(super) use variables::is_variable_name;

use super::fault::Fault;
use super::yaml::{Entry, Node};
use super::{Config, Loaded, Substitutions};
use crate::api::Problem;
use crate::shell_path::ShellEnvironment;

const KEYS: [&str; 9] = [
    "agents",
    "providers",
    "mcp_servers",
    "channels",
    "sources",
    "tasks",
    "browser",
    "limits",
    "preferences",
];

/// More warnings than this help nobody.
const MAX_WARNINGS: usize = 100;

/// What reading needs from outside the file, and what it gathers on the way.
struct Reader<'a> {
    /// Where relative paths start.
    folder: &'a Path,
    shell: &'a ShellEnvironment,
    warnings: Vec<Problem>,
    /// What is valid, but probably not meant.
    doubts: Vec<Fault>,
    substitutions: Substitutions,
    substituted_bytes: usize,
}

/// The configuration in `root` and the places that look like mistakes, or the first one that is.
pub(super) fn read(
    root: &Node,
    folder: &Path,
    shell: &ShellEnvironment,
) -> Result<(Loaded, Vec<Fault>), Fault> {
    let mut reader = Reader {
        folder,
        shell,
        warnings: Vec::new(),
        doubts: Vec::new(),
        substitutions: Substitutions::default(),
        substituted_bytes: 0,
    };
    let file = Entry::root(root).fields(&KEYS)?;
    let providers = reader.providers(&file.get("providers"))?;
    let mcp_servers = reader.mcp_servers(&file.get("mcp_servers"))?;
    let offered = agents::Offered::new(providers.keys(), mcp_servers.keys());
    let agents = reader.agents(&file.get("agents"), &offered)?;
    let members = names::Known::new("an agent", agents.iter().map(|agent| agent.name.as_str()));
    let config = Config {
        channels: reader.channels(&file.get("channels"), &members)?,
        sources: reader.sources(&file.get("sources"))?,
        tasks: reader.tasks(&file.get("tasks"), &members)?,
        browser: browser::browser(&file.get("browser"))?,
        limits: settings::limits(&file.get("limits"))?,
        preferences: settings::preferences(&file.get("preferences"))?,
        agents,
        providers,
        mcp_servers,
        substitutions: reader.substitutions,
    };
    Ok((Loaded { config, warnings: reader.warnings }, reader.doubts))
}
