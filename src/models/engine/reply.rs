//! Sorts what a model writes, as it streams, into thoughts, words and tool calls.

use serde_json::Value;

const THOUGHT: (&str, &str) = ("<think>", "</think>");
const TAGGED: (&str, &str) = ("<tool_call>", "</tool_call>");
const LISTED: &str = "[TOOL_CALLS]";
/// Llama 3 may put this before a call.
const BARE_PREFIX: &str = "<|python_tag|>";

/// How a model writes a tool call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CallFormat {
    /// Qwen and Hermes: JSON between `<tool_call>` tags.
    Tagged,
    /// Mistral: `[TOOL_CALLS]` and a JSON list.
    Listed,
    /// Llama 3: the whole reply is a JSON object.
    Bare,
}

#[derive(Debug, PartialEq)]
pub(super) enum Item {
    Thought(String),
    Words(String),
    Call { name: String, arguments: String },
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// Nothing but space has come since the start, or since the thought.
    Opening,
    Thinking,
    Speaking,
    Calling,
}

pub(super) struct Reply {
    format: Option<CallFormat>,
    state: State,
    /// Not yet sorted, because it may be the start of a marker or part of a call.
    held: String,
}

impl CallFormat {
    /// The format in which `written` holds a call of `tool` with arguments.
    pub fn of(written: &str, tool: &str) -> Option<Self> {
        let call = written.rfind(&format!(r#"{{"name": "{tool}""#))?;
        let before = written[..call].trim_end_matches(|c: char| c.is_whitespace() || c == '[');
        if before.ends_with(TAGGED.0) {
            Some(Self::Tagged)
        } else if before.ends_with(LISTED) {
            Some(Self::Listed)
        } else {
            written[call..]
                .starts_with(&format!(r#"{{"name": "{tool}", "parameters""#))
                .then_some(Self::Bare)
        }
    }

    fn opening(self) -> Option<&'static str> {
        match self {
            Self::Tagged => Some(TAGGED.0),
            Self::Listed => Some(LISTED),
            Self::Bare => None,
        }
    }
}

impl Reply {
    /// The reply to `prompt`, whose end may already have opened a thought. With no `format`, nothing is a call.
    pub fn new(prompt: &str, format: Option<CallFormat>) -> Self {
        let state =
            if prompt.trim_end().ends_with(THOUGHT.0) { State::Thinking } else { State::Opening };
        Self { format, state, held: String::new() }
    }

    pub fn push(&mut self, text: &str) -> Vec<Item> {
        self.held.push_str(text);
        let mut items = Vec::new();
        while let Some(next) = self.step(&mut items) {
            self.state = next;
        }
        items
    }

    /// Whether what it holds back is a tool call.
    pub fn is_calling(&self) -> bool {
        self.state == State::Calling
    }

    /// What is left at the end. A call that was `cut` short is never one.
    pub fn finish(mut self, cut: bool) -> Vec<Item> {
        let rest = std::mem::take(&mut self.held);
        match self.state {
            State::Calling if cut => vec![self.as_words(&rest)],
            State::Calling => calls(&rest).unwrap_or_else(|| vec![self.as_words(&rest)]),
            _ if rest.trim().is_empty() => Vec::new(),
            State::Thinking => vec![Item::Thought(rest)],
            State::Opening | State::Speaking => vec![Item::Words(rest)],
        }
    }

    /// Sorts what it can, and returns the next state if there is more to do.
    fn step(&mut self, items: &mut Vec<Item>) -> Option<State> {
        match self.state {
            State::Opening => self.open(),
            State::Thinking => {
                self.release(Some(THOUGHT.1), Item::Thought, items).then_some(State::Opening)
            }
            State::Speaking => {
                let marker = self.format.and_then(CallFormat::opening);
                self.release(marker, Item::Words, items).then_some(State::Calling)
            }
            State::Calling if self.format == Some(CallFormat::Tagged) => self.close_call(items),
            State::Calling => None,
        }
    }

    fn open(&mut self) -> Option<State> {
        let text = self.held.trim_start();
        let is_bare = self.format == Some(CallFormat::Bare);
        let (state, rest) = if let Some(rest) = text.strip_prefix(THOUGHT.0) {
            (State::Thinking, rest)
        } else if let Some(rest) = text.strip_prefix(BARE_PREFIX).filter(|_| is_bare) {
            (State::Calling, rest)
        } else if is_bare && text.starts_with('{') {
            (State::Calling, text)
        } else if THOUGHT.0.starts_with(text) || (is_bare && BARE_PREFIX.starts_with(text)) {
            return None;
        } else {
            (State::Speaking, text)
        };
        self.held = rest.into();
        Some(state)
    }

    /// Passes on the text before `marker`, and says whether the marker came. Space before it is dropped.
    fn release(
        &mut self,
        marker: Option<&str>,
        item: fn(String) -> Item,
        items: &mut Vec<Item>,
    ) -> bool {
        let found = marker.and_then(|marker| Some((self.held.find(marker)?, marker.len())));
        let unsure =
            marker.and_then(|it| (1..it.len()).rev().find(|&end| self.held.ends_with(&it[..end])));
        let end = found.map_or(self.held.len() - unsure.unwrap_or(0), |(start, _)| start);
        let sure = self.held[..end].trim_end().to_owned();
        self.held.drain(..found.map_or(sure.len(), |(start, length)| start + length));
        items.extend((!sure.is_empty()).then(|| item(sure)));
        found.is_some()
    }

    /// A closing tag inside one of the call's strings does not close it.
    fn close_call(&mut self, items: &mut Vec<Item>) -> Option<State> {
        let is_open = |body| serde_json::from_str::<Value>(body).is_err_and(|it| it.is_eof());
        let mut ends = self.held.match_indices(TAGGED.1).map(|(end, _)| end);
        let end = ends.find(|&end| !is_open(&self.held[..end]))?;
        let whole: String = self.held.drain(..end + TAGGED.1.len()).collect();
        items.extend(calls(&whole[..end]).unwrap_or_else(|| vec![self.as_words(&whole)]));
        Some(State::Speaking)
    }

    /// What only looked like a call is shown as it was written.
    fn as_words(&self, body: &str) -> Item {
        Item::Words(format!(
            "{}{body}",
            self.format.and_then(CallFormat::opening).unwrap_or_default()
        ))
    }
}

/// One call or a list of them, if that is all that `json` is.
fn calls(json: &str) -> Option<Vec<Item>> {
    let call = |call: &Value| {
        let arguments = match call.get("arguments").or(call.get("parameters"))? {
            Value::String(arguments) => arguments.clone(),
            arguments => arguments.to_string(),
        };
        Some(Item::Call { name: call["name"].as_str()?.into(), arguments })
    };
    match serde_json::from_str(json).ok()? {
        Value::Array(list) => list.iter().map(call).collect(),
        one => Some(vec![call(&one)?]),
    }
}

#[cfg(test)]
mod tests {
    use super::CallFormat::{Bare, Listed, Tagged};
    use super::*;

    /// The same whether the text comes whole or a character at a time.
    fn sorted(format: Option<CallFormat>, text: &str, cut: bool) -> String {
        let [whole, streamed] =
            [vec![text], text.split_inclusive(|_| true).collect()].map(|pieces| {
                let mut reply = Reply::new("", format);
                let mut items: Vec<_> = pieces.iter().flat_map(|piece| reply.push(piece)).collect();
                items.extend(reply.finish(cut));
                let shown = items.into_iter().map(|item| match item {
                    Item::Thought(text) => text.to_uppercase(),
                    Item::Words(text) => text,
                    Item::Call { name, arguments } => format!("«{name} {arguments}»"),
                });
                shown.collect::<String>()
            });
        assert_eq!(whole, streamed);
        whole
    }

    #[test]
    fn each_format_gives_its_calls() {
        let call = r#"{"name": "f", "arguments": {"a": 1}}"#;
        let tagged = format!("<tool_call>\n{call}\n</tool_call>");
        for (format, text, expected) in [
            (
                Tagged,
                format!("<think>hm\n</think>\n\nÇa va.\n{tagged}\n{tagged}"),
                r#"HMÇa va.«f {"a":1}»«f {"a":1}»"#,
            ),
            (Tagged, format!("<tool_call>{call}"), r#"«f {"a":1}»"#),
            (Tagged, tagged.replace('1', r#""</tool_call>""#), r#"«f {"a":"</tool_call>"}»"#),
            (
                Listed,
                format!("So [1]. [TOOL_CALLS] [{call}, {call}]"),
                r#"So [1].«f {"a":1}»«f {"a":1}»"#,
            ),
            (Bare, r#"<|python_tag|>{"name": "f", "parameters": {}}"#.into(), "«f {}»"),
            (Bare, format!(" {call}"), r#"«f {"a":1}»"#),
        ] {
            assert_eq!(sorted(Some(format), &text, false), expected);
        }
    }

    #[test]
    fn what_is_no_call_stays_text() {
        let call = r#"<tool_call>{"name": "f", "arguments": {}}"#;
        for (format, text, cut) in [
            (Some(Tagged), "a < b <tool", false),
            (Some(Tagged), "<tool_call>oops</tool_call> then", false),
            (Some(Tagged), call, true),
            (None, call, false),
            (None, "<thin", false),
            (None, "Write <think> so.", false),
            (Some(Bare), r#"{"name": "Ada", "age": 36}"#, false),
        ] {
            assert_eq!(sorted(format, text, cut), text);
        }
    }

    #[test]
    fn a_thought_that_the_prompt_opened_is_one() {
        let items = Reply::new("assistant\n<think>\n", None).push("hm</think>Yes");
        assert_eq!(items, [Item::Thought("hm".into()), Item::Words("Yes".into())]);
    }
}
