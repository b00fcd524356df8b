//! The index file: an SQLite FTS5 table whose rows are in the order of time.

use std::error::Error;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use rusqlite::{Connection, OptionalExtension, params};

use super::query::Query;
use super::tokens;
use crate::paths;
use crate::store::{ChannelId, MessageKey};

/// Any failure has the same cure, which is to build the index again.
pub(super) type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Raise it when the tables or the tokens change.
const VERSION: i64 = 1;
/// A row's number is its time in milliseconds times this, plus a count.
const ROWS_PER_MILLISECOND: i64 = 1 << 15;
/// The most words that a prefix is looked up as. SQLite's own way reads all their rows before it gives one.
const MAX_COMPLETIONS: usize = 100;
/// Prefixes up to this length have an index of their own, as `prefix` in the table says.
const INDEXED_PREFIX_CHARS: usize = 2;
/// How many rows are tried for a prefix of many words, which usually fills a page long before.
const MAX_SIFTED_ROWS: u32 = 4000;
/// A larger file takes too long to check in full, and is known to be damaged only when a read fails.
const MAX_CHECKED_BYTES: i64 = 8 << 20;

/// The two secure-delete settings make a deletion overwrite its words, where it would only mark them.
const SETTINGS: &str = "PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL;";
const TABLES: &str = "
    CREATE VIRTUAL TABLE words USING fts5(text, tokenize = ascii, prefix = '1 2', columnsize = 0);
    INSERT INTO words (words, rank) VALUES ('secure-delete', 1);
    CREATE VIRTUAL TABLE vocabulary USING fts5vocab(words, instance);
    CREATE TABLE messages (row INTEGER PRIMARY KEY, key BLOB NOT NULL UNIQUE);
    CREATE TABLE position (version INTEGER, through INTEGER, unread BLOB);
    INSERT INTO position VALUES (0, 0, NULL);";

/// How much of the store the index holds.
#[derive(Clone, Copy)]
pub(super) struct Position {
    /// The last change of the store's journal that has been applied.
    pub through: u64,
    /// While the index is being built: the messages after this one are still to be read.
    pub unread: Option<MessageKey>,
}

/// A message as the index holds it.
pub(super) struct Row {
    pub millisecond: i64,
    pub key: MessageKey,
    pub document: String,
}

/// What to look for.
pub(super) struct Expression {
    exact: String,
    /// If `exact` is slow: a quick one that finds too much, and the text that tells the right rows.
    loose: Option<(String, String)>,
}

pub(super) struct Table(Connection);

impl Table {
    /// Fails unless `file` is an index of this version.
    pub(super) fn open(file: &Path) -> Result<(Self, Position)> {
        fs::metadata(file)?;
        let table = Self::connect(file)?;
        let sql = "SELECT through, unread FROM position WHERE version = ?";
        let position = table.0.query_row(sql, [VERSION], |row| {
            let unread = row.get::<_, Option<Vec<u8>>>(1)?.map(|it| MessageKey::from_bytes(&it));
            Ok(Position { through: row.get::<_, i64>(0)?.cast_unsigned(), unread })
        })?;
        Ok((table, position))
    }

