//! A query's rows as JSON, as CSV and as an aligned table.

use std::borrow::Cow;

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::{Cell, Code, Problem, QueryResult, Rows};

/// One long value does not pad every other row beyond this.
const MAX_PADDING: usize = 60;
/// What a value costs beside its text: its quotes and comma, roughly.
const CELL_BYTES: usize = 8;

impl Cell {
    /// As a person reads it. NULL is empty.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Null => "".into(),
            Self::Bool(value) => value.to_string().into(),
            Self::Integer(value) => value.to_string().into(),
            Self::Text(text) | Self::Float { float: text } | Self::Decimal { decimal: text } => {
                text.into()
            }
        }
    }

    /// Whether it is a number, of whatever kind.
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Integer(_) | Self::Float { .. } | Self::Decimal { .. })
    }

    /// Roughly what it takes to send.
    pub fn bytes(&self) -> usize {
        CELL_BYTES + if matches!(self, Self::Integer(_)) { 0 } else { self.text().len() }
    }

    fn json(&self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(value) => json!(value),
            Self::Integer(value) => json!(value),
            Self::Float { float } => {
                float.parse::<f64>().map_or_else(|_| json!(float), |it| json!(it))
            }
            Self::Text(text) | Self::Decimal { decimal: text } => json!(text),
        }
    }
}

impl Rows {
    /// Says that there were more than `limit` bytes.
    pub fn cut_at_bytes(limit: usize) -> Problem {
        let size = match limit >> 20 {
            0 => format!("{} kB", limit >> 10),
            megabytes => format!("{megabytes} MB"),
        };
        Problem::new(Code::ResultCutBytes).with("limit", size)
    }

    /// Adds `row` if it fits in `room`, which it takes from. A first row is shortened instead of being left out.
    pub fn push_within(&mut self, mut row: Vec<Cell>, room: &mut usize) -> bool {
        if let Some(left) = room.checked_sub(row.iter().map(Cell::bytes).sum()) {
            *room = left;
            self.rows.push(row);
            return true;
        }
        if self.rows.is_empty() {
            let share = *room / row.len().max(1);
            for cell in row.iter_mut().filter(|it| it.text().len() > share.max(MAX_PADDING)) {
                let text = cell.text();
                *cell = Cell::Text(format!("{}…", &text[..text.floor_char_boundary(share)]));
            }
            self.rows.push(row);
        }
        false
    }

    /// As many rows as fit in `limit` bytes.
    #[must_use]
    pub fn within(&self, limit: usize) -> Self {
        let (mut kept, mut room) =
            (Self { columns: self.columns.clone(), ..Self::default() }, limit);
        let fits = self.rows.iter().all(|row| kept.push_within(row.clone(), &mut room));
        Self { cut: if fits { self.cut.clone() } else { Some(Self::cut_at_bytes(limit)) }, ..kept }
    }

    /// For scripts and models: decimals and integers past 2^53 are strings.
    pub fn json(&self) -> Value {
        let rows = self.rows.iter().map(|row| row.iter().map(Cell::json).collect::<Value>());
        json!({ "columns": self.columns, "rows": rows.collect::<Value>(), "truncated": self.cut.is_some() })
    }

    /// With a header. NULL is an empty field, and an empty text is `""`.
    pub fn csv(&self) -> String {
        let line = |fields: Vec<String>| fields.join(",") + "\n";
        let field = |cell: &Cell| match cell {
            Cell::Text(text) => csv_text(text),
            other => other.text().into(),
        };
        let header = line(self.columns.iter().map(|name| csv_text(name)).collect());
        let rows = self.rows.iter().map(|row| line(row.iter().map(field).collect()));
        [header].into_iter().chain(rows).collect()
    }

