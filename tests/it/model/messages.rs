//! Anthropic's Messages, with Claude's tools.

use serde_json::{Value, json};

use super::{Api, Entry, Tool, list, text_of};

pub struct Messages;

impl Api for Messages {
    fn conversation(&self, request: &Value) -> Vec<Entry> {
        let mut entries = Vec::new();
        for message in list(&request["messages"]) {
            let content = &message["content"];
            let results = list(content).iter().filter(|part| part["type"] == "tool_result");
            entries.extend(results.map(|result| Entry::ToolResult(text_of(&result["content"]))));
            match message["role"].as_str() {
                Some("user") => entries.push(Entry::Prompt(text_of(content))),
                Some("assistant") => entries.push(Entry::Answer(text_of(content))),
                _ => {}
            }
        }
        entries
    }

    fn open_text(&self, id: &str) -> Vec<Value> {
        open(id, json!({ "type": "text", "text": "" }))
    }

    fn text(&self, piece: &str) -> Value {
        delta(json!({ "type": "text_delta", "text": piece }))
    }

    fn close_text(&self, _id: &str, _whole: &str) -> Vec<Value> {
        close("end_turn")
    }

    fn call(&self, id: &str, tool: Tool) -> Vec<Value> {
        let (name, input) = match tool {
            Tool::Named { name, arguments } => (name, arguments),
            Tool::Run { command } => ("Bash", json!({ "command": command })),
            Tool::Write { path, content } => {
                ("Write", json!({ "file_path": path, "content": content }))
            }
        };
        let block = json!({ "type": "tool_use", "id": id, "name": name, "input": {} });
        let input = delta(json!({ "type": "input_json_delta", "partial_json": input.to_string() }));
        [open(id, block), vec![input], close("tool_use")].concat()
    }
}

fn open(id: &str, block: Value) -> Vec<Value> {
    let message = json!({
        "id": id,
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [],
        "usage": { "input_tokens": 100, "output_tokens": 0 },
    });
    vec![
        json!({ "type": "message_start", "message": message }),
        json!({ "type": "content_block_start", "index": 0, "content_block": block }),
    ]
}

fn delta(delta: Value) -> Value {
    json!({ "type": "content_block_delta", "index": 0, "delta": delta })
}

fn close(stop_reason: &str) -> Vec<Value> {
    let (delta, usage) = (json!({ "stop_reason": stop_reason }), json!({ "output_tokens": 10 }));
    vec![
        json!({ "type": "content_block_stop", "index": 0 }),
        json!({ "type": "message_delta", "delta": delta, "usage": usage }),
        json!({ "type": "message_stop" }),
    ]
}
