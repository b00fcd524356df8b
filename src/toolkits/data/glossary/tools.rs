//! `define_term`, `propose_terms` and `look_up_terms`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{Glossary, Yield, lenient};
use crate::api::{Code, Problem, TermKind};
use crate::toolkits::{Call, Output, Tool};

const DEFINE: &str = "define_term";
const PROPOSE: &str = "propose_terms";
const LOOK_UP: &str = "look_up_terms";

#[derive(JsonSchema)]
#[expect(dead_code, reason = "it is the schema alone, and `lenient` reads the arguments")]
struct Define {
    /// Its name, such as "net revenue".
    term: String,
    /// What it means, in a sentence or two.
    definition: String,
    /// metric, dimension, relationship or rule.
    kind: Option<String>,
    /// An SQL expression or query for it.
    sql: Option<String>,
    /// Its other names.
    synonyms: Option<Vec<String>>,
    /// The exact words of the document that it comes from.
    passage: Option<String>,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "it is the schema alone, and `lenient` reads the arguments")]
struct Propose {
    terms: Vec<Define>,
}

#[derive(Deserialize, JsonSchema)]
struct LookUp {
    /// A term, or words that its definition would hold. Leave it out for a list.
    #[serde(default, alias = "term", alias = "search")]
    query: String,
}

impl Glossary {
    /// Its part of the data toolkit.
    pub fn tools() -> [Tool; 3] {
        [
            Tool::proposing::<Define>(
                DEFINE,
                "Propose what a business term means. It takes effect once the user confirms it.",
            ),
            Tool::proposing::<Propose>(
                PROPOSE,
                "Propose several definitions from a document, each with its passage, for the user to review.",
            ),
            Tool::reading::<LookUp>(LOOK_UP, "Find what business terms mean here, with their SQL."),
        ]
    }

    /// Runs one of [`Glossary::tools`].
    pub async fn call(&self, call: &Call) -> Result<Output, Problem> {
        if call.tool == LOOK_UP {
            let LookUp { query } = call.arguments()?;
            return self.look_up(call.caller.place.as_ref(), &query).map(Output::from);
        }
        let arguments: Value = call.arguments()?;
        let suggestions = lenient::suggestions(&arguments);
        if suggestions.is_empty() && !arguments["terms"].as_array().is_some_and(Vec::is_empty) {
            let kinds = TermKind::NAMES.join(", ");
            let wanted =
                format!("Each needs a “term” and a “definition”. A “kind” is one of {kinds}.");
            return Err(Problem::new(Code::ToolArguments).with("tool", &call.tool).because(wanted));
        }
        let outcome = self.propose(&call.caller, call.turn(), suggestions).await?;
        match outcome.full.as_ref().or(outcome.refused.first()) {
            Some(problem) if outcome.proposed.is_empty() && outcome.known == 0 => {
                Err(problem.clone())
            }
            _ => Ok(report(&outcome).into()),
        }
    }
}

fn report(outcome: &Yield) -> String {
    let Yield { proposed, known, refused, full, unfound, .. } = outcome;
    let mut lines = vec![match proposed.len() {
        0 => "Nothing new was proposed.".into(),
        count => format!(
            "Proposed: {count}, awaiting the user's confirmation and not in force until then. \
             Do not wait for it, and do not propose it again."
        ),
    }];
    lines.extend((*known > 0).then(|| format!("Already in the glossary: {known}.")));
    if !unfound.is_empty() {
        let terms = unfound.join(", ");
        lines.push(format!(
            "The user is told that the passage is not in the document for: {terms}."
        ));
    }
    lines.extend(refused.iter().chain(full).map(|it| format!("Left out: {}", it.title())));
    lines.join("\n")
}
