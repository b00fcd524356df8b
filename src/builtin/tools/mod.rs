//! The registry of a session's tools: our own four, and those of its MCP servers. Nothing else can be called.

mod arguments;
mod children;
mod edit;
mod mcp;
mod read;
mod run;
mod search;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

pub(super) use children::Children;

use super::content::{Content, shorten};
use super::history::Call;
use super::report::Report;
use crate::api::Problem;
use crate::config::Program;
use crate::paths;
use crate::secrets::Secrets;

const OWN: &str = include_str!("../../../resources/prompts/tools.json");
/// The most text that a model is given as one result.
const MAX_RESULT_BYTES: usize = 50_000;

pub(super) struct Toolbox {
    servers: Vec<mcp::Server>,
    /// Each tool's `name`, `description` and `parameters`, as the model is told them.
    definitions: Vec<Value>,
    /// The tools that are not ours, by the name in their definition.
    lent: BTreeMap<String, mcp::Tool>,
}

/// What tools work in and with.
pub(super) struct Workplace<'a> {
    pub folder: &'a Path,
    /// Tells which files are attachments. They may be read too.
    pub paths: &'a paths::Paths,
    pub children: &'a Children,
    pub secrets: &'a Secrets,
}

/// A call that has been checked, and has done nothing yet.
pub(super) enum Action<'a> {
    Read(read::Read),
    Search(search::Search),
    Edit(edit::Edit),
    Run(run::Run),
    Lent(&'a mcp::Tool, Map<String, Value>),
}

/// What came of a call.
#[derive(Default)]
pub(super) struct Done {
    pub content: Content,
    pub failed: bool,
    /// The content replaces what the person sees of the call.
    pub is_shown: bool,
    /// Set if the tool itself worked, and only this use of it failed.
    pub attempt: Option<String>,
    pub may_have_changed: bool,
}

impl Toolbox {
    /// With the servers that the client `sent`, and the `configured` ones of other names. None is started yet.
    pub(super) fn new(sent: &[Value], configured: Option<&BTreeMap<String, Program>>) -> Self {
        let mut servers: Vec<_> = sent.iter().map(mcp::Server::sent).collect();
        let others = configured
            .into_iter()
            .flatten()
            .filter(|(name, _)| sent.iter().all(|it| it["name"] != **name));
        servers.extend(others.map(|(name, program)| mcp::Server::new(name, Some(program.clone()))));
        Self { servers, definitions: Vec::new(), lent: BTreeMap::new() }
    }

    /// Starts the servers that are not running and lists their tools anew. Returns what went wrong.
    pub(super) async fn prepare(&mut self, place: &Workplace<'_>) -> Vec<Problem> {
        let listings = futures_util::future::join_all(
            self.servers.iter_mut().map(|server| server.tools(place)),
        )
        .await;
        self.definitions = serde_json::from_str(OWN).unwrap_or_default();
        self.lent.clear();
        let problems =
            listings.iter().filter_map(|listing| listing.as_ref().err().cloned()).collect();
        for tool in listings.into_iter().flatten().flatten() {
            if let Some(name) = tool.names().find(|name| self.definition(name).is_none()) {
                self.definitions.push(tool.definition(&name));
                self.lent.insert(name, tool);
            }
        }
        problems
    }

    pub(super) fn definitions(&self) -> &[Value] {
        &self.definitions
    }

    fn definition(&self, name: &str) -> Option<&Value> {
        self.definitions.iter().find(|definition| definition["name"] == name)
    }

    /// The error is for the model to read.
    pub(super) fn plan(&self, call: &Call, place: &Workplace) -> Result<Action<'_>, String> {
        let definition = self.definition(&call.name).ok_or_else(|| {
            let names: Vec<_> =
                self.definitions.iter().filter_map(|it| it["name"].as_str()).collect();
            format!("Unknown tool {:?}. The tools are: {}.", call.name, names.join(", "))
        })?;
        let arguments = arguments::validate(&definition["parameters"], call.parsed_arguments()?)?;
        match (self.lent.get(&call.name), call.name.as_str()) {
            (Some(tool), _) => Ok(Action::Lent(tool, arguments)),
            (None, "read") => read::plan(typed(arguments)?, place).map(Action::Read),
            (None, "search") => search::plan(typed(arguments)?, place).map(Action::Search),
            (None, "edit") => edit::plan(typed(arguments)?, place).map(Action::Edit),
            (None, _) => typed(arguments).map(Action::Run),
        }
    }
}

