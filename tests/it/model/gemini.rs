//! Google's Gemini API, with Gemini CLI's tools.

use serde_json::{Value, json};

use super::{Api, Entry, Tool, list, text_of};

pub struct Gemini;

impl Api for Gemini {
    fn conversation(&self, request: &Value) -> Vec<Entry> {
        let mut entries = Vec::new();
        for content in list(&request["contents"]) {
            let parts = &content["parts"];
            let results = list(parts).iter().filter_map(|part| part.get("functionResponse"));
            entries.extend(results.map(|result| Entry::ToolResult(result["response"].to_string())));
            let entry = if content["role"] == "model" { Entry::Answer } else { Entry::Prompt };
            entries.push(entry(text_of(parts)));
        }
        entries
    }

    fn text(&self, piece: &str) -> Value {
        chunk(json!({ "text": piece }))
    }

    fn close_text(&self, _id: &str, _whole: &str) -> Vec<Value> {
        vec![last_chunk(json!({ "text": "" }))]
    }

    fn call(&self, _id: &str, tool: Tool) -> Vec<Value> {
        let (name, args) = match tool {
            Tool::Named { name, arguments } => (name, arguments),
            Tool::Run { command } => ("run_shell_command", json!({ "command": command })),
            Tool::Write { path, content } => {
                ("write_file", json!({ "file_path": path, "content": content }))
            }
        };
        vec![last_chunk(json!({ "functionCall": { "name": name, "args": args } }))]
    }
}

fn chunk(part: Value) -> Value {
    json!({ "candidates": [{ "content": { "role": "model", "parts": [part] } }] })
}

fn last_chunk(part: Value) -> Value {
    let mut chunk = chunk(part);
    chunk["candidates"][0]["finishReason"] = "STOP".into();
    chunk["usageMetadata"] =
        json!({ "promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110 });
    chunk
}
