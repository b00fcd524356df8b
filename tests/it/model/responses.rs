//! OpenAI's Responses, with Codex's tools.

use serde_json::{Value, json};

use super::{Api, Entry, Tool, list, text_of};

pub struct Responses;

impl Api for Responses {
    fn conversation(&self, request: &Value) -> Vec<Entry> {
        let entry = |item: &Value| match item["role"].as_str().or(item["type"].as_str())? {
            "user" => Some(Entry::Prompt(text_of(&item["content"]))),
            "assistant" => Some(Entry::Answer(text_of(&item["content"]))),
            "function_call_output" | "custom_tool_call_output" => {
                Some(Entry::ToolResult(text_of(&item["output"])))
            }
            _ => None,
        };
        list(&request["input"]).iter().filter_map(entry).collect()
    }

    fn open_text(&self, id: &str) -> Vec<Value> {
        vec![json!({ "type": "response.output_item.added", "item": message(id, "") })]
    }

    fn text(&self, piece: &str) -> Value {
        json!({ "type": "response.output_text.delta", "delta": piece })
    }

    fn close_text(&self, id: &str, whole: &str) -> Vec<Value> {
        close(id, message(id, whole))
    }

    fn call(&self, id: &str, tool: Tool) -> Vec<Value> {
        let mut item = match tool {
            Tool::Named { name, arguments } => {
                json!({ "type": "function_call", "name": name, "arguments": arguments.to_string() })
            }
            Tool::Run { command } => {
                // Codex asks only about a command that is to run outside its sandbox.
                let arguments = json!({
                    "cmd": command,
                    "sandbox_permissions": "require_escalated",
                    "justification": "It writes a file.",
                });
                let arguments = arguments.to_string();
                json!({ "type": "function_call", "name": "exec_command", "arguments": arguments })
            }
            Tool::Write { path, content } => {
                let patch =
                    format!("*** Begin Patch\n*** Add File: {path}\n+{content}*** End Patch\n");
                json!({ "type": "custom_tool_call", "name": "apply_patch", "input": patch })
            }
        };
        item["call_id"] = id.into();
        close(id, item)
    }
}

fn message(id: &str, text: &str) -> Value {
    let content = [json!({ "type": "output_text", "text": text })];
    json!({ "type": "message", "id": id, "role": "assistant", "content": content })
}

fn close(id: &str, item: Value) -> Vec<Value> {
    let usage = json!({ "input_tokens": 100, "output_tokens": 10, "total_tokens": 110 });
    vec![
        json!({ "type": "response.output_item.done", "item": item }),
        json!({ "type": "response.completed", "response": { "id": id, "usage": usage } }),
    ]
}
