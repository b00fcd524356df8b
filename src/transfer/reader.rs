//! The lines of a file as people save it: in UTF-8 or UTF-16, with any line ends and blank lines.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::path::Path;

use encoding_rs::{Decoder, DecoderResult, UTF_8};

use super::line::{self, Line};
use crate::api::{Code, Problem};
use crate::paths;

/// Room for the longest reply, and for a message with all its files.
const MAX_LINE_BYTES: usize = 128 << 20;

pub(super) struct Reader {
    file: BufReader<File>,
    /// For errors.
    name: String,
    size: u64,
    read: u64,
    decoder: Decoder,
    /// Decoded, and handed out up to `at`.
    text: String,
    at: usize,
    /// What comes after `text`.
    rest: Rest,
    number: usize,
    ended_with_return: bool,
}

enum Rest {
    More,
    Nothing,
    Malformed,
}

impl Reader {
    /// Looks before it opens, since opening a pipe would wait for ever.
    pub(super) fn open(path: &Path, name: Option<&str>) -> Result<Self, Problem> {
        let name = name.map_or_else(|| paths::abbreviate(path), String::from);
        let open = || match path.metadata()? {
            found if found.is_file() => Ok((File::open(path)?, found.len())),
            _ => Err(io::Error::other("it is not a regular file")),
        };
        let (file, size) = open().map_err(|error| Problem::import_unreadable(&name, &error))?;
        Ok(Self::start(BufReader::with_capacity(64 << 10, file), name, size))
    }

    fn start(file: BufReader<File>, name: String, size: u64) -> Self {
        Self {
            file,
            name,
            size,
            read: 0,
            // It turns to UTF-16 by itself on meeting that mark.
            decoder: UTF_8.new_decoder(),
            text: String::new(),
            at: 0,
            rest: Rest::More,
            number: 0,
            ended_with_return: false,
        }
    }

    /// The same file from its first line.
    pub(super) fn again(mut self) -> Result<Self, Problem> {
        self.file.rewind().map_err(|error| Problem::import_unreadable(&self.name, &error))?;
        Ok(Self::start(self.file, self.name, self.size))
    }

    /// How much of `whole` stands for the part of the file that has been read.
    pub(super) fn share(&self, whole: u8) -> u8 {
        (self.read.min(self.size) * u64::from(whole) / self.size.max(1)) as u8
    }

    /// The next line that is not blank, and its length.
    pub(super) fn next(&mut self) -> Result<Option<(Line, usize)>, Problem> {
        while let Some(text) = self.next_text()? {
            // Files that were joined have a mark at the start of each.
            let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
            if !text.is_empty() {
                let line = line::read(text).map_err(|why| self.fault(Code::ImportBadLine, why))?;
                return Ok(Some((line, text.len())));
            }
        }
        Ok(None)
    }

    /// A problem with the line that was read last.
    pub(super) fn fault(&self, code: Code, why: impl std::fmt::Display) -> Problem {
        Problem::new(code).with("file", &self.name).with("line", self.number).because(why)
    }

    fn next_text(&mut self) -> Result<Option<String>, Problem> {
        let mut line = String::new();
        self.number += 1;
        loop {
            if self.at < self.text.len() && std::mem::take(&mut self.ended_with_return) {
                self.at += usize::from(self.text[self.at..].starts_with('\n'));
            }
            let waiting = &self.text[self.at..];
            if let Some(end) = memchr::memchr2(b'\n', b'\r', waiting.as_bytes()) {
                line.push_str(&waiting[..end]);
                self.ended_with_return = waiting.as_bytes()[end] == b'\r';
                self.at += end + 1;
                return Ok(Some(line));
            }
            line.push_str(waiting);
            self.at = self.text.len();
            if line.len() > MAX_LINE_BYTES {
                let why = format!("a line has at most {} MB", MAX_LINE_BYTES >> 20);
                return Err(self.fault(Code::ImportLimit, why));
            }
            match self.rest {
                Rest::More => self.decode()?,
                Rest::Nothing => return Ok((!line.is_empty()).then_some(line)),
                Rest::Malformed => {
                    let why = format!("it isn't {} text", self.decoder.encoding().name());
                    return Err(self.fault(Code::ImportBadLine, why));
                }
            }
        }
    }

    fn decode(&mut self) -> Result<(), Problem> {
        let bytes =
            self.file.fill_buf().map_err(|error| Problem::import_unreadable(&self.name, &error))?;
        self.text.clear();
        self.at = 0;
        // No byte grows to more than three, and a few may be left from the last call.
        self.text.reserve(3 * bytes.len() + 16);
        let is_last = bytes.is_empty();
        let (result, count) =
            self.decoder.decode_to_string_without_replacement(bytes, &mut self.text, is_last);
        self.rest = match result {
            DecoderResult::Malformed(..) => Rest::Malformed,
            _ if is_last => Rest::Nothing,
            _ => Rest::More,
        };
        self.file.consume(count);
        self.read += count as u64;
        Ok(())
    }
}
