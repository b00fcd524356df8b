//! The step that calls a tool of one of the session's MCP servers.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use serde_json::{Value, json};

use crate::flag;
use crate::session::Session;

/// With `--pool`, the servers of the first session that called one.
static POOLED: OnceLock<Value> = OnceLock::new();

impl Session {
    /// `order` is a server, a tool, and optionally its arguments.
    pub fn use_server(&self, order: &str) -> Result<String, String> {
        let mut words = order.splitn(3, ' ');
        let (server, tool) = (words.next().unwrap(), words.next().unwrap());
        let arguments: Value = serde_json::from_str(words.next().unwrap_or("{}")).unwrap();
        let own = &self.setup["mcpServers"];
        let servers = flag("--pool").map_or(own, |_| POOLED.get_or_init(|| own.clone()));
        let found = servers.as_array().unwrap().iter().find(|it| it["name"] == server);

        let id = self.tool(&format!("{server}_{tool}"), "other", arguments.clone());
        let result =
            call(found.ok_or("no such server")?, json!({"name": tool, "arguments": arguments}));
        let (Ok(text) | Err(text)) = &result;
        self.finish_tool(&id, if result.is_ok() { "completed" } else { "failed" }, text);
        result
    }
}

fn call(server: &Value, params: Value) -> Result<String, String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let list = |key: &str| server[key].as_array().unwrap().iter();
    let mut child = Command::new(text(&server["command"]))
        .args(list("args").map(text))
        .envs(list("env").map(|it| (text(&it["name"]), text(&it["value"]))))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let client = json!({"name": "scripted", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    for message in [
        json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}),
    ] {
        let _ = writeln!(child.stdin.as_ref().unwrap(), "{message}");
    }
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
    let answer =
        lines.map(|it| serde_json::from_str::<Value>(&it).unwrap()).find(|it| it["id"] == 1);
    child.wait().unwrap();
    let answer = answer.ok_or("the server has exited")?;
    let said =
        answer["result"]["content"][0]["text"].as_str().ok_or(answer["error"].to_string())?;
    if answer["result"]["isError"] == true { Err(said.into()) } else { Ok(said.into()) }
}
