//! A glossary as the YAML file that a team keeps in git.

use std::path::Path;

use serde::Serialize;

use super::fault::{Fault, quote};
use super::file;
use super::yaml::{self, Entry};
use crate::api::{Code, Definition, Problem, TermKind};

const KEYS: [&str; 6] = ["term", "kind", "scope", "definition", "sql", "synonyms"];
const MAX_FILE_BYTES: usize = 5_000_000;

#[derive(Serialize)]
struct File<'a> {
    terms: Vec<Item<'a>>,
}

#[derive(Serialize)]
struct Item<'a> {
    term: &'a str,
    kind: TermKind,
    scope: &'a str,
    definition: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    sql: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    synonyms: &'a [String],
}

/// The file for these definitions, in their order. It has no date, so that a diff shows only real changes.
pub fn write(definitions: &[Definition]) -> Result<String, Problem> {
    let items = definitions.iter().map(|it| Item {
        term: &it.term,
        kind: it.kind,
        scope: &it.scope,
        definition: &it.definition,
        sql: it.sql.as_deref(),
        synonyms: &it.synonyms,
    });
    serde_yaml::to_string(&File { terms: items.collect() })
        .map_err(|error| Problem::new(Code::Other).because(error))
}

/// Passes each definition in the file `name` through `check`, whose refusal is then told with its line.
pub fn read<T>(
    bytes: &[u8],
    name: &str,
    mut check: impl FnMut(Definition) -> Result<T, Problem>,
) -> Result<Vec<T>, Problem> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(crate::documents::too_large(name, MAX_FILE_BYTES));
    }
    // The page offers to open the configuration for the other code.
    let ours = |problem| Problem { code: Code::GlossaryInvalid, ..problem };
    let text = file::decode(bytes, Path::new(name)).map_err(ours)?;
    let checked = yaml::parse(&text).and_then(|root| {
        let root = Entry::root(&root);
        let list = if root.is_list() { root } else { root.fields(&["terms"])?.get("terms") };
        let one = |item: &Entry| {
            check(definition(item)?).map_err(|it| item.fault(it.title()).suggest(it.hint()))
        };
        list.items()?.unwrap_or_default().iter().map(one).collect::<Result<Vec<_>, _>>()
    });
    checked.map_err(|fault| ours(fault.into_problem(Path::new(name), &text)))
}

fn definition(item: &Entry) -> Result<Definition, Fault> {
    let fields = item.fields(&KEYS)?;
    let text = |key| prose(&fields.get(key));
    let required = |key| text(key)?.ok_or_else(|| item.fault(format!("“{key}” is missing.")));
    let kind = text("kind")?.map(|word| {
        let unknown = || fields.get("kind").fault(format!("{} isn't a kind.", quote(&word)));
        TermKind::parse(&word).ok_or_else(|| unknown().suggest_among(&word, &TermKind::NAMES))
    });
    let synonyms = fields.get("synonyms").items()?.unwrap_or_default();
    let synonyms = synonyms.iter().filter_map(|it| prose(it).transpose());
    Ok(Definition {
        term: required("term")?,
        kind: kind.transpose()?.unwrap_or_default(),
        definition: required("definition")?,
        scope: text("scope")?.unwrap_or_else(|| Definition::GLOBAL.into()),
        sql: text("sql")?,
        synonyms: synonyms.collect::<Result<_, _>>()?,
    })
}

/// "Orders of store #1" would lose its end to a comment, and mean something else.
fn prose(entry: &Entry) -> Result<Option<String>, Fault> {
    let text = entry.prose()?;
    if entry.meets_hash() {
        return Err(entry
            .fault(format!("“#” cuts {} short.", quote(entry.key)))
            .suggest("Put the value in quotes. If it is a comment, add a space after the “#”."));
    }
    Ok(text.map(String::from))
}
