//! Reads a prompt as steps, and takes them.

use std::path::Path;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::flag;
use crate::session::Session;
use crate::wire::{error, next_id, request, write};

/// One white pixel.
const PIXEL: &str = "R0lGODlhAQABAIAAAP///wAAACwAAAAAAQABAAACAkQBADs=";

impl Session {
    /// Returns the stop reason.
    pub fn prompt(&self, blocks: &[String]) -> Result<String, Value> {
        let text = &blocks.last().cloned().unwrap_or_default();
        let always = flag("--always").or_else(|| Some(self.consult(&flag("--script")?, text)));
        let mut script = always.as_ref().unwrap_or(text).trim_start();
        while script.starts_with('@') {
            script = script.split_once(' ').map_or("", |(_, rest)| rest.trim_start());
        }
        let (mut reason, mut defiant) = ("end_turn", false);
        for step in script.split(';').map(str::trim) {
            let (word, rest) = step.split_once(' ').unwrap_or((step, ""));
            match word {
                "error" => return Err(error(-32603, rest)),
                "login" => return Err(error(-32000, "Authentication required")),
                "flaky" if std::fs::File::create_new(rest).is_ok() => {
                    return Err(error(-32603, "Overloaded"));
                }
                "flaky" => {}
                "defy" => defiant = true,
                "stop" => reason = rest,
                "context" => self.say(&blocks[..blocks.len() - 1].concat()),
                _ if self.step(word, rest)
                    || self.report(word, rest)
                    || self.use_client(word, rest) => {}
                _ => {
                    self.say(&format!("You said: {text}"));
                    break;
                }
            }
            if self.cancelled.load(SeqCst) && !defiant {
                reason = "cancelled";
                break;
            }
        }
        Ok(reason.into())
    }

    fn consult(&self, script: &str, prompt: &str) -> String {
        let mut command = std::process::Command::new("sh");
        command.arg(script).current_dir(self.setup["cwd"].as_str().unwrap()).env("PROMPT", prompt);
        let output = command.env("OPTIONS", self.options.lock().unwrap().to_string()).output();
        let printed = String::from_utf8(output.unwrap().stdout).unwrap();
        printed.lines().chain(["say Done."]).collect::<Vec<_>>().join(";")
    }

    /// False if `word` is not a step.
    fn step(&self, word: &str, rest: &str) -> bool {
        match word {
            "say" => self.say(&rest.replace("\\n", "\n")),
            "think" => self.chunk("agent_thought_chunk", rest),
            "chunks" => self.flood(rest.parse().unwrap()),
            "drip" => self.drip(rest),
            "stream" => self.stream(rest),
            "wait" | "hang" => {
                while !(Path::new(rest).exists() || word == "wait" && self.cancelled.load(SeqCst)) {
                    std::thread::sleep(Duration::from_millis(10));
                }
            }
            "tool" => self.finish_tool(&self.tool(rest, "other", json!({})), "completed", "ok"),
            "tool-fail" => self.finish_tool(&self.tool(rest, "other", json!({})), "failed", "no"),
            "tool-open" => drop(self.tool(rest, "other", json!({}))),
            "crash" => {
                eprintln!("panic: out of cheese");
                std::process::exit(3);
            }
            "noise" => self.noise(),
            "private" => self.say(
                &request("_vendor/hello", json!({})).1.recv().unwrap()["error"]["code"].to_string(),
            ),
            "image" => self.update(json!({"sessionUpdate": "agent_message_chunk",
                "content": {"type": "image", "mimeType": "image/png", "data": ""}})),
            "huge" => {
                let output = "x".repeat(rest.parse::<usize>().unwrap() << 20);
                self.finish_tool(&self.tool("Dump", "read", json!({})), "completed", &output);
            }
            "pid" => self.say(&std::process::id().to_string()),
            "cwd" => self.say(self.setup["cwd"].as_str().unwrap()),
            "setup" => self.say(&self.setup.to_string()),
            "options" => self.say(&self.options.lock().unwrap().to_string()),
            "session" => self.say(&self.id),
            "recall" => self.say(&format!("[{}]", self.prompts.lock().unwrap().join("|"))),
            "env" => self.say(&std::env::var(rest).unwrap_or("unset".into())),
            "leak" => {
                let secret = std::env::var(rest).unwrap();
                eprintln!("using {secret}");
                self.finish_tool(
                    &self.tool("Environment", "read", json!({})),
                    "completed",
                    &secret,
                );
            }
            _ => return false,
        }
        true
    }

