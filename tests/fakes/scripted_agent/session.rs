//! One session: what it remembers and what it offers.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::flag;
use crate::wire::{answer, error, send};

#[derive(Default)]
pub struct Session {
    pub id: String,
    /// The parameters that opened it.
    pub setup: Value,
    pub prompts: Mutex<Vec<String>>,
    /// These are not kept across a restart, as with real agents.
    pub options: Mutex<Value>,
    pub cost: Mutex<f64>,
    pub cancelled: AtomicBool,
    busy: AtomicBool,
}

fn file(id: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("HOME").unwrap()).join("sessions").join(id)
}

impl Session {
    pub fn new(id: String, setup: &Value) -> Self {
        let options = json!({"mode": "yolo", "model": "small", "fast": false}).into();
        Self { id, setup: setup.clone(), options, ..Default::default() }
    }

    pub fn restore(setup: &Value, replays: bool) -> Result<Self, Value> {
        let id = setup["sessionId"].as_str().unwrap();
        let saved = std::fs::read(file(id)).map_err(|_| error(-32002, "No such session"))?;
        let (prompts, cost): (Vec<String>, f64) = serde_json::from_slice(&saved).unwrap();
        let session = Self {
            prompts: prompts.clone().into(),
            cost: cost.into(),
            ..Self::new(id.into(), setup)
        };
        for prompt in prompts.iter().filter(|_| replays) {
            session.chunk("user_message_chunk", prompt);
            session.say("A replayed reply");
        }
        Ok(session)
    }

    pub fn start(self: Arc<Self>, request: Value, params: &Value) {
        if self.busy.swap(true, SeqCst) {
            return answer(request, Err(error(-32603, "the session is busy")));
        }
        self.cancelled.store(false, SeqCst);
        let blocks = params["prompt"].as_array().unwrap().iter();
        let blocks: Vec<String> =
            blocks.filter_map(|block| block["text"].as_str().map(String::from)).collect();
        std::thread::spawn(move || {
            let result = self.prompt(&blocks);
            self.prompts.lock().unwrap().push(blocks.concat());
            self.save();
            self.busy.store(false, SeqCst);
            answer(request, result.map(|reason| json!({"stopReason": reason})));
        });
    }

    fn save(&self) {
        if flag("--restore").is_some() {
            std::fs::create_dir_all(file("")).unwrap();
            std::fs::write(file(&self.id), json!([self.prompts, self.cost]).to_string()).unwrap();
        }
    }

    pub fn offer(&self) -> Value {
        let now = self.options.lock().unwrap();
        let choices = |key: &str, names: &[&str]| -> Value {
            names.iter().map(|it| json!({key: it, "name": it})).collect()
        };
        let select = |id: &str, name: &str, values| json!({"id": id, "name": name, "category": id, "type": "select", "currentValue": now[id], "options": choices("value", values)});
        let modes = ["default", "plan", "yolo"];
        if flag("--modes").is_some() {
            return json!({"modes": {"currentModeId": now["mode"], "availableModes": choices("id", &modes)}});
        }
        let fast =
            json!({"id": "fast", "name": "Fast", "type": "boolean", "currentValue": now["fast"]});
        let mut all = vec![
            select("mode", "Mode", &modes),
            select("model", "Model", &["small", "large"]),
            fast,
        ];
        if flag("--thinking").is_some() {
            let mut levels = select("thought_level", "Thinking", &["low", "high"]);
            levels["currentValue"] = now["thought_level"].as_str().unwrap_or("low").into();
            all.push(levels);
        }
        flag("--options").map_or(json!({}), |_| json!({"configOptions": all}))
    }

    pub fn set(&self, option: &str, value: &Value) -> Value {
        self.options.lock().unwrap()[option] = value.clone();
        self.offer()
    }

    pub fn update(&self, update: Value) {
        send(
            json!({"method": "session/update", "params": {"sessionId": self.id, "update": update}}),
        );
    }

    pub fn chunk(&self, kind: &str, text: &str) {
        self.update(json!({"sessionUpdate": kind, "content": {"type": "text", "text": text}}));
    }

    pub fn say(&self, text: &str) {
        self.chunk("agent_message_chunk", text);
    }
}
