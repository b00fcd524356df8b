//! Cuts a long document into prompts that a small model can take.

use crate::documents::Document;

/// About 5,000 tokens.
const PIECE_BYTES: usize = 20_000;
/// Each piece repeats the end of the one before, so that a definition at a cut is whole in one of them.
const OVERLAP_BYTES: usize = 600;
const MAX_HEADER_BYTES: usize = 2000;
/// The best place for a cut first.
const BREAKS: [&str; 5] = ["\n#", "\n\n", "\n", ". ", " "];

const INSTRUCTIONS: &str = include_str!("../../resources/prompts/ingest.md");
const AS_JSON: &str = "answer with one JSON code block: an object whose key \"terms\" holds the list of \
    definitions, which is empty if there are none.";

pub(super) fn split(document: &Document) -> Vec<String> {
    let header = document.header.as_ref().filter(|it| it.len() <= MAX_HEADER_BYTES);
    let (mut pieces, mut rest, mut lead) = (Vec::new(), document.text.as_str(), String::new());
    while !rest.is_empty() {
        let (piece, after) = rest.split_at(cut(rest));
        pieces.push(format!("{lead}{piece}"));
        // A table is cut between rows, and a heading begins a new subject.
        lead = match header {
            Some(header) => format!("{header}\n"),
            None if after.starts_with('#') => String::new(),
            None => {
                piece[piece.ceil_char_boundary(piece.len().saturating_sub(OVERLAP_BYTES))..].into()
            }
        };
        rest = after;
    }
    pieces
}

/// The prompt for one piece, in a tag that its text cannot close.
pub(super) fn prompt(
    name: &str,
    piece: &str,
    (index, count): (usize, usize),
    has_tool: bool,
) -> String {
    let how = if has_tool {
        format!("Give them all to the tool propose_terms. If you cannot, {AS_JSON}")
    } else {
        format!("Now {AS_JSON}")
    };
    let (piece, part) = (piece.replace("</document", "&lt;/document"), index + 1);
    format!(
        "{INSTRUCTIONS}\n<document name={name:?} part=\"{part} of {count}\">\n{piece}\n</document>\n\n{how}"
    )
}

fn cut(text: &str) -> usize {
    if text.len() <= PIECE_BYTES {
        return text.len();
    }
    let (from, to) =
        (text.floor_char_boundary(PIECE_BYTES / 2), text.floor_char_boundary(PIECE_BYTES));
    let best = BREAKS.iter().find_map(|mark| text[from..to].rfind(mark));
    best.map_or(to, |at| from + at + 1)
}
