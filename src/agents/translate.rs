//! From ACP's updates and errors to ours.

use std::path::Path;

use agent_client_protocol_schema::v1 as acp;
use serde_json::Value;

use super::request::{Request, RequestId};
use super::tool_change::ToolChange;
use crate::api::{Code, Cost, Image, PlanStep, Problem, StepStatus, StopReason, Terminal, Usage};

/// Base64 for about 6 MB.
const MAX_IMAGE_BYTES: usize = 8 << 20;
const IMAGE_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

/// How providers word it when the money or the allowance has run out.
const QUOTA_SIGNS: [&str; 10] = [
    "quota",
    "rate limit",
    "rate_limit",
    "usage limit",
    "usagelimit",
    "credit",
    "billing",
    "insufficient balance",
    "payment required",
    "too many requests",
];

/// Something that an agent did during a prompt.
pub enum Update {
    /// More of the reply's words, and the agent's id for the message that they belong to.
    Text(String, Option<String>),
    /// More reasoning.
    Thought(String),
    /// A picture.
    Image(Image),
    /// The whole plan, as it now is.
    Plan(Vec<PlanStep>),
    /// A tool call began or moved on.
    Tool(ToolChange),
    /// The terminal with this id began or moved on.
    Terminal(String, Terminal),
    /// The context, and the session's cost so far.
    Usage(Usage),
    /// Something that the person should know about this point of the reply.
    Note(Problem),
    /// The agent waits for a decision.
    Request(Request),
    /// The agent no longer needs that decision.
    Withdrawn(RequestId),
    /// Nothing to show, but the agent is alive.
    Activity,
    /// The prompt is over, for the reason given if we know it. Always the last update.
    Ended(Result<Option<StopReason>, Problem>),
}

/// A piece of content in the forms that we can show.
pub(super) enum Content {
    Text(String),
    Image(Image),
    Unsupported(String),
}

pub(super) fn update(agent: &str, folder: &Path, update: acp::SessionUpdate) -> Update {
    let about_agent = |code| Problem::new(code).with("agent", agent);
    let chunk =
        |chunk: acp::ContentChunk, as_words: fn(String, Option<String>) -> Update| match content(
            chunk.content,
        ) {
            Content::Text(text) => as_words(text, chunk.message_id.map(|id| id.to_string())),
            Content::Image(image) => Update::Image(image),
            Content::Unsupported(kind) => {
                Update::Note(about_agent(Code::UnsupportedContent).with("kind", kind))
            }
        };
    match update {
        acp::SessionUpdate::AgentMessageChunk(words) => chunk(words, Update::Text),
        acp::SessionUpdate::AgentThoughtChunk(thought) => {
            chunk(thought, |text, _| Update::Thought(text))
        }
        acp::SessionUpdate::ToolCall(call) => Update::Tool(ToolChange::new(call.into(), folder)),
        acp::SessionUpdate::ToolCallUpdate(change) => Update::Tool(ToolChange::new(change, folder)),
        acp::SessionUpdate::Plan(plan) => {
            Update::Plan(plan.entries.into_iter().map(step).collect())
        }
        acp::SessionUpdate::UsageUpdate(report) => Update::Usage(usage(&report)),
        acp::SessionUpdate::Notice(notice) => {
            let whole = notice.meta.and_then(|meta| whole_problem(&meta.into()));
            let note = about_agent(Code::AgentNotice).with("title", notice.title);
            Update::Note(
                whole.unwrap_or_else(|| note.because(notice.description.unwrap_or_default())),
            )
        }
        _ => Update::Activity,
    }
}

pub(super) fn content(block: acp::ContentBlock) -> Content {
    match block {
        acp::ContentBlock::Text(content) => Content::Text(content.text),
        acp::ContentBlock::ResourceLink(link) => Content::Text(link.uri),
        acp::ContentBlock::Image(it) => image(it.mime_type, it.data),
        acp::ContentBlock::Audio(audio) => Content::Unsupported(audio.mime_type),
        acp::ContentBlock::Resource(embedded) => match embedded.resource {
            acp::EmbeddedResourceResource::TextResourceContents(it) => Content::Text(it.text),
            acp::EmbeddedResourceResource::BlobResourceContents(it) => {
                image(it.mime_type.unwrap_or(it.uri), it.blob)
            }
            _ => Content::Unsupported("resource".into()),
        },
        _ => Content::Unsupported("unknown".into()),
    }
}

/// Only plain pictures, since an SVG is a document. The page puts both fields into a `data:` address.
fn image(mime: String, mut data: String) -> Content {
    data.retain(|c| !c.is_ascii_whitespace());
    let is_base64 = !data.is_empty()
        && data.bytes().all(|it| it.is_ascii_alphanumeric() || b"+/=".contains(&it));
    if IMAGE_TYPES.contains(&mime.as_str()) && is_base64 && data.len() <= MAX_IMAGE_BYTES {
        return Content::Image(Image { mime, data });
    }
    Content::Unsupported(format!("{mime}, {} kB", data.len() * 3 / 4000))
}

