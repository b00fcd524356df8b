//! What each role is sent: its instructions, which a repository can replace, and then what the step is about.

use super::machine::{Attempt, Task};
use super::{aside, spec};
use crate::api::{Problem, TraceKind};
use crate::git::{OWN_FOLDER, Repository};

/// How much of one failure a recovery prompt quotes.
const MAX_FAILURE_BYTES: usize = 4_000;

macro_rules! prompt {
    ($name:literal) => {
        ($name, include_str!(concat!("../../resources/prompts/tasks/", $name, ".md")))
    };
}

/// The instructions for `kind`: the repository's at the base commit, or those in its folder, or our own.
pub async fn instructions(
    repository: &Repository,
    task: &Task,
    kind: TraceKind,
) -> Result<String, Problem> {
    let (name, own) = match kind {
        TraceKind::Draft => prompt!("spec"),
        TraceKind::Plan => prompt!("planner"),
        TraceKind::Review => prompt!("reviewer"),
        TraceKind::Fix => prompt!("fixer"),
        TraceKind::Resolve => prompt!("conflict"),
        _ => prompt!("coder"),
    };
    let file = format!("{OWN_FOLDER}/prompts/{name}.md");
    let committed = repository.read_file(&task.origin.base, &file).await?;
    let path = repository.root().join(file);
    let theirs = match committed {
        Some(bytes) => crate::files::decode(&bytes).ok(),
        None => aside(move || spec::read_text(&path).ok()).await?,
    };
    Ok(theirs.filter(|it| !it.trim().is_empty()).unwrap_or_else(|| own.into()))
}

/// `text` between tags that it cannot close. Nothing, if it is blank.
pub fn section(tag: &str, text: &str) -> String {
    if text.trim().is_empty() {
        return String::new();
    }
    let text = text.trim().replace(&format!("</{tag}"), &format!("&lt;/{tag}"));
    format!("\n\n<{tag}>\n{text}\n</{tag}>")
}

/// Says what was tried before, and why it failed.
pub fn recovery<'a>(attempts: impl Iterator<Item = &'a Attempt>) -> String {
    let told = attempts.enumerate().map(|(index, Attempt { problem, tried })| {
        let details = spec::tail(problem.details.trim(), MAX_FAILURE_BYTES);
        let tried =
            if tried.is_empty() { String::new() } else { format!("\nWhat was tried:\n{tried}") };
        format!("Attempt {} failed: {}\n{details}{tried}", index + 1, problem.title())
    });
    let told = told.collect::<Vec<_>>().join("\n\n");
    if told.is_empty() {
        return told;
    }
    section("earlier-attempts", &format!("{}\n{told}", prompt!("recovery").1))
}
