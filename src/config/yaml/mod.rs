//! Turns text into a tree whose nodes know where they were written and keep their spelling.

mod node;
mod syntax;
mod tree;

use saphyr_parser::{Event, Parser};

pub(super) use node::{Entry, Fields, Node, fold_key};
pub(super) use tree::AT_SIGN;

use super::fault::Fault;

/// The most levels of lists and sections inside one another.
const MAX_DEPTH: usize = 32;

/// Up to here, serde_yaml is quick however the brackets are nested.
const HARMLESS_BRACKETS: usize = 2000;

/// The one document in `text`.
pub(super) fn parse(text: &str) -> Result<Node, Fault> {
    check_limits(text)?;
    let mut documents = tree::documents(text)?.into_iter().filter(|root| !root.is_absent());
    let root = documents.next().unwrap_or_default();
    match documents.next() {
        None => Ok(root),
        Some(second) => {
            let before = &text[..text.floor_char_boundary(second.at)];
            let at = before.rfind("\n---").map_or(second.at, |newline| newline + 1);
            Err(Fault::new(
                at,
                "a second YAML document starts here, and the file can hold only one.",
            )
            .suggest("Remove the “---” line, and join the sections that appear twice."))
        }
    }
}

/// serde_yaml scans a whole file before we can count anything, which takes seconds on deep brackets.
fn check_limits(text: &str) -> Result<(), Fault> {
    let mut depth = 0_usize;
    for (count, event) in Parser::new_from_str(text).enumerate() {
        match event {
            // No value takes more than two events.
            Ok((_, span)) if count > 2 * tree::MAX_NODES => {
                return Err(tree::too_large(syntax::offset(
                    text,
                    span.start.line(),
                    span.start.col(),
                )));
            }
            Ok((Event::SequenceStart(..) | Event::MappingStart(..), span)) => {
                depth += 1;
                if depth > MAX_DEPTH {
                    return Err(too_deep(syntax::offset(
                        text,
                        span.start.line(),
                        span.start.col(),
                    )));
                }
            }
            Ok((Event::SequenceEnd | Event::MappingEnd, _)) => depth = depth.saturating_sub(1),
            Ok(_) => {}
            // This parser is the stricter one. Where it is safe, serde_yaml decides what is valid.
            Err(_) if text.matches(['[', '{']).count() <= HARMLESS_BRACKETS => break,
            Err(error) => {
                let at = syntax::offset(text, error.marker().line(), error.marker().col());
                let is_depth = error.info().contains("recursion limit");
                return Err(if is_depth {
                    too_deep(at)
                } else {
                    syntax::unexplained(at, error.info())
                });
            }
        }
    }
    Ok(())
}

fn too_deep(at: usize) -> Fault {
    Fault::new(at, format!("the nesting is deeper than the limit of {MAX_DEPTH} levels."))
}
