//! Tool calls, which agents describe a few fields at a time.

use std::path::{Path, PathBuf};
use std::time::Duration;

use agent_client_protocol_schema::v1 as acp;
use serde_json::Value;
use similar::{ChangeTag, TextDiff};

use super::translate::{self, Content};
use crate::api::{Diff, Location, ModelProgress, ToolContent, ToolKind, ToolStatus};
use crate::approvals::Proposal;
use crate::paths;

/// Output is kept to glance at; the agent has the whole.
const MAX_OUTPUT_BYTES: usize = 64 << 10;
/// Larger, because the person approves what these show.
const MAX_PATCH_BYTES: usize = 1 << 20;
/// After this long, the diff is finished coarsely. It is still right.
const DIFF_TIME: Duration = Duration::from_millis(50);

/// What is new about a tool call. `None` leaves a field as it was.
#[derive(Debug, Default, Clone)]
pub struct ToolChange {
    /// The agent's id for the call.
    pub id: String,
    pub(super) title: Option<String>,
    pub(super) kind: Option<ToolKind>,
    pub(super) input: Option<Value>,
    name: Option<String>,
    status: Option<ToolStatus>,
    locations: Option<Vec<Location>>,
    content: Option<Vec<ToolContent>>,
    /// Shown only when there is no content.
    raw_output: Option<ToolContent>,
    paths: Vec<PathBuf>,
    progress: Option<ModelProgress>,
}

impl ToolChange {
    pub(super) fn new(change: acp::ToolCallUpdate, folder: &Path) -> Self {
        let fields = change.fields;
        let edited = fields.content.iter().flatten().filter_map(|content| match content {
            acp::ToolCallContent::Diff(diff) => Some(diff.path.clone()),
            _ => None,
        });
        let paths =
            edited.chain(fields.locations.iter().flatten().map(|it| it.path.clone())).collect();
        let location = |it: acp::ToolCallLocation| Location {
            path: paths::relative(folder, &it.path),
            line: it.line,
        };
        Self {
            id: change.tool_call_id.to_string(),
            title: fields.title,
            name: fields.name,
            kind: fields.kind.map(kind),
            status: fields.status.map(status),
            input: fields.raw_input,
            locations: fields.locations.map(|list| list.into_iter().map(location).collect()),
            content: fields
                .content
                .map(|list| list.into_iter().filter_map(|it| content(it, folder)).collect()),
            raw_output: fields.raw_output.as_ref().and_then(shown).map(output),
            paths,
            progress: change.meta.and_then(|mut meta| {
                serde_json::from_value(meta.remove(ModelProgress::ACP_KEY)?).ok()
            }),
        }
    }

    /// Adds this to what is known of the call.
    pub fn apply(self, known: &mut Proposal) {
        let call = &mut known.call;
        if let Some(title) = self.title.or_else(|| call.title.is_empty().then_some(self.id)) {
            call.title = title;
        }
        call.kind = self.kind.unwrap_or(call.kind);
        call.progress = self.progress.or(call.progress.take());
        call.status = self.status.unwrap_or(call.status);
        call.locations = self.locations.unwrap_or_else(|| std::mem::take(&mut call.locations));
        if let Some(mut content) = self.content {
            // A finished edit often reports only "done", and its diff is what the person wants to keep.
            let is_diff = |it: &ToolContent| matches!(it, ToolContent::Diff(_));
            if !content.iter().any(is_diff) {
                content.splice(..0, call.content.drain(..).filter(is_diff));
            }
            call.content = content;
        }
        if call.content.is_empty() {
            call.content.extend(self.raw_output);
        }
        if let Some(input) = self.input.filter(|input| shown(input).is_some()) {
            known.command = command(&input);
            known.cwd =
                ["cwd", "workdir"].iter().find_map(|key| input[key].as_str()).map(PathBuf::from);
            call.detail = known.command.clone().or_else(|| shown(&input));
        }
        known.name = self.name.or(known.name.take());
        for path in self.paths {
            if !known.paths.contains(&path) {
                known.paths.push(path);
            }
        }
    }
}

fn kind(kind: acp::ToolKind) -> ToolKind {
    match kind {
        acp::ToolKind::Read => ToolKind::Read,
        acp::ToolKind::Search => ToolKind::Search,
        acp::ToolKind::Think => ToolKind::Think,
        acp::ToolKind::Fetch => ToolKind::Fetch,
        acp::ToolKind::Edit => ToolKind::Edit,
        acp::ToolKind::Delete => ToolKind::Delete,
        acp::ToolKind::Move => ToolKind::Move,
        acp::ToolKind::Execute => ToolKind::Execute,
        acp::ToolKind::SwitchMode => ToolKind::SwitchMode,
        _ => ToolKind::Other,
    }
}

fn status(status: acp::ToolCallStatus) -> ToolStatus {
    match status {
        acp::ToolCallStatus::Completed => ToolStatus::Done,
        acp::ToolCallStatus::Failed => ToolStatus::Failed,
        _ => ToolStatus::Running,
    }
}