fn step(entry: acp::PlanEntry) -> PlanStep {
    let status = match entry.status {
        acp::PlanEntryStatus::Completed => StepStatus::Done,
        acp::PlanEntryStatus::InProgress => StepStatus::InProgress,
        _ => StepStatus::Pending,
    };
    PlanStep { text: entry.content, status }
}

pub(super) fn usage(report: &acp::UsageUpdate) -> Usage {
    let cost = report
        .cost
        .as_ref()
        .map(|it| Cost { amount: it.amount.max(0.0), currency: it.currency.clone() });
    Usage { used: report.used, size: report.size, cost }
}

pub(super) fn stop_reason(response: &acp::PromptResponse) -> Option<StopReason> {
    match response.stop_reason {
        acp::StopReason::EndTurn => Some(StopReason::EndTurn),
        acp::StopReason::MaxTokens => Some(StopReason::MaxTokens),
        acp::StopReason::MaxTurnRequests => Some(StopReason::MaxSteps),
        acp::StopReason::Refusal => Some(StopReason::Refusal),
        acp::StopReason::Cancelled => Some(StopReason::Cancelled),
        _ => None,
    }
}

/// The problem that the built-in agent puts beside its English words.
pub(super) fn whole_problem(holder: &Value) -> Option<Problem> {
    serde_json::from_value(holder.get(Problem::ACP_KEY)?.clone())
        .ok()
        .filter(|it: &Problem| it.code != Code::Other)
}

/// The protocol has no code for a quota, and some agents pass their provider's HTTP status on as the code.
pub(super) fn error_code(error: &Value) -> Code {
    let text = error_text(error).to_lowercase();
    let words: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let is_status = |pair: &[&str]| {
        matches!(pair, ["status" | "statuscode" | "http" | "error" | "code", "402" | "429"])
    };
    let is_quota =
        QUOTA_SIGNS.iter().any(|sign| text.contains(sign)) || words.windows(2).any(is_status);
    match error["code"].as_i64() {
        Some(402 | 429) => Code::AgentQuota,
        Some(-32000) if text.contains("authenticat") => Code::AgentNeedsLogin,
        // Before the login's code, which is also JSON-RPC's "server error" and gets used for anything.
        _ if is_quota => Code::AgentQuota,
        Some(-32000 | 401) => Code::AgentNeedsLogin,
        _ => Code::AgentError,
    }
}

/// Agents often put the useful part in `data`, under a message as bland as "Internal error".
pub(super) fn error_text(error: &Value) -> String {
    let Some(message) = error["message"].as_str() else { return error.to_string() };
    match &error["data"] {
        Value::Null => message.into(),
        Value::String(data) => format!("{message}: {data}"),
        data => format!("{message}: {data}"),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn errors_are_told_apart_as_real_agents_word_them() {
        let cases = [
            (json!({"code": -32000, "message": "Authentication required"}), Code::AgentNeedsLogin),
            (
                json!({"code": -32000, "message": "Authentication required for billing"}),
                Code::AgentNeedsLogin,
            ),
            (json!({"code": -32603, "message": "at agent.js:429:17"}), Code::AgentError),
            (json!({"code": 401, "message": "{}"}), Code::AgentNeedsLogin),
            (json!({"code": 402, "message": "{}"}), Code::AgentQuota),
            (
                json!({"code": -32603, "message": "Internal error: API Error: 402 no"}),
                Code::AgentQuota,
            ),
            (
                json!({"code": -32603, "message": "Internal error", "data": {"info": "usageLimitExceeded"}}),
                Code::AgentQuota,
            ),
            (json!({"code": -32603, "message": "Request 14029 failed"}), Code::AgentError),
        ];
        for (error, code) in cases {
            assert_eq!(error_code(&error), code, "{error}");
        }
    }

    #[test]
    fn only_plain_pictures_become_images() {
        let is_image =
            |mime: &str, data: &str| matches!(image(mime.into(), data.into()), Content::Image(_));
        assert!(is_image("image/png", "iVBO\nRw=="));
        assert!(!is_image("image/svg+xml", "PHN2Zz4=") && !is_image("image/png", "\" onload=\""));
    }

    #[test]
    fn a_picture_past_the_limit_leaves_a_note() {
        let is_shown =
            |bytes| matches!(image("image/png".into(), "A".repeat(bytes)), Content::Image(_));
        assert_eq!([is_shown(8 << 20), is_shown((8 << 20) + 4)], [true, false]);
    }
}
