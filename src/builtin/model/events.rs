//! Splits the body of an answer into chunks.
//!
//! It goes by content and not by the declared type, and is laxer than a parser of server-sent events: servers
//! leave out the empty lines or the `data:`, and answer a request for a stream with one JSON document.

use std::collections::VecDeque;

use serde_json::{Value, json};

use super::{Failure, Piece};
use crate::api::{Code, Problem};
use crate::json::parse;

const MAX_EVENT_BYTES: usize = 32 << 20;

#[derive(Default)]
pub(super) struct Events {
    line: Vec<u8>,
    after_return: bool,
    /// The data of the current event, while it is not yet whole JSON.
    data: String,
    is_error: bool,
    /// The lines that are no part of an event.
    document: String,
    is_stream: bool,
    ready: VecDeque<Result<Piece, Failure>>,
}

impl Events {
    pub(super) fn feed(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            match byte {
                b'\n' if self.after_return => {}
                b'\n' | b'\r' => self.end_line(),
                _ => self.line.push(byte),
            }
            self.after_return = byte == b'\r';
        }
        if self.line.len() + self.data.len() + self.document.len() > MAX_EVENT_BYTES {
            let cause = format!("one piece of the answer passed {} MB", MAX_EVENT_BYTES >> 20);
            self.ready.push_back(Err(Problem::new(Code::ProviderNotApi).because(cause).into()));
        }
    }

    /// The body has ended. Data that is still not whole was cut off, which the missing end of the answer shows.
    pub(super) fn end(&mut self) {
        if !self.line.is_empty() {
            self.end_line();
        }
        if self.is_error {
            self.end_event();
        }
        if self.is_stream || self.document.trim().is_empty() {
            return;
        }
        match parse(&self.document) {
            Ok(Value::Array(chunks)) => {
                self.ready.extend(chunks.into_iter().map(|it| Ok(Piece::Chunk(it))))
            }
            Ok(whole) if is_answer(&whole) => self.ready.push_back(Ok(Piece::Chunk(whole))),
            Err(error) if error.is_eof() => {}
            _ => self.ready.push_back(Err(Failure::not_an_api(self.document.as_bytes()))),
        }
    }

    pub(super) fn pop(&mut self) -> Option<Result<Piece, Failure>> {
        self.ready.pop_front()
    }

    fn end_line(&mut self) {
        let bytes = std::mem::take(&mut self.line);
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_start_matches('\u{feff}');
        match line.split_once(':').map(|(field, value)| (field, value.trim())) {
            _ if line.trim().is_empty() => self.end_event(),
            Some(("data", data)) => self.on_data(data),
            Some(("error", data)) => {
                self.is_error = true;
                self.on_data(data);
            }
            Some(("event", name)) => self.is_error = name == "error",
            Some(("" | "id" | "retry", _)) => {}
            _ => match parse(line) {
                Ok(chunk) if is_answer(&chunk) && (self.document.is_empty() || self.is_stream) => {
                    self.emit(chunk)
                }
                _ if self.is_stream => {}
                _ => self.document.extend([line, "\n"]),
            },
        }
    }

    fn on_data(&mut self, data: &str) {
        self.is_stream = true;
        if data == "[DONE]" {
            self.end_event();
            return self.ready.push_back(Ok(Piece::Done));
        }
        self.data.extend([data, "\n"]);
        match parse(&self.data) {
            Ok(chunk) => {
                self.data.clear();
                self.emit(chunk);
            }
            Err(error) if error.is_eof() => {}
            Err(_) => self.end_event(),
        }
    }

    fn end_event(&mut self) {
        let data = std::mem::take(&mut self.data);
        if self.is_error && !data.trim().is_empty() {
            self.emit(data.trim().into());
        } else if data.contains("\"tool_calls\"") {
            // Without this piece, the call could be valid and yet be another.
            self.ready.push_back(Err(Failure::cut_off("a piece of a tool call is not valid JSON")));
        } else if data.starts_with('{') {
            self.ready.push_back(Ok(Piece::Notice(Code::ProviderGarbled.into())));
        }
        self.is_error = false;
    }

    fn emit(&mut self, chunk: Value) {
        self.is_stream = true;
        let is_bare_error = std::mem::take(&mut self.is_error) && chunk.get("error").is_none();
        self.ready.push_back(Ok(Piece::Chunk(if is_bare_error {
            json!({"error": chunk})
        } else {
            chunk
        })));
    }
}