    /// For a terminal: one line a row, with numbers to the right.
    pub fn aligned(&self) -> String {
        let shown = |cell: &Cell| match cell {
            Cell::Null => ("NULL".into(), false),
            _ => (on_one_line(&cell.text()), cell.is_number()),
        };
        let has_numbers =
            |at: usize| self.rows.iter().any(|row| row.get(at).is_some_and(Cell::is_number));
        let header =
            self.columns.iter().enumerate().map(|(at, it)| (on_one_line(it), has_numbers(at)));
        let mut lines: Vec<Vec<(String, bool)>> = vec![header.collect()];
        lines.extend(self.rows.iter().map(|row| row.iter().map(shown).collect()));
        let width = |at: usize| {
            let widest = lines.iter().filter_map(|line| line.get(at)).map(|it| it.0.width()).max();
            widest.unwrap_or(0).min(MAX_PADDING)
        };
        let widths: Vec<_> = (0..self.columns.len()).map(width).collect();
        lines.insert(1, widths.iter().map(|width| ("-".repeat(*width), false)).collect());
        let line = |cells: &Vec<(String, bool)>| {
            let padded = cells.iter().zip(&widths).map(|((text, is_right), width)| {
                let padding = " ".repeat(width.saturating_sub(text.width()));
                if *is_right { padding + text } else { format!("{text}{padding}") }
            });
            padded.collect::<Vec<_>>().join("  ").trim_end().to_owned()
        };
        lines.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

impl QueryResult {
    /// Such as "Queried sales: 5 rows, 12 ms".
    pub fn heading(&self) -> String {
        let Self { source, milliseconds, .. } = self;
        match (&self.problem, self.table.rows.len()) {
            (Some(_), _) if self.refused => format!("Refused a query on {source}"),
            (Some(_), _) => format!("A query on {source} failed"),
            (None, 1) => format!("Queried {source}: 1 row, {milliseconds} ms"),
            (None, rows) => format!("Queried {source}: {rows} rows, {milliseconds} ms"),
        }
    }
}

/// A spreadsheet runs a text that begins with one of `= + - @`, also after white space, unless an apostrophe comes first.
fn csv_text(text: &str) -> String {
    let digits = text.strip_prefix('-').unwrap_or_default();
    let is_negative =
        digits.bytes().all(|it| it.is_ascii_digit() || it == b'.') && digits.parse::<f64>().is_ok();
    let is_formula = text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let text = if is_formula && !is_negative { format!("'{text}") } else { text.into() };
    if text.is_empty() || text.contains(['"', ',', ';', '\t', '\n', '\r']) {
        return format!("\"{}\"", text.replace('"', "\"\""));
    }
    text
}

fn on_one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() { line.extend(c.escape_default()) } else { line.push(c) }
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(columns: &[&str], rows: Value) -> Rows {
        serde_json::from_value(json!({ "columns": columns, "rows": rows })).unwrap()
    }

    #[test]
    fn text_never_becomes_a_formula_and_numbers_stay_numbers() {
        let cells = json!([["=1+1", -5], [" @x", {"decimal": "-1.50"}], ["-2+3", "-7"], ["a;=b", null], ["", "\"\n"]]);
        let wanted = "'=a,b\n'=1+1,-5\n' @x,-1.50\n'-2+3,-7\n\"a;=b\",\n\"\",\"\"\"\n\"\n";
        assert_eq!(rows(&["=a", "b"], cells).csv(), wanted);
    }

    #[test]
    fn wide_letters_line_up_and_a_row_stays_on_its_line() {
        let table = rows(&["name", "n"], json!([["서울", 5], ["a\nb\u{1b}", 120], [null, null]]));
        let wanted = "name           n\n----------  ----\n서울           5\na\\nb\\u{1b}   120\nNULL        NULL";
        assert_eq!(table.aligned(), wanted);
    }

    #[test]
    fn a_first_row_that_is_too_long_is_shortened() {
        let kept = rows(&["a", "b"], json!([["é".repeat(900), 7], ["x", 8]])).within(202);
        assert_eq!(
            kept.json(),
            json!({"columns": ["a", "b"], "rows": [["é".repeat(50) + "…", 7]], "truncated": true})
        );
    }
}
