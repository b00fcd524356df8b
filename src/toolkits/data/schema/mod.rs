//! What a source holds, as text that fits a prompt.

mod catalogue;

pub(super) use catalogue::read;

use crate::api::Engine;
use crate::toolkits::relevance;

/// About 4,000 tokens.
const PAGE_BYTES: usize = 16_000;
const MAX_LINE_CHARS: usize = 500;
const NAMES_PER_LINE: usize = 8;

/// What the account may see of a database.
pub(super) struct Schema {
    /// Its name and version.
    pub server: String,
    pub tables: Vec<Table>,
    pub is_administrator: bool,
    /// The catalogue was too large to read whole.
    pub is_cut: bool,
}

/// A table or a view.
#[derive(Default)]
pub(super) struct Table {
    /// As a query must write it.
    name: String,
    is_view: bool,
    comment: String,
    /// Each column and then each key, as SQL would declare it, with its comment.
    members: Vec<(String, String)>,
}

impl Table {
    fn lines(&self) -> Vec<String> {
        let line = |text: String, comment: &str| {
            let comment = comment.split_whitespace().collect::<Vec<_>>().join(" ");
            let line = if comment.is_empty() { text } else { format!("{text} -- {comment}") };
            match line.char_indices().nth(MAX_LINE_CHARS) {
                Some((end, _)) => format!("{}…", &line[..end]),
                None => line,
            }
        };
        let heading = format!("{} {}", if self.is_view { "VIEW" } else { "TABLE" }, self.name);
        let members = self.members.iter().map(|(text, comment)| line(format!("  {text}"), comment));
        [line(heading, &self.comment)].into_iter().chain(members).collect()
    }
}

impl Schema {
    /// One page about the tables that match `search`, or without a `page` all of them in full.
    pub fn describe(&self, source: &str, search: &str, page: Option<usize>) -> String {
        let (search, count) = (search.trim(), self.tables.len());
        let mut head = format!("{source} is {}, with {count} tables and views.", self.server);
        if self.is_cut {
            head += " It has more, which are too many to read.";
        }
        let found = self.matching(search);
        if !search.is_empty() {
            head += &format!(" Matches, the best first: {}.", found.len());
        }
        let blocks: Vec<_> = found.iter().map(|table| table.lines()).collect();
        let Some(page) = page else { return format!("{head}\n\n{}", blocks.concat().join("\n")) };

        let mut pages = paged(blocks);
        if search.is_empty() && pages.len() > 1 {
            head +=
                " Only their names fit here. Search for names or subjects to get columns and keys.";
            let names: Vec<_> = found.iter().map(|table| table.name.as_str()).collect();
            pages = paged(names.chunks(NAMES_PER_LINE).map(|names| vec![names.join(", ")]));
        }
        let (page, last) = (page.max(1), pages.len());
        let body = pages.get(page - 1).map_or("", String::as_str);
        let foot = match last {
            0 | 1 if page == 1 => String::new(),
            _ if page < last => {
                format!("\nPage {page} of {last}. Ask for the next, or search more narrowly.")
            }
            _ if page == last => format!("\nPage {page} of {last}."),
            _ => format!("The last page is {}.", last.max(1)),
        };
        format!("{head}\n\n{body}{foot}").trim_end().into()
    }

    /// The tables that `search` names, then those whose name holds one of its words, then those that bear on it.
    fn matching(&self, search: &str) -> Vec<&Table> {
        if search.is_empty() {
            return self.tables.iter().collect();
        }
        let plain = |name: &str| name.to_lowercase().replace(['"', '`', '%', '*'], "");
        let wanted = plain(search);
        let words: Vec<_> =
            wanted.split([' ', ',']).filter(|it| !it.is_empty()).take(100).collect();
        let names: Vec<_> = self.tables.iter().map(|table| plain(&table.name)).collect();
        let is_named = |at: &usize| {
            let bare = names[*at].rsplit('.').next().unwrap_or_default();
            bare == wanted || words.iter().any(|word| *word == bare || *word == names[*at])
        };
        let holds_a_word =
            |at: &usize| words.iter().any(|it| it.len() > 2 && names[*at].contains(it));
        let ranked = relevance::rank(
            search,
            self.tables.iter().map(|it| with_humps_split(&it.lines().join(" "))),
        );
        let (all, best) = (0..names.len(), ranked.iter().copied());
        let order = all.clone().filter(is_named).chain(best.clone().filter(holds_a_word));
        let order: indexmap::IndexSet<_> =
            order.chain(all.filter(holds_a_word)).chain(best).collect();
        order.into_iter().map(|at| &self.tables[at]).collect()
    }
}

/// `text`, and its `UnitPrice` once more as `Unit Price`.
fn with_humps_split(text: &str) -> String {
    let (mut split, mut last) = (String::new(), ' ');
    for c in text.chars() {
        if c.is_uppercase() && last.is_lowercase() {
            split.push(' ');
        }
        split.push(c);
        last = c;
    }
    if split.len() == text.len() { split } else { format!("{text} {split}") }
}

/// A block is split only if it fits no page.
fn paged(blocks: impl IntoIterator<Item = Vec<String>>) -> Vec<String> {
    let mut pages: Vec<String> = Vec::new();
    for block in blocks {
        let size: usize = block.iter().map(|line| line.len() + 1).sum();
        for (at, line) in block.into_iter().enumerate() {
            let needed = if at == 0 && size <= PAGE_BYTES { size } else { line.len() };
            match pages.last_mut().filter(|page| page.len() + needed <= PAGE_BYTES) {
                Some(page) => page.extend([&line, "\n"]),
                None => pages.push(line + "\n"),
            }
        }
    }
    pages
}

/// What a model calls the dialect.
pub(super) fn dialect(engine: Engine) -> &'static str {
    match engine {
        Engine::Sqlite => "SQLite",
        Engine::Postgres => "PostgreSQL",
        Engine::Mysql => "MySQL or MariaDB",
    }
}