/// A terminal is left out here, because it is a part of its own from the moment it starts.
fn content(content: acp::ToolCallContent, folder: &Path) -> Option<ToolContent> {
    match content {
        acp::ToolCallContent::Content(it) => Some(match translate::content(it.content) {
            Content::Text(text) => output(text),
            Content::Image(image) => ToolContent::Image(image),
            Content::Unsupported(kind) => output(format!("[{kind}]")),
        }),
        acp::ToolCallContent::Diff(it) => Some(diff(
            paths::relative(folder, &it.path),
            &it.old_text.unwrap_or_default(),
            &it.new_text,
        )),
        _ => None,
    }
}

fn output(text: String) -> ToolContent {
    let (text, cut) = bounded(text, MAX_OUTPUT_BYTES);
    ToolContent::Text { text, cut }
}

pub(super) fn diff(path: String, old: &str, new: &str) -> ToolContent {
    let lines = TextDiff::configure().timeout(DIFF_TIME).diff_lines(old, new);
    let count = |tag| lines.iter_all_changes().filter(|change| change.tag() == tag).count();
    let (patch, cut) = bounded(lines.unified_diff().to_string(), MAX_PATCH_BYTES);
    ToolContent::Diff(Diff {
        path,
        patch,
        added: count(ChangeTag::Insert),
        removed: count(ChangeTag::Delete),
        cut,
    })
}

fn bounded(text: String, limit: usize) -> (String, bool) {
    if text.len() <= limit {
        (text, false)
    } else {
        (text[..text.floor_char_boundary(limit)].into(), true)
    }
}

/// The command line in a tool's input, as one string or as a list of words.
fn command(input: &Value) -> Option<String> {
    let words = |list: &Value| {
        list.as_array()?
            .iter()
            .map(Value::as_str)
            .collect::<Option<Vec<_>>>()
            .map(shell_words::join)
    };
    let given =
        ["command", "cmd", "script"].into_iter().map(|key| &input[key]).find(|it| !it.is_null())?;
    let line = given.as_str().map(str::to_owned).or_else(|| words(given))?;
    match &input["args"] {
        Value::Null => Some(line),
        args => Some(format!("{line} {}", words(args)?).trim_end().into()),
    }
}

fn shown(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        Value::Object(fields) if fields.is_empty() => None,
        _ => serde_json::to_string_pretty(value).ok(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn joined(changes: &[Value]) -> Proposal {
        let mut known = Proposal::default();
        for change in changes {
            ToolChange::new(serde_json::from_value(change.clone()).unwrap(), Path::new("/work"))
                .apply(&mut known);
        }
        known
    }

    #[test]
    fn a_question_shows_the_exact_command() {
        let shown =
            |input: Value| joined(&[json!({"toolCallId": "a", "rawInput": input})]).call.detail;
        assert_eq!(shown(json!({"command": "rm -r a", "description": "Tidy"})).unwrap(), "rm -r a");
        assert_eq!(shown(json!({"command": ["sh", "-c", "a; b"]})).unwrap(), "sh -c 'a; b'");
        assert_eq!(
            shown(json!({"command": "git", "args": ["push", "-f"]})).unwrap(),
            "git push -f"
        );
        assert_eq!(shown(json!({"path": "a"})).unwrap(), "{\n  \"path\": \"a\"\n}");
        assert_eq!(shown(json!({"cmd": "ls; rm a"})).unwrap(), "ls; rm a");
        assert_eq!(shown(json!({})), None);
    }

    #[test]
    fn later_changes_keep_the_title_and_the_diff() {
        let edit = json!({"type": "diff", "path": "/work/a.rs", "oldText": "a\nb\n", "newText": "a\nc\nd\n"});
        let done = json!({"type": "content", "content": {"type": "text", "text": "Done"}});
        let known = joined(&[
            json!({"toolCallId": "a", "title": "Edit", "kind": "edit", "content": [edit]}),
            json!({"toolCallId": "a", "status": "completed", "content": [done]}),
        ]);
        let patch = "@@ -1,2 +1,3 @@\n a\n-b\n+c\n+d\n".into();
        let diff = ToolContent::Diff(Diff {
            path: "a.rs".into(),
            patch,
            added: 2,
            removed: 1,
            cut: false,
        });
        assert_eq!(
            known.call.content,
            [diff, ToolContent::Text { text: "Done".into(), cut: false }]
        );
        assert_eq!((known.call.title.as_str(), known.paths), ("Edit", vec!["/work/a.rs".into()]));
    }

    #[test]
    fn long_output_and_a_long_diff_are_cut() {
        let edit = json!({"type": "diff", "path": "/work/a", "newText": "x".repeat(2 << 20)});
        let output =
            json!({"type": "content", "content": {"type": "text", "text": "x".repeat(70_000)}});
        let content = joined(&[json!({"toolCallId": "a", "content": [edit, output]})]).call.content;
        let [ToolContent::Diff(diff), ToolContent::Text { text, cut }] = &content[..] else {
            panic!()
        };
        assert_eq!((diff.patch.len(), diff.cut, text.len(), *cut), (1 << 20, true, 64 << 10, true));
    }
}
