//! Words a session as the body of an OpenAI chat completion.

use serde_json::{Map, Value, json};

use super::content::{Content, Image, shorten, text_block};
use super::context::STUB_BYTES;
use super::dialect;
use super::history::{Call, Reply, Step, Turn};
use super::session::Session;
use crate::config::{Thinking, ThinkingStyle, ToolCalls};

const AGENT: &str = include_str!("../../resources/prompts/agent.md");
const TOOLS: &str = include_str!("../../resources/prompts/tools.md");
const DESCRIBED_TOOLS: &str = include_str!("../../resources/prompts/described-tools.md");

const NO_RESULT: &str = "The turn was stopped before this call had a result. It may not have run.";
/// Many chat templates refuse two messages in a row from the person.
const NO_REPLY: &str = "(No reply was given.)";
const NO_IMAGE: &str = "[An image was left out.]";
/// Anthropic wants room for the answer beyond the thinking.
const ANSWER_TOKENS: u32 = 16_000;

/// What one request may use.
pub(super) struct Form {
    /// As in [`Reply::model`].
    pub model: String,
    /// `Auto` is native here.
    pub tool_calls: ToolCalls,
    pub images: bool,
    pub reasoning_back: bool,
    pub style: ThinkingStyle,
}

impl Form {
    /// The system message. It has no time of day, which would spoil the server's cache.
    pub(super) fn system(&self, agent: &str, session: &Session, tools: &[Value]) -> Value {
        let mut parts = Vec::new();
        if !session.instructions.replace {
            parts.push(
                AGENT
                    .replace("{date}", &jiff::ZonedDateTime::now().date().to_string())
                    .replace("{name}", agent),
            );
            if self.tool_calls != ToolCalls::Off {
                parts.push(TOOLS.replace("{folder}", &session.folder.to_string_lossy()));
            }
        }
        if self.tool_calls == ToolCalls::Prompt {
            let lines: Vec<_> = tools.iter().map(Value::to_string).collect();
            parts.push(DESCRIBED_TOOLS.replace("{tools}", &lines.join("\n")));
        }
        parts.push(session.instructions.text.clone());
        let parts: Vec<_> =
            parts.iter().map(|part| part.trim()).filter(|part| !part.is_empty()).collect();
        json!({"role": "system", "content": parts.join("\n\n")})
    }

    pub(super) fn earlier_turn(&self, turn: &Turn) -> Vec<Value> {
        let mut messages = self.turn(turn, &[]);
        if messages.last().is_some_and(|last| last["role"] != "assistant") {
            messages.push(self.assistant(&Reply::default()));
        }
        messages
    }

    /// `limits` has the most bytes for each result of each step.
    pub(super) fn turn(&self, turn: &Turn, limits: &[usize]) -> Vec<Value> {
        let mut messages = vec![self.user(&turn.prompt.text, &turn.prompt.images)];
        for (at, step) in turn.steps.iter().enumerate() {
            messages.push(self.assistant(&step.reply));
            messages.extend(self.results(step, limits.get(at).copied().unwrap_or(usize::MAX)));
        }
        if self.style == ThinkingStyle::Mistral {
            dialect::fit_for_mistral(&mut messages);
        }
        messages
    }

    fn user(&self, text: &str, images: &[Image]) -> Value {
        let content: Value = match images {
            [] => text.into(),
            _ if !self.images => format!("{text}\n\n{NO_IMAGE}").trim_start().into(),
            _ => {
                let images = images
                    .iter()
                    .map(|image| json!({"type": "image_url", "image_url": {"url": image.url()}}));
                (!text.is_empty()).then(|| text_block(text)).into_iter().chain(images).collect()
            }
        };
        json!({"role": "user", "content": content})
    }

    fn assistant(&self, reply: &Reply) -> Value {
        let is_own = reply.model == self.model;
        let mut message = json!({"role": "assistant", "content": reply.text});
        if reply.calls.is_empty() && reply.text.trim().is_empty() {
            message["content"] = NO_REPLY.into();
        } else if self.tool_calls != ToolCalls::Auto {
            let calls = reply.calls.iter().map(|it| json!({"tool": it.name, "arguments": it.parsed_arguments().unwrap_or_default()}));
            message["content"] = calls
                .fold(reply.text.clone(), |text, call| format!("{text}\n{call}"))
                .trim()
                .into();
        } else if !reply.calls.is_empty() {
            message["content"] =
                Some(reply.text.as_str()).filter(|text| !text.trim().is_empty()).into();
            message["tool_calls"] = reply.calls.iter().map(|call| native(call, is_own)).collect();
        }
        let wanted =
            |field: &str| is_own && (self.reasoning_back || !field.starts_with("reasoning"));
        extend(&mut message, &reply.opaque, wanted);
        if self.reasoning_back {
            dialect::add_thought(
                &mut message,
                if is_own { &reply.thought } else { "" },
                self.style,
            );
        }
        message
    }

