//! Finds files by a piece of their path, for the composer. Like git, it skips what is ignored.

use std::collections::BTreeSet;
use std::path::{Component, Path};
use std::time::{Duration, Instant};

use unicode_normalization::UnicodeNormalization;

const MAX_FOUND: usize = 20;
/// A walk ends at whichever comes first, so that a home folder or a slow disk does not stall the list.
const MAX_ENTRIES: usize = 20_000;
const MAX_TIME: Duration = Duration::from_millis(500);
/// Walked first, so that one huge subfolder cannot hide the files near the top.
const NEAR: usize = 2;

/// The best matches, relative to `folder`, and whether some of it was not looked at.
///
/// A query that begins with a subfolder, as in `src/ma`, looks only there. An empty one lists the top.
pub(super) fn find(folder: &Path, query: &str) -> (Vec<String>, bool) {
    find_within(folder, query, MAX_ENTRIES)
}

fn find_within(folder: &Path, query: &str, most: usize) -> (Vec<String>, bool) {
    let query = query.strip_prefix("./").unwrap_or(query);
    let is_inside = |path: &str| {
        Path::new(path).components().all(|it| matches!(it, Component::Normal(_)))
            && crate::paths::confine(folder, Path::new(path)).is_some_and(|it| it.is_dir())
    };
    let (start, piece) = match query.rsplit_once('/') {
        Some((subfolder, piece)) if !subfolder.is_empty() && is_inside(subfolder) => {
            (folder.join(subfolder), fold(piece))
        }
        _ => (folder.to_owned(), fold(query)),
    };
    let depths: &[_] = if query.is_empty() { &[Some(1)] } else { &[Some(NEAR), None] };
    let (mut found, mut is_cut) = (BTreeSet::new(), false);
    for depth in depths {
        let mut walk = ignore::WalkBuilder::new(&start);
        walk.hidden(!piece.starts_with('.')).require_git(false).max_depth(*depth);
        walk.parents(start != folder || is_in_a_project(folder));
        let mut entries = walk.filter_entry(|it| it.file_name() != ".git").build().flatten();
        let began = Instant::now();
        for entry in entries.by_ref().take(most).take_while(|_| began.elapsed() < MAX_TIME) {
            let within = |base: &Path| entry.path().strip_prefix(base).ok()?.to_str();
            if let (Some(path), Some(rest)) = (within(folder), within(&start))
                && let Some(rank) = rank(rest, &piece)
                && entry.path().is_file()
            {
                found.insert((rank, entry.depth(), path.to_owned()));
            }
        }
        is_cut = entries.next().is_some();
    }
    (found.into_iter().take(MAX_FOUND).map(|(.., path)| path).collect(), is_cut)
}

/// A repository's rules hold in its subfolders. Not those of a home folder, which often ignore everything.
fn is_in_a_project(folder: &Path) -> bool {
    let repository = folder.ancestors().skip(1).find(|it| it.join(".git").exists());
    !folder.join(".git").exists()
        && repository.is_some_and(|it| Some(it) != dirs::home_dir().as_deref())
}

/// Lower is better: the name starts with `piece`, the name holds it, the path holds it.
fn rank(path: &str, piece: &str) -> Option<u8> {
    if path.contains(char::is_control) {
        return None;
    }
    let path = fold(path);
    match path.rsplit('/').next()?.find(piece) {
        Some(0) => Some(0),
        Some(_) => Some(1),
        None => path.contains(piece).then_some(2),
    }
}

/// Without case, accents or spaces, which cannot be typed in the word after an `@`.
fn fold(text: &str) -> String {
    let is_kept = |c: &char| !c.is_whitespace() && !matches!(c, '\u{300}'..='\u{36f}');
    text.nfd().filter(is_kept).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn folder(files: &[&str]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for path in files.iter().map(|file| folder.path().join(file)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "built/\n*.log\n").unwrap();
        }
        folder
    }

    #[test]
    fn names_come_before_paths_and_ignored_files_never() {
        let folder = folder(&[
            ".gitignore",
            ".git/tax",
            "built/tax.js",
            "src/tax.log",
            "src/a/b/Tax.rs",
            "syntax.md",
            "taxes/rates.csv",
            "Re\u{301}sume\u{301} 2026.txt",
        ]);
        let found = |query| find(folder.path(), query).0;
        assert_eq!(found("tax"), ["src/a/b/Tax.rs", "syntax.md", "taxes/rates.csv"]);
        assert_eq!(found("src/"), ["src/a/b/Tax.rs"]);
        assert_eq!(found("résume20"), ["Re\u{301}sume\u{301} 2026.txt"]);
        assert_eq!(found(""), ["Re\u{301}sume\u{301} 2026.txt", "syntax.md"]);
        assert_eq!(found(".git"), [".gitignore"]);
        assert_eq!(find(&folder.path().join("src"), "tax").0, ["a/b/Tax.rs"]);
        assert!(find(&folder.path().join("src"), "../syn").0.is_empty());
    }

    #[test]
    fn a_huge_folder_is_cut_short_and_keeps_its_top() {
        let deep: Vec<_> = (0..50).map(|number| format!("a/b/{number}")).collect();
        let files: Vec<_> = deep.iter().map(String::as_str).chain(["z/notes.md"]).collect();
        let folder = folder(&files);
        assert_eq!(find_within(folder.path(), "notes", 10), (vec!["z/notes.md".into()], true));
        assert_eq!(find_within(folder.path(), "z/no", 10), (vec!["z/notes.md".into()], false));
    }
}