    /// The steps that only tell the client something.
    fn report(&self, word: &str, rest: &str) -> bool {
        let status = |index| ["completed", "in_progress"].get(index).unwrap_or(&"pending");
        let update = match word {
            "plan" => {
                let steps = rest.split(", ").enumerate();
                let entries = steps.map(|(index, text)| json!({"content": text, "priority": "low", "status": status(index)}));
                json!({"sessionUpdate": "plan", "entries": entries.collect::<Value>()})
            }
            "picture" => {
                json!({"sessionUpdate": "agent_message_chunk", "content": {"type": "image", "mimeType": "image/gif", "data": PIXEL}})
            }
            "usage" => {
                let (used, cost) = rest.split_once(' ').unwrap();
                *self.cost.lock().unwrap() += cost.parse::<f64>().unwrap();
                json!({"sessionUpdate": "usage_update", "used": used.parse::<u64>().unwrap(), "size": 200_000,
                    "cost": {"amount": self.cost, "currency": "USD"}})
            }
            "notice" => json!({"sessionUpdate": "notice", "severity": "info", "title": rest}),
            "mode" => {
                self.set("mode", &rest.into());
                json!({"sessionUpdate": "current_mode_update", "currentModeId": rest})
            }
            _ => return false,
        };
        self.update(update);
        true
    }

    /// A chunk's line around `text`, which must already be escaped.
    fn raw_chunk(&self, text: &str) -> String {
        let update = format!(
            r#"{{"sessionUpdate":"agent_message_chunk","content":{{"type":"text","text":"{text}"}}}}"#
        );
        format!(
            r#"{{"jsonrpc":"2.0","method":"session/update","params":{{"sessionId":"{}","update":{update}}}}}"#,
            self.id
        ) + "\n"
    }

    fn flood(&self, count: u32) {
        (0..count).for_each(|n| write(self.raw_chunk(&format!("{n} ")).as_bytes()));
    }

    fn drip(&self, rest: &str) {
        let (count, pause) = rest.split_once(' ').unwrap();
        for n in (0..count.parse().unwrap()).take_while(|_: &u32| !self.cancelled.load(SeqCst)) {
            self.say(&format!("{n} "));
            std::thread::sleep(Duration::from_millis(pause.parse().unwrap()));
        }
    }

    fn stream(&self, rest: &str) {
        let (rate, file) = rest.split_once(' ').unwrap();
        let (text, mut due) = (std::fs::read_to_string(file).unwrap(), Instant::now());
        for word in text.split_inclusive(' ').cycle().take_while(|_| !self.cancelled.load(SeqCst)) {
            self.say(word);
            due += Duration::from_secs(1) / rate.parse().unwrap();
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
        }
    }

    fn noise(&self) {
        write(b"Loaded cached credentials.\n\n\xff\xfe\n[1, 2]\n{\"level\": \"info\"}\n");
        (0..9).for_each(|id| write(format!("{{\"id\": {id}}}\n").as_bytes()));
        write(format!("[debug] sending {}", self.raw_chunk("logged")).as_bytes());
        self.chunk("user_message_chunk", "an echo");
        write(b"Loading...");
        write(self.raw_chunk(r"half an emoji \ud83d ").as_bytes());
        self.say("");
        self.update(json!({"sessionUpdate": "from_the_future"}));
    }

    pub fn tool(&self, title: &str, kind: &str, input: Value) -> String {
        let id = format!("call-{}", next_id());
        self.update(
            json!({"sessionUpdate": "tool_call", "toolCallId": id, "title": title, "kind": kind,
            "status": "in_progress", "rawInput": input}),
        );
        id
    }

    pub fn finish_tool(&self, id: &str, status: &str, output: &str) {
        self.update(
            json!({"content": [{"type": "content", "content": {"type": "text", "text": output}}],
            "sessionUpdate": "tool_call_update", "toolCallId": id, "status": status}),
        );
    }
}
