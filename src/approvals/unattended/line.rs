//! Reads the part of the shell's language whose meaning is plain from the text. Anything else is refused.

use std::iter::Peekable;
use std::str::Chars;

use super::Doubt;

/// One program with its arguments and redirections.
#[derive(Debug, Default)]
pub(super) struct Simple {
    pub(super) words: Vec<Word>,
    /// The files that it is redirected from or to.
    pub(super) files: Vec<Word>,
    /// What joins it to the next.
    pub(super) then: Joint,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(super) enum Joint {
    And,
    Or,
    Pipe,
    /// `;`, a line break, or the end.
    #[default]
    Next,
}

#[derive(Debug, Default, Clone)]
pub(super) struct Word {
    /// Without its quotes.
    pub(super) text: String,
    /// It has a wildcard outside quotes.
    pub(super) is_pattern: bool,
    pub(super) is_quoted: bool,
}

struct Reader<'a> {
    rest: Peekable<Chars<'a>>,
    /// The end marks of the here-documents that start on the next line.
    documents: Vec<Word>,
}

pub(super) fn parse(line: &str) -> Result<Vec<Simple>, Doubt> {
    let mut reader = Reader { rest: line.chars().peekable(), documents: Vec::new() };
    let mut commands = Vec::new();
    while reader.rest.peek().is_some() {
        let command = reader.simple()?;
        if !command.words.is_empty() || !command.files.is_empty() {
            commands.push(command);
        }
    }
    Ok(commands)
}

fn unclear(what: impl Into<String>) -> Doubt {
    Doubt::Syntax(what.into())
}

impl Reader<'_> {
    fn simple(&mut self) -> Result<Simple, Doubt> {
        let mut command = Simple::default();
        command.then = loop {
            self.skip_blanks();
            let Some(first) = self.rest.next_if(|it| ";\n|&<>#".contains(*it)) else {
                if self.rest.peek().is_none() {
                    break Joint::Next;
                }
                let word = self.word()?;
                let is_descriptor = matches!(self.rest.peek(), Some('<' | '>'))
                    && !word.is_quoted
                    && matches!(word.text.as_bytes(), [b'0'..=b'9']);
                if !is_descriptor && (word.is_quoted || !word.text.is_empty()) {
                    command.words.push(word);
                }
                continue;
            };
            match first {
                ';' => break Joint::Next,
                '\n' => break self.skip_documents().map(|()| Joint::Next)?,
                '#' => while self.rest.next_if(|it| *it != '\n').is_some() {},
                '|' if self.eat('|') => break Joint::Or,
                '|' => break Joint::Pipe,
                '&' if self.eat('&') => break Joint::And,
                // Also `&>`, which in plain sh sends a command to the background and starts another.
                '&' => return Err(unclear("&")),
                '<' if self.eat('<') => {
                    let mark = self.operand()?;
                    self.documents.push(mark);
                }
                _ => command.files.extend(self.redirection()?),
            }
        };
        Ok(command)
    }

    /// The file after `<` or `>`, unless one descriptor is joined to another.
    fn redirection(&mut self) -> Result<Option<Word>, Doubt> {
        if self.eat('&') {
            let is_descriptor = matches!(self.operand()?.text.as_str(), "1" | "2");
            return if is_descriptor { Ok(None) } else { Err(unclear(">&")) };
        }
        self.eat('>');
        self.operand().map(Some)
    }

    fn operand(&mut self) -> Result<Word, Doubt> {
        self.skip_blanks();
        let word = self.word()?;
        let is_plain = !word.text.is_empty() && !word.text.starts_with(['-', '#', '!']);
        if is_plain { Ok(word) } else { Err(unclear("a redirection")) }
    }

    fn skip_documents(&mut self) -> Result<(), Doubt> {
        for mark in std::mem::take(&mut self.documents) {
            loop {
                self.rest.peek().ok_or_else(|| unclear("<<"))?;
                let line: String = self.rest.by_ref().take_while(|it| *it != '\n').collect();
                if line == mark.text {
                    break;
                }
                if !mark.is_quoted && line.contains(['$', '`', '\\']) {
                    return Err(unclear("<<"));
                }
            }
        }
        Ok(())
    }

    fn word(&mut self) -> Result<Word, Doubt> {
        let mut word = Word::default();
        let mut has_brace = false;
        while let Some(next) = self.rest.next_if(|it| !" \t\n;|&<>".contains(*it)) {
            match next {
                '\'' | '"' => self.quoted(next, &mut word)?,
                '\\' => match self.rest.next().ok_or_else(|| unclear("\\"))? {
                    '\n' => {}
                    escaped => {
                        word.is_quoted = true;
                        word.text.push(escaped);
                    }
                },
                '$' if self.eat('?') => word.text.push('0'),
                '$' | '`' | '(' | ')' | '\0' | '\r' => return Err(unclear(next)),
                '~' if word.text.is_empty() || word.text.ends_with(['=', ':']) => {
                    return Err(unclear(next));
                }
                // In zsh, `=ls` is the path of that program.
                '=' if word.text.is_empty()
                    && self.rest.peek().is_some_and(|it| it.is_alphabetic()) =>
                {
                    return Err(unclear(next));
                }
                _ => {
                    has_brace |= next == '{';
                    word.is_pattern |= "*?[".contains(next);
                    word.text.push(next);
                }
            }
        }
        if has_brace && (word.text.contains(',') || word.text.contains("..")) {
            return Err(unclear("{"));
        }
        word.is_pattern &= word.text != "[";
        Ok(word)
    }

    fn quoted(&mut self, quote: char, word: &mut Word) -> Result<(), Doubt> {
        word.is_quoted = true;
        loop {
            match self.rest.next().ok_or_else(|| unclear(quote))? {
                next if next == quote => return Ok(()),
                next if quote == '\'' => word.text.push(next),
                '\\' if self.eat('\n') => {}
                '\\' => {
                    word.text.push(self.rest.next_if(|it| "$`\"\\".contains(*it)).unwrap_or('\\'))
                }
                '$' if self.eat('?') => word.text.push('0'),
                '$' if matches!(self.rest.peek(), Some('"' | ' ' | '|')) => word.text.push('$'),
                next @ ('$' | '`') => return Err(unclear(next)),
                next => word.text.push(next),
            }
        }
    }

    fn skip_blanks(&mut self) {
        while self.eat(' ') || self.eat('\t') {}
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.rest.next_if_eq(&wanted).is_some()
    }
}