fn typed<T: DeserializeOwned>(arguments: Map<String, Value>) -> Result<T, String> {
    serde_json::from_value(arguments.into()).map_err(|error| format!("Invalid arguments: {error}."))
}

/// The fields of ACP's tool call that follow from the call alone.
pub(super) fn describe(call: &Call) -> Value {
    let input =
        call.parsed_arguments().map_or_else(|_| call.arguments.as_str().into(), Value::from);
    let titled = |verb: &str, key: &str| {
        format!("{verb} {}", input[key].as_str().unwrap_or_default()).trim_end().to_owned()
    };
    let (title, kind) = match call.name.as_str() {
        "read" => (titled("Read", "path"), "read"),
        "search" => (titled("Search", "pattern"), "search"),
        "edit" => (titled("Edit", "path"), "edit"),
        "run" => (titled("Run", "command"), "execute"),
        name => (name.into(), "other"),
    };
    let line = title.lines().next().unwrap_or("?");
    let shown = &line[..line.floor_char_boundary(200)];
    let title = if shown.len() < title.len() { format!("{shown}…") } else { shown.into() };
    json!({"title": title, "name": call.name, "kind": kind, "rawInput": input})
}

impl Action<'_> {
    /// Adds to [`describe`] what is known only now.
    pub(super) fn describe(&self, shown: &mut Value) {
        match self {
            Self::Read(read) => shown["locations"] = json!([{"path": read.path.to_string_lossy()}]),
            Self::Edit(edit) => {
                let path = edit.path.to_string_lossy();
                shown["locations"] = json!([{"path": path}]);
                shown["content"] = json!([{"type": "diff", "path": path, "oldText": edit.old, "newText": edit.new}]);
            }
            Self::Lent(tool, _) => {
                tool.name_in_toolkit().into_iter().for_each(|name| shown["name"] = name.into());
            }
            Self::Search(_) | Self::Run(_) => {}
        }
    }

    /// A server's tool is one that the person chose to lend, so it asks only if its own labels call for that.
    pub(super) fn needs_permission(&self, is_read_only: bool) -> bool {
        match self {
            Self::Read(_) | Self::Search(_) => false,
            Self::Edit(_) | Self::Run(_) => true,
            Self::Lent(tool, _) => !tool.only_reads() && (is_read_only || tool.is_destructive()),
        }
    }

    pub(super) async fn perform(self, place: &Workplace<'_>, report: &Report<'_>) -> Done {
        let result = match self {
            Self::Read(read) => blocking(move || read.perform()).await.map(Done::from),
            Self::Search(search) => search.perform().await.map(Done::from),
            Self::Edit(edit) => edit.perform(place),
            Self::Run(run) => run.perform(place, report).await,
            Self::Lent(tool, arguments) => tool.call(arguments).await,
        };
        let mut done = result.unwrap_or_else(Done::failed);
        // Masked first, since half a key is not recognised.
        done.content.text = match place.secrets.mask(&done.content.text).as_ref() {
            "" if done.content.images.is_empty() => "(No output.)".into(),
            "" => "(An image.)".into(),
            text => shorten(text, MAX_RESULT_BYTES),
        };
        done
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, String> + Send + 'static,
) -> Result<T, String> {
    tokio::task::spawn_blocking(work).await.map_err(|error| error.to_string())?
}

impl Done {
    pub(super) fn failed(reason: impl Into<String>) -> Self {
        Self { failed: true, ..Content::from(reason.into()).into() }
    }
}

impl From<Content> for Done {
    fn from(content: Content) -> Self {
        Self { content, is_shown: true, ..Self::default() }
    }
}

impl Workplace<'_> {
    /// Where `path` really leads, unless that is outside the folder.
    fn confine(&self, path: &str) -> Result<PathBuf, String> {
        paths::confine(self.folder, &paths::expand_home(Path::new(path)))
            .ok_or_else(|| format!("{path} is outside your folder, {}.", self.folder.display()))
    }
}
