//! Splits a statement exactly where its server will.
//!
//! A reader that ends a string or a comment one character off sees code as text. sqlparser's is made for many
//! dialects at once and does differ, so the rules for quotes, comments and numbers are spelt out here.

use std::ops::Range;

use super::{Rules, not_a_read, unreadable};
use crate::api::Engine::{Mysql, Postgres, Sqlite};
use crate::api::{Code, Problem};

const MAX_DEPTH: usize = 100;
/// All that MySQL's `/*! … */`, whose contents run, may hold. Dumps and drivers write these.
const SELECT_OPTIONS: [&str; 5] =
    ["sql_no_cache", "sql_cache", "sql_big_result", "sql_small_result", "straight_join"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A keyword, or a name without quotes.
    Word,
    /// Never a keyword: it is in quotes, or follows a dot or `AS`.
    Name,
    /// A string, a number or a variable.
    Value,
    /// A parenthesis, with the index of its partner.
    Open(usize),
    Close(usize),
    Symbol(u8),
}

#[derive(Debug)]
pub(super) struct Token {
    pub kind: Kind,
    /// A word or name as the server looks it up. Empty for the other kinds.
    pub text: String,
    pub span: Range<usize>,
}

struct Reader<'a> {
    sql: &'a str,
    rules: Rules<'a>,
    at: usize,
    tokens: Vec<Token>,
    open: Vec<usize>,
    /// The last token is PostgreSQL's `E'…'`, whose escapes hold in a string that continues it.
    is_after_escapes: bool,
}

impl Token {
    pub fn is(&self, keyword: &str) -> bool {
        self.kind == Kind::Word && self.text == keyword
    }

    pub fn is_any(&self, keywords: &[&str]) -> bool {
        self.kind == Kind::Word && keywords.contains(&self.text.as_str())
    }

    pub fn is_symbol(&self, symbol: u8) -> bool {
        self.kind == Kind::Symbol(symbol)
    }

    pub fn is_name(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Name)
    }

    pub fn opens(&self) -> bool {
        matches!(self.kind, Kind::Open(_))
    }
}