fn is_answer(json: &Value) -> bool {
    json.get("choices").or(json.get("error")).is_some() || json["object"] == "error"
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each piece as text, with the body fed one byte at a time.
    fn pieces(body: &str) -> Vec<String> {
        pieces_by(body, 1)
    }

    fn pieces_by(body: &str, bytes: usize) -> Vec<String> {
        let mut events = Events::default();
        body.as_bytes().chunks(bytes).for_each(|chunk| events.feed(chunk));
        events.end();
        let text = |piece| match piece {
            Ok(Piece::Chunk(chunk)) => Value::to_string(&chunk),
            Ok(Piece::Done) => "done".into(),
            Ok(Piece::Progress(step)) => step.to_string(),
            Ok(Piece::Notice(problem)) | Err(Failure { problem, .. }) => {
                format!("{:?}", problem.code)
            }
        };
        std::iter::from_fn(|| events.pop()).map(text).collect()
    }

    #[test]
    fn every_framing_gives_the_same_chunks() {
        for body in [
            "data: {\"choices\":\"é\"}\n\ndata: {\"error\":2}\n\n",
            "\u{feff}data:{\"choices\":\"é\"}\r\n\r\n: ping\r\n\r\nid: 4\r\nevent: message\r\ndata:{\"error\":2}",
            "data: {\"choices\":\"é\"}\rdata: {\"error\":2}\r",
            "data: {\"choices\":\r\ndata: \"é\"}\r\n\r\ndata: keep-alive\n\ndata:\n\ndata: {\"error\":2}\n\n",
            "{\"choices\":\"é\"}\n{\"error\":2}\n",
            "\n\n[\n{\"choices\":\"é\"},\n{\"error\":2}\n]",
        ] {
            assert_eq!(pieces(body), [r#"{"choices":"é"}"#, r#"{"error":2}"#], "{body:?}");
        }
        assert_eq!(pieces("{\n  \"choices\": 1\n}\n"), [r#"{"choices":1}"#]);
    }

    #[test]
    fn errors_and_damage_are_not_lost() {
        assert_eq!(pieces("event: error\ndata: Overloaded\n\n"), [r#"{"error":"Overloaded"}"#]);
        assert_eq!(pieces("error: {\"code\":500}\n\n"), [r#"{"error":{"code":500}}"#]);
        assert_eq!(pieces("data: {\"a\n\ndata: [DONE]\n\n"), ["ProviderGarbled", "done"]);
        assert_eq!(pieces("data: {\"tool_calls\":[\n\n"), ["ProviderCutOff"]);
        assert_eq!(pieces("{\"status\": \"ok\"}"), ["ProviderNotApi"]);
        assert_eq!(pieces("<html>\nSign in\n</html>"), ["ProviderNotApi"]);
    }

    #[test]
    fn any_body_reads_the_same_however_it_is_cut() {
        let signs = [
            "data: ",
            "data:",
            "event: error",
            "error: ",
            "{\"choices\":\"é😀\"}",
            "{\"choices\":",
            "1}",
            "[DONE]",
            "\n",
            "\n",
            "\r\n",
            "\r",
            ": ping",
            "\u{feff}",
            "[",
            "\"\\ud83d\"",
            "\"tool_calls\"",
        ];
        for seed in 0..1000 {
            let mut chance = fastrand::Rng::with_seed(seed);
            let body: String =
                (0..chance.usize(1..30)).map(|_| chance.choice(signs).unwrap()).collect();
            assert_eq!(
                pieces_by(&body, chance.usize(1..9)),
                pieces_by(&body, body.len()),
                "{body:?}"
            );
        }
    }

    #[test]
    fn an_endless_piece_fails_the_answer() {
        let mut events = Events { line: vec![b'x'; 32 << 20], ..Events::default() };
        events.feed(b"");
        assert!(events.pop().is_none());
        events.feed(b"x");
        assert!(matches!(events.pop(), Some(Err(it)) if it.problem.code == Code::ProviderNotApi));
    }
}
