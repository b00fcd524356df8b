//! OpenAI's Chat Completions, with OpenCode's tools.

use serde_json::{Value, json};

use super::{Api, Entry, Tool, list, text_of};

pub struct Chat;

impl Api for Chat {
    fn conversation(&self, request: &Value) -> Vec<Entry> {
        let entry = |message: &Value| {
            let text = text_of(&message["content"]);
            match message["role"].as_str()? {
                "user" => Some(Entry::Prompt(text)),
                "assistant" => Some(Entry::Answer(text)),
                "tool" => Some(Entry::ToolResult(text)),
                _ => None,
            }
        };
        list(&request["messages"]).iter().filter_map(entry).collect()
    }

    fn text(&self, piece: &str) -> Value {
        chunk(json!({ "content": piece }), None)
    }

    fn close_text(&self, _id: &str, _whole: &str) -> Vec<Value> {
        vec![chunk(json!({}), Some("stop"))]
    }

    fn call(&self, id: &str, tool: Tool) -> Vec<Value> {
        let (name, arguments) = match tool {
            Tool::Named { name, arguments } => (name, arguments),
            Tool::Run { command } => ("bash", json!({ "command": command })),
            Tool::Write { path, content } => {
                ("write", json!({ "filePath": path, "content": content }))
            }
        };
        let function = json!({ "name": name, "arguments": arguments.to_string() });
        let call = json!({ "index": 0, "id": id, "type": "function", "function": function });
        vec![chunk(json!({ "tool_calls": [call] }), None), chunk(json!({}), Some("tool_calls"))]
    }
}

fn chunk(delta: Value, finish_reason: Option<&str>) -> Value {
    json!({ "choices": [{ "index": 0, "delta": delta, "finish_reason": finish_reason }] })
}
