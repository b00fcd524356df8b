//! What DeepSeek and Mistral demand of a conversation, beyond OpenAI's format.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::content::text_block;
use crate::config::ThinkingStyle;

/// Mistral takes only this many letters and digits as the id of a call.
const MISTRAL_ID_LENGTH: usize = 9;
const BRIDGE: &str = "(The results have arrived.)";

/// Puts the model's own `thought`, which may be empty, into its `message` where the server wants it back.
pub(super) fn add_thought(message: &mut Value, thought: &str, style: ThinkingStyle) {
    match style {
        // It refuses a reply without the field, even one that another model wrote or that was cut off.
        ThinkingStyle::DeepSeek if message["reasoning_content"].is_null() => {
            message["reasoning_content"] = thought.into();
        }
        ThinkingStyle::Mistral if !thought.is_empty() => {
            let thinking = json!({"type": "thinking", "thinking": [text_block(thought)]});
            let words = message["content"].as_str().map(text_block);
            message["content"] = std::iter::once(thinking).chain(words).collect();
        }
        _ => {}
    }
}

/// Mistral refuses the ids that other providers gave their calls, and the person's turn right after a tool's.
pub(super) fn fit_for_mistral(messages: &mut Vec<Value>) {
    for message in messages.iter_mut() {
        let calls = message.get_mut("tool_calls").and_then(Value::as_array_mut);
        calls.into_iter().flatten().for_each(|call| fit_id(&mut call["id"]));
        message.get_mut("tool_call_id").into_iter().for_each(fit_id);
    }
    for at in (1..messages.len()).rev() {
        if messages[at]["role"] == "user" && messages[at - 1]["role"] == "tool" {
            messages.insert(at, json!({"role": "assistant", "content": BRIDGE}));
        }
    }
}

fn fit_id(id: &mut Value) {
    let text = id.as_str().unwrap_or_default();
    if text.len() != MISTRAL_ID_LENGTH || !text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        let hash = Sha256::digest(text);
        let letters = hash.iter().take(MISTRAL_ID_LENGTH).map(|byte| char::from(b'a' + byte % 26));
        *id = letters.collect::<String>().into();
    }
}