    /// One for every call. Pictures follow in the person's name, since a tool's message takes none.
    fn results(&self, step: &Step, limit: usize) -> Vec<Value> {
        let (mut messages, mut texts, mut images) = (Vec::new(), Vec::new(), Vec::new());
        for call in &step.reply.calls {
            let outcome = step.outcomes.iter().find(|outcome| outcome.call == call.id);
            let Content { text, images: own } =
                outcome.map_or_else(|| NO_RESULT.to_owned().into(), |it| it.content.clone());
            let mut text = shorten(&text, limit);
            if outcome.is_some_and(|outcome| outcome.failed) {
                text.insert_str(0, "Error: ");
            }
            if self.images && limit > STUB_BYTES {
                images.extend(own);
            } else if !own.is_empty() {
                text.extend(["\n", NO_IMAGE]);
            }
            match self.tool_calls {
                ToolCalls::Auto => {
                    messages.push(json!({"role": "tool", "tool_call_id": call.id, "content": text}))
                }
                _ => texts.push(format!("The result of {}:\n{text}", call.name)),
            }
        }
        if texts.is_empty() && !images.is_empty() {
            texts.push("The images that the tools returned:".into());
        }
        messages.extend((!texts.is_empty()).then(|| self.user(&texts.join("\n\n"), &images)));
        messages
    }
}

/// Servers refuse a history with a nameless call or with arguments that are no object, even their own.
fn native(call: &Call, with_opaque: bool) -> Value {
    let arguments = match serde_json::from_str::<Map<String, Value>>(&call.arguments) {
        Ok(_) => call.arguments.clone(),
        Err(_) => Value::from(call.parsed_arguments().unwrap_or_default()).to_string(),
    };
    let name = if call.name.is_empty() { "unnamed" } else { &call.name };
    let mut native = json!({"id": call.id, "type": "function", "function": {"name": name, "arguments": arguments}});
    extend(&mut native["function"], &call.opaque_in_function, |_| with_opaque);
    extend(&mut native, &call.opaque, |_| with_opaque);
    native
}

fn extend(object: &mut Value, fields: &Map<String, Value>, wanted: impl Fn(&str) -> bool) {
    for (key, value) in fields.iter().filter(|(key, _)| wanted(key)) {
        object[key] = value.clone();
    }
}

/// Adds the fields that carry `thinking`. A level and a budget stand in for each other where only one is known.
pub(super) fn set_thinking(request: &mut Value, thinking: Thinking, style: ThinkingStyle) {
    let (effort, tokens) = match thinking {
        Thinking::Default => return,
        Thinking::Off => ("none", 0),
        Thinking::Low => ("low", 2048),
        Thinking::Medium => ("medium", 8192),
        Thinking::High => ("high", 24_576),
        Thinking::Tokens(tokens @ ..=4096) => ("low", tokens),
        Thinking::Tokens(tokens @ ..=16_384) => ("medium", tokens),
        Thinking::Tokens(tokens) => ("high", tokens),
    };
    match (style, thinking) {
        (ThinkingStyle::OpenRouter, Thinking::Tokens(_)) => {
            request["reasoning"] = json!({"max_tokens": tokens})
        }
        (ThinkingStyle::OpenRouter, _) => request["reasoning"] = json!({"effort": effort}),
        (ThinkingStyle::Anthropic | ThinkingStyle::DeepSeek, Thinking::Off) => {
            request["thinking"] = json!({"type": "disabled"})
        }
        (ThinkingStyle::Anthropic, _) => {
            let tokens = tokens.max(1024);
            request["thinking"] = json!({"type": "enabled", "budget_tokens": tokens});
            request["max_tokens"] = tokens.saturating_add(ANSWER_TOKENS).into();
        }
        (ThinkingStyle::Gemini, Thinking::Tokens(_)) => {
            request["extra_body"] = json!({"google": {"thinking_config": {"thinking_budget": tokens, "include_thoughts": true}}});
        }
        (ThinkingStyle::Mistral, _) if thinking != Thinking::Off => {
            request["reasoning_effort"] = "high".into()
        }
        _ => request["reasoning_effort"] = effort.into(),
    }
}