/// The tokens of `sql`, without its comments. Parentheses are balanced.
pub(super) fn read<'a>(sql: &'a str, rules: Rules<'a>) -> Result<Vec<Token>, Problem> {
    if sql.contains('\0') {
        return Err(unreadable("It holds a NUL character."));
    }
    let (tokens, open) = Default::default();
    let mut reader = Reader { sql, rules, at: 0, tokens, open, is_after_escapes: false };
    while reader.at < sql.len() {
        if !reader.skip_gap()? {
            reader.token()?;
        }
    }
    match reader.open.is_empty() {
        true => Ok(reader.tokens),
        false => Err(unreadable("A parenthesis isn't closed.")),
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.sql.as_bytes()[self.at..]
    }

    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|byte| wanted(**byte)).count();
    }

    /// Passes white space or one comment, if that comes next.
    fn skip_gap(&mut self) -> Result<bool, Problem> {
        let engine = self.rules.engine;
        let ends_line = |byte| byte == b'\n' || (byte == b'\r' && engine == Postgres);
        match self.rest() {
            [b' ' | b'\t'..=b'\r', ..] => self.at += 1,
            [0xef, 0xbb, 0xbf, ..] if engine == Sqlite => self.at += 3,
            // To MySQL, `1--1` is two.
            [b'-', b'-', b'!'..=b'~' | 0x80.., ..] if engine == Mysql => return Ok(false),
            [b'-', b'-', ..] => self.skip_while(|byte| !ends_line(byte)),
            [b'#', ..] if engine == Mysql => self.skip_while(|byte| !ends_line(byte)),
            [b'/', b'*', ..] => self.block_comment()?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn block_comment(&mut self) -> Result<(), Problem> {
        self.at += 2;
        let (engine, start, mut depth) = (self.rules.engine, self.at, 1);
        while depth > 0 {
            let (step, change) = match self.rest() {
                [b'*', b'/', ..] => (2, -1),
                [b'/', b'*', ..] if engine == Postgres => (2, 1),
                [] if engine == Sqlite => return Ok(()),
                [] => return Err(unreadable("A comment isn't closed.")),
                _ => (1, 0),
            };
            self.at += step;
            depth += change;
        }
        if engine == Mysql { self.check_comment(&self.sql[start..self.at - 2]) } else { Ok(()) }
    }

    /// MySQL runs what is in `/*! … */`, and obeys what is in `/*+ … */`.
    fn check_comment(&self, text: &str) -> Result<(), Problem> {
        let text = text.to_ascii_lowercase();
        if let Some(code) = text.strip_prefix('!').or_else(|| text.strip_prefix("m!")) {
            let mut words =
                code.trim_start_matches(|c: char| c.is_ascii_digit()).split_whitespace();
            if !words.all(|word| SELECT_OPTIONS.contains(&word)) {
                return Err(Code::SqlCommentRuns.into());
            }
        } else if text.starts_with('+') {
            let is_within = |after: &str| {
                let inside = after.trim_start().strip_prefix('(').and_then(|it| it.split_once(')'));
                let asked = inside.and_then(|(number, _)| number.trim().parse::<u128>().ok());
                asked.is_some_and(|it| (1..=self.rules.timeout.as_millis()).contains(&it))
            };
            if !text.split("max_execution_time").skip(1).all(is_within) {
                return Err(Problem::new(Code::SqlHint).with("hint", "MAX_EXECUTION_TIME"));
            }
            if let Some(hint) = ["set_var", "resource_group"].iter().find(|it| text.contains(**it))
            {
                return Err(Problem::new(Code::SqlHint).with("hint", hint.to_uppercase()));
            }
        }
        Ok(())
    }

    fn token(&mut self) -> Result<(), Problem> {
        let (engine, start) = (self.rules.engine, self.at);
        let continues_escapes = std::mem::take(&mut self.is_after_escapes);
        let value = (Kind::Value, String::new());
        let (kind, text) = match (engine, self.rest()) {
            (Postgres, [b'e' | b'E', b'\'', ..]) => {
                self.at += 1;
                self.is_after_escapes = true;
                self.quoted(b'\'', true).map(|_| value)?
            }
            (Postgres, [b'u' | b'U', b'&', b'"', ..]) => {
                return Err(unreadable("Write a name's letters as they are, and not as U&\"…\"."));
            }
            (_, [b'\'', ..]) => {
                self.is_after_escapes = continues_escapes;
                self.quoted(b'\'', engine == Mysql || continues_escapes).map(|_| value)?
            }
            (Postgres, [b'"', ..]) => (Kind::Name, self.quoted(b'"', false)?),
            // MySQL reads it as a string or as a name, depending on its mode. A name is the stricter reading.
            (_, [b'"', ..]) => (Kind::Name, self.quoted(b'"', engine == Mysql)?.to_lowercase()),
            (Mysql | Sqlite, [b'`', ..]) => (Kind::Name, self.quoted(b'`', false)?.to_lowercase()),
            (Sqlite, [b'[', ..]) => (Kind::Name, self.quoted(b']', false)?.to_lowercase()),
            (Postgres, [b'$', ..]) => self.dollar_quoted().map(|()| value)?,
            (Mysql, [b'\\', b'N', ..]) => {
                self.at += 2;
                value
            }
            (Mysql, [b'@', ..]) => {
                self.skip_while(|byte| byte == b'@');
                self.skip_while(|byte| byte == b'.' || is_word_byte(byte));
                value
            }
            (Mysql, [b':', b'=', ..]) => return Err(not_a_read(":=")),
            (_, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) if self.number() => value,
            (_, [byte, ..]) if is_word_byte(*byte) => self.word(),
            _ => (self.symbol()?, String::new()),
        };
        self.tokens.push(Token { kind, text, span: start..self.at });
        Ok(())
    }

    /// Reads from an opening quote to `closing`, and gives what is between them.
    fn quoted(&mut self, closing: u8, has_escapes: bool) -> Result<String, Problem> {
        self.at += 1;
        let start = self.at;
        loop {
            self.at += match self.rest() {
                [] => return Err(unreadable("A quote isn't closed.")),
                [b'\\', _, ..] if has_escapes => 2,
                [one, two, ..] if *one == closing && *two == closing && closing != b']' => 2,
                [one, ..] if *one == closing => break,
                _ => 1,
            };
        }
        self.at += 1;
        let quote = char::from(closing).to_string();
        Ok(self.sql[start..self.at - 1].replace(&quote.repeat(2), &quote))
    }

    /// `$tag$…$tag$`, or a parameter such as `$1`.
    fn dollar_quoted(&mut self) -> Result<(), Problem> {
        let start = self.at;
        self.at += 1;
        if self.rest().first().is_some_and(u8::is_ascii_digit) {
            self.skip_while(|byte| byte.is_ascii_digit());
            return Ok(());
        }
        self.skip_while(|byte| byte != b'$' && is_word_byte(byte));
        if self.rest().first() != Some(&b'$') {
            return Err(unreadable("A dollar sign stands outside any string."));
        }
        self.at += 1;
        let tag = &self.sql[start..self.at];
        let length = self.sql[self.at..].find(tag);
        self.at += length.ok_or_else(|| unreadable("A dollar quote isn't closed."))? + tag.len();
        Ok(())
    }

    /// Reads a number, unless the digits begin one of MySQL's names. A word may follow at once, as in `1.5into`.
    fn number(&mut self) -> bool {
        let (start, is_mysql) = (self.at, self.rules.engine == Mysql);
        let last = self.tokens.last().filter(|last| last.span.end == start);
        let starts_with_dot = self.rest().starts_with(b".");
        let is_qualified =
            last.is_some_and(|it| if starts_with_dot { it.is_name() } else { it.is_symbol(b'.') });
        if is_mysql && is_qualified {
            return false;
        }
        self.skip_while(|byte| byte.is_ascii_digit());
        let whole = self.at;
        if self.rest().starts_with(b".") {
            self.at += 1;
            self.skip_while(|byte| byte.is_ascii_digit());
        }
        if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] =
            self.rest()
        {
            self.at += 2;
            self.skip_while(|byte| byte.is_ascii_digit());
        }
        if is_mysql && self.at == whole && self.rest().first().is_some_and(|it| is_word_byte(*it)) {
            self.at = start;
        }
        self.at > start
    }

    fn word(&mut self) -> (Kind, String) {
        let start = self.at;
        self.skip_while(is_word_byte);
        let is_label = self.tokens.last().is_some_and(|it| it.is_symbol(b'.') || it.is("as"));
        let kind = if is_label { Kind::Name } else { Kind::Word };
        (kind, self.sql[start..self.at].to_ascii_lowercase())
    }

    fn symbol(&mut self) -> Result<Kind, Problem> {
        let (byte, index) = (self.rest()[0], self.tokens.len());
        self.at += 1;
        match byte {
            b'(' if self.open.len() == MAX_DEPTH => {
                Err(Problem::new(Code::SqlTooDeep).with("limit", MAX_DEPTH))
            }
            b'(' => {
                self.open.push(index);
                Ok(Kind::Open(index))
            }
            b')' => {
                let partner = self.open.pop();
                let partner =
                    partner.ok_or_else(|| unreadable("A parenthesis was never opened."))?;
                self.tokens[partner].kind = Kind::Open(index);
                Ok(Kind::Close(partner))
            }
            _ => Ok(Kind::Symbol(byte)),
        }
    }
}