    /// Replaces `file` with an empty index.
    pub(super) fn create(file: &Path) -> Result<Self> {
        for old in [file.with_extension("sqlite-journal"), file.into()] {
            match fs::remove_file(old) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
                _ => {}
            }
        }
        file.parent().map(paths::create_private).transpose()?;
        paths::private_file().write(true).open(file)?;
        let table = Self::connect(file)?;
        table.0.execute_batch(&format!("BEGIN; {TABLES} COMMIT;"))?;
        Ok(table)
    }

    fn connect(file: &Path) -> Result<Self> {
        let connection = Connection::open(file)?;
        connection.execute_batch(SETTINGS)?;
        Ok(Self(connection))
    }

    /// Fails if a small file is damaged anywhere.
    pub(super) fn check(&self) -> Result<()> {
        let sql = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
        if self.0.query_row(sql, [], |row| row.get::<_, i64>(0))? > MAX_CHECKED_BYTES {
            return Ok(());
        }
        let verdict: String = self.0.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        if verdict == "ok" { Ok(()) } else { Err(verdict.into()) }
    }

    pub(super) fn count(&self) -> Result<usize> {
        let count: i64 = self.0.query_row("SELECT count(*) FROM messages", [], |row| row.get(0))?;
        Ok(count.try_into()?)
    }

    /// Removes `gone`, adds or replaces `rows` and moves to `position`, all or nothing.
    pub(super) fn update(
        &self,
        gone: &[MessageKey],
        mut rows: Vec<Row>,
        position: Position,
    ) -> Result<()> {
        let transaction = self.0.unchecked_transaction()?;
        gone.iter().try_for_each(|key| self.remove(*key))?;
        // FTS5 starts a new segment whenever a row's number is below the last one's.
        rows.sort_unstable_by_key(|row| (row.millisecond, row.key.id));
        rows.iter().try_for_each(|row| self.put(row))?;
        let unread = position.unread.map(MessageKey::to_bytes);
        self.0.execute(
            "UPDATE position SET version = ?, through = ?, unread = ?",
            params![VERSION, position.through.cast_signed(), unread],
        )?;
        Ok(transaction.commit()?)
    }

    fn put(&self, row: &Row) -> Result<()> {
        if let Some(number) = self.number_of(row.key)? {
            let same = "SELECT 1 FROM words WHERE rowid = ? AND text = ?";
            if self.0.prepare_cached(same)?.exists(params![number, row.document])? {
                return Ok(());
            }
            self.remove(row.key)?;
        }
        let number = self.free_number(row.millisecond)?;
        self.run("INSERT INTO messages VALUES (?, ?)", params![number, row.key.to_bytes()])?;
        self.run("INSERT INTO words (rowid, text) VALUES (?, ?)", params![number, row.document])
    }

    fn remove(&self, key: MessageKey) -> Result<()> {
        let Some(number) = self.number_of(key)? else { return Ok(()) };
        self.run("DELETE FROM words WHERE rowid = ?", [number])?;
        self.run("DELETE FROM messages WHERE row = ?", [number])
    }

    fn number_of(&self, key: MessageKey) -> Result<Option<i64>> {
        self.first("SELECT row FROM messages WHERE key = ?", [key.to_bytes()])
    }

    /// After the other rows of that millisecond or, when it is full, of the next.
    fn free_number(&self, millisecond: i64) -> Result<i64> {
        let sql = "SELECT row FROM messages WHERE row >= ? AND row < ? ORDER BY row DESC LIMIT 1";
        let mut start = millisecond.saturating_mul(ROWS_PER_MILLISECOND);
        loop {
            let end = start + ROWS_PER_MILLISECOND;
            match self.first::<i64>(sql, [start, end])? {
                None => return Ok(start),
                Some(last) if last + 1 < end => return Ok(last + 1),
                Some(_) => start = end,
            }
        }
    }

    /// `query` in FTS5's language. Tokens hold no ASCII punctuation, so none can close its quotes.
    pub(super) fn expression(
        &self,
        query: &Query,
        channel: Option<ChannelId>,
    ) -> Result<Expression> {
        let quoted = |phrase: &[String]| format!("\"{}\"", phrase.join(" "));
        let (open, closed) = match query.phrases.split_last() {
            Some((last, others)) if query.is_open => (last.split_last(), others),
            _ => (None, &query.phrases[..]),
        };
        let mut terms: Vec<_> = closed.iter().map(|phrase| quoted(phrase)).collect();
        terms.extend(channel.map(|channel| quoted(&[tokens::of_channel(channel)])));
        let Some((prefix, before)) = open else {
            return Ok(Expression { exact: terms.join(" AND "), loose: None });
        };
        let with = |last: String| [&terms[..], &[last]].concat().join(" AND ");
        let ending_in = |word: &str| quoted(&[before, &[word.into()]].concat());
        let starting = |letters: &str| with(ending_in(letters) + "*");

        let indexed: String = prefix.chars().take(INDEXED_PREFIX_CHARS).collect();
        if indexed == *prefix {
            return Ok(Expression { exact: starting(prefix), loose: None });
        }
        Ok(match self.completions(prefix)? {
            Some(mut words) => {
                words.extend(words.is_empty().then(|| prefix.clone()));
                let phrases: Vec<_> = words.iter().map(|word| ending_in(word)).collect();
                Expression { exact: with(format!("({})", phrases.join(" OR "))), loose: None }
            }
            None => {
                let spelled =
                    before.iter().chain([prefix]).flat_map(|token| [" ", token]).collect();
                Expression { exact: starting(prefix), loose: Some((starting(&indexed), spelled)) }
            }
        })
    }

    /// The words that start with `prefix`, unless they are too many.
    fn completions(&self, prefix: &str) -> Result<Option<Vec<String>>> {
        let (mut words, mut from) = (Vec::new(), prefix.to_owned());
        while words.len() <= MAX_COMPLETIONS {
            let next =
                self.first("SELECT term FROM vocabulary WHERE term >= ? LIMIT 1", [&from])?;
            let Some(word) = next.filter(|word: &String| word.starts_with(prefix)) else {
                return Ok(Some(words));
            };
            from = format!("{word}\u{1}");
            words.push(word);
        }
        Ok(None)
    }

    /// The newest `limit` matches whose numbers are below `before`, with those numbers.
    pub(super) fn find(
        &self,
        expression: &Expression,
        before: i64,
        limit: u32,
    ) -> Result<Vec<(i64, MessageKey)>> {
        const NEWEST: &str =
            "FROM words WHERE words MATCH ? AND rowid <= ? ORDER BY rowid DESC LIMIT ?";
        let (last, mut numbers) = (before.saturating_sub(1), Vec::new());
        if let Some((loose, spelled)) = &expression.loose {
            let sql = format!(
                "SELECT row FROM (SELECT rowid AS row, text {NEWEST}) WHERE instr(text, ?) LIMIT ?"
            );
            numbers = self.numbers(&sql, params![loose, last, MAX_SIFTED_ROWS, spelled, limit])?;
        }
        if numbers.len() < limit as usize {
            let sql = format!("SELECT rowid {NEWEST}");
            numbers = self.numbers(&sql, params![expression.exact, last, limit])?;
        }
        let with_key = |number| {
            let key = self.first::<Vec<u8>>("SELECT key FROM messages WHERE row = ?", [number])?;
            Ok((number, MessageKey::from_bytes(&key.ok_or("a row has no message")?)))
        };
        numbers.into_iter().map(with_key).collect()
    }

    fn numbers(&self, sql: &str, values: impl rusqlite::Params) -> Result<Vec<i64>> {
        let mut statement = self.0.prepare_cached(sql)?;
        let numbers = statement.query_map(values, |row| row.get(0))?;
        Ok(numbers.collect::<rusqlite::Result<_>>()?)
    }

    fn run(&self, sql: &str, values: impl rusqlite::Params) -> Result<()> {
        self.0.prepare_cached(sql)?.execute(values)?;
        Ok(())
    }

    fn first<T: rusqlite::types::FromSql>(
        &self,
        sql: &str,
        values: impl rusqlite::Params,
    ) -> Result<Option<T>> {
        Ok(self.0.prepare_cached(sql)?.query_row(values, |row| row.get(0)).optional()?)
    }
}
