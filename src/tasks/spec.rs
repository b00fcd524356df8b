//! What can be read from a spec, and the text files that people and models write.

use std::io;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::api::{Code, MAX_SPEC_BYTES, Problem};
use crate::files;

const MAX_TITLE_CHARS: usize = 72;
const MAX_NAME_WORDS: usize = 4;
const MAX_NAME_BYTES: usize = 40;

/// A file's text, however it was saved.
pub fn read_text(path: &Path) -> io::Result<String> {
    files::decode(&files::read(path)?)
}

fn tidy(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// `text` as it is kept, unless it is blank or too long for a spec or a note.
pub fn accept(text: &str) -> Result<String, Problem> {
    if text.len() > MAX_SPEC_BYTES {
        return Err(Problem::new(Code::TaskTextTooLarge)
            .with("limit", format!("{} kB", MAX_SPEC_BYTES >> 10)));
    }
    Some(tidy(text)).filter(|it| !it.trim().is_empty()).ok_or_else(|| Code::TaskTextEmpty.into())
}

/// The first line that has words, after any front matter, short enough for a commit's subject.
pub fn title(text: &str) -> String {
    let body = text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n"));
    let mut lines = body.map_or(text, |(_, body)| body).lines();
    let line = lines.find(|line| line.contains(char::is_alphanumeric)).unwrap_or_default();
    let line = line.trim().trim_start_matches('#').trim().replace(char::is_control, " ");
    if line.chars().count() <= MAX_TITLE_CHARS {
        return line;
    }
    let start: String = line.chars().take(MAX_TITLE_CHARS - 1).collect();
    format!("{}…", start.rsplit_once(' ').map_or(start.as_str(), |(words, _)| words))
}

/// A few words of `title` that can name a folder and a branch.
pub fn name(title: &str) -> String {
    let plain =
        title.nfkd().filter(|it| !is_combining_mark(*it)).collect::<String>().to_lowercase();
    let words = plain.split(|it: char| !it.is_ascii_alphanumeric());
    let words = words.filter(|word| !matches!(*word, "" | "a" | "an" | "the"));
    let mut name = words.take(MAX_NAME_WORDS).collect::<Vec<_>>().join("-");
    name.truncate(MAX_NAME_BYTES);
    if name.is_empty() { "task".into() } else { name.trim_end_matches('-').into() }
}

/// Each `- [ ] …` or `- [x] …`, and whether it is ticked.
pub fn checkboxes(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.lines().filter_map(item).filter_map(|item| {
        let (mark, text) = item.strip_prefix('[')?.split_once(']')?;
        matches!(mark.trim(), "" | "x" | "X").then(|| (text.trim(), !mark.trim().is_empty()))
    })
}

/// The spec's checkboxes, or else the items under its heading on acceptance.
pub fn criteria(spec: &str) -> Vec<&str> {
    let boxes: Vec<_> = checkboxes(spec).map(|(text, _)| text).collect();
    if !boxes.is_empty() {
        return boxes;
    }
    let is_heading =
        |line: &str| item(line).is_none() && line.to_lowercase().contains("acceptance");
    let section = spec.lines().skip_while(|line| !is_heading(line)).skip(1);
    section.take_while(|line| !line.starts_with('#')).filter_map(item).collect()
}

/// The text of a list's item.
fn item(line: &str) -> Option<&str> {
    let (bullet, text) = line.trim().split_once([' ', '\t', '\u{a0}'])?;
    let is_number = bullet.strip_suffix(['.', ')']).is_some_and(|it| it.parse::<u32>().is_ok());
    (is_number || matches!(bullet, "-" | "*" | "+")).then(|| text.trim())
}

/// At most the first `limit` bytes of `text`, with a sign if more followed.
pub fn head(text: &str, limit: usize) -> String {
    if text.len() <= limit {
        text.into()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(limit)])
    }
}

/// Likewise, the last.
pub fn tail(text: &str, limit: usize) -> String {
    match text.len().checked_sub(limit) {
        None | Some(0) => text.into(),
        Some(start) => format!("…{}", &text[text.ceil_char_boundary(start)..]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spec_gives_its_title_name_and_criteria() {
        let spec = "---\nby: me\n---\n\n# Add a /health endpoint, déjà\n\n## Acceptance\n1. One\n* Two\n# More\n- No";
        assert_eq!(title(spec), "Add a /health endpoint, déjà");
        assert_eq!(name(&title(spec)), "add-health-endpoint-deja");
        assert_eq!(name("../건강 확인"), "task");
        assert_eq!(criteria(spec), ["One", "Two"]);
        assert_eq!(criteria("- [ ] One\n- [link](x)\n  * [x] Two"), ["One", "Two"]);
        assert!(title(&"wörd ".repeat(40)).ends_with("wörd…"));
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let folder = tempfile::tempdir().unwrap();
        let utf16: Vec<_> = "\u{feff}é\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["é\n".as_bytes(), "\u{feff}é\r\n".as_bytes(), b"\xe9\r", &utf16] {
            std::fs::write(folder.path().join("a"), bytes).unwrap();
            assert_eq!(read_text(&folder.path().join("a")).unwrap(), "é\n");
        }
    }
}
