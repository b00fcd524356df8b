//! Tells the client what happens in a session.

use agent_client_protocol_schema::v1::CLIENT_METHOD_NAMES;
use serde_json::{Value, json};

use super::content::{Content, text_block};
use super::history::Record;
use super::keys::Keys;
use super::model::Shown;
use super::rpc::Client;
use super::tools;
use crate::api::{ModelProgress, Problem};
use crate::secrets::StreamMask;

const WORDS: &str = "agent_message_chunk";
const THOUGHT: &str = "agent_thought_chunk";

pub(super) struct Report<'a> {
    client: &'a Client,
    keys: &'a Keys,
    session: &'a str,
    words: StreamMask,
    thought: StreamMask,
    /// Whether the last thing shown was words, which others must not run on from.
    in_words: bool,
    pub has_spoken: bool,
    /// The call that is shown as under way.
    open_call: Option<String>,
}

/// How a request for permission was answered.
pub(super) enum Verdict {
    Allowed,
    Denied,
    Cancelled,
}

impl<'a> Report<'a> {
    pub(super) fn new(client: &'a Client, keys: &'a Keys, session: &'a str) -> Self {
        let mask = || StreamMask::new(keys.in_conversation.clone());
        Self {
            client,
            keys,
            session,
            words: mask(),
            thought: mask(),
            in_words: false,
            has_spoken: false,
            open_call: None,
        }
    }

    pub(super) fn show(&mut self, pieces: Vec<Shown>) {
        for piece in pieces {
            match piece {
                Shown::Words(words) => {
                    let words = self.words.push(&words);
                    self.text(WORDS, &words);
                }
                Shown::Thought(thought) => {
                    let thought = self.thought.push(&thought);
                    self.text(THOUGHT, &thought);
                }
                Shown::Image(image) => {
                    self.has_spoken = true;
                    self.update(WORDS, json!({"content": image.block()}));
                }
            }
        }
    }

    /// Shows what was held back of a reply that has ended.
    pub(super) fn end_reply(&mut self) {
        let (thought, words) = (self.thought.finish(), self.words.finish());
        self.text(THOUGHT, &thought);
        self.text(WORDS, &words);
    }

    fn text(&mut self, kind: &str, text: &str) {
        if !text.is_empty() {
            self.in_words |= kind == WORDS;
            self.has_spoken |= kind == WORDS;
            self.update(kind, json!({"content": text_block(text)}));
        }
    }

    /// The agent's own words, in a paragraph of their own.
    pub(super) fn say(&mut self, text: &str) {
        self.text(WORDS, &format!("{}{text}", if self.in_words { "\n\n" } else { "" }));
    }

    /// Something that the person must know. A client without notices gets it among the words.
    pub(super) fn notice(&mut self, problem: Problem) {
        if self.client.shows_notices.get() == Some(&true) {
            return self.aside(problem);
        }
        self.say(&format!("_{}_\n\n", self.keys.mask_problem(problem).title()));
        self.in_words = false;
    }

    /// Something that is not worth a place among the words.
    pub(super) fn aside(&self, problem: Problem) {
        if self.client.shows_notices.get() == Some(&true) {
            let problem = self.keys.mask_problem(problem);
            let description =
                Some(format!("{}\n{}", problem.hint(), problem.details).trim().to_owned())
                    .filter(|it| !it.is_empty());
            let meta = json!({Problem::ACP_KEY: problem});
            self.update("notice", json!({"severity": "warning", "title": problem.title(), "description": description, "_meta": meta}));
        }
    }

    /// `call` has the fields of ACP's tool call, without the id. A model's own ids may repeat.
    pub(super) fn begin_call(&mut self, mut call: Value) -> Value {
        let id = self.open_call.insert(ulid::Ulid::generate().to_string());
        call["toolCallId"] = id.as_str().into();
        call["status"] = "pending".into();
        self.in_words = false;
        self.update("tool_call", call.clone());
        call
    }

    pub(super) async fn ask_permission(&self, call: Value) -> Verdict {
        let options = json!([
            {"optionId": "allow", "name": "Allow", "kind": "allow_once"},
            {"optionId": "deny", "name": "Deny", "kind": "reject_once"},
        ]);
        let params = json!({"sessionId": self.session, "toolCall": call, "options": options});
        let outcome = &self
            .client
            .ask(CLIENT_METHOD_NAMES.session_request_permission, params)
            .await["outcome"];
        match outcome["outcome"].as_str() {
            Some("selected") if outcome["optionId"] == "allow" => Verdict::Allowed,
            Some("cancelled") => Verdict::Cancelled,
            _ => Verdict::Denied,
        }
    }

    /// The open call is running, and has printed `output` so far.
    pub(super) fn progress(&self, output: Option<String>) {
        self.update_call("in_progress", output.map(|text| call_content(&text.into())));
    }

    /// Shows `step` as a call that is under way.
    pub(super) fn begin_step(&mut self, step: &ModelProgress) {
        let kind = if step.is_download() { "fetch" } else { "other" };
        let meta = json!({ModelProgress::ACP_KEY: step});
        self.begin_call(json!({"title": step.to_string(), "kind": kind, "_meta": meta}));
        self.progress(None);
    }

    /// The open call has come to `step`, which `title` words.
    pub(super) fn continue_step(&self, step: &ModelProgress, title: &str) {
        let Some(id) = &self.open_call else { return };
        let meta = json!({ModelProgress::ACP_KEY: step});
        self.update("tool_call_update", json!({"toolCallId": id, "title": title, "_meta": meta}));
    }

    /// With no `content`, what the call shows stays.
    pub(super) fn end_call(&mut self, failed: bool, content: Option<&Content>) {
        self.update_call(if failed { "failed" } else { "completed" }, content.map(call_content));
        self.open_call = None;
    }

    fn update_call(&self, status: &str, content: Option<Value>) {
        let Some(id) = &self.open_call else { return };
        let mut change = json!({"toolCallId": id, "status": status});
        if let Some(content) = content {
            change["content"] = content;
        }
        self.update("tool_call_update", change);
    }

    pub(super) fn usage(&self, used: usize, size: usize, dollars: Option<f64>) {
        let mut usage = json!({"used": used, "size": size});
        if let Some(amount) = dollars {
            usage["cost"] = json!({"amount": amount, "currency": "USD"});
        }
        self.update("usage_update", usage);
    }

    /// Shows a stored session again.
    pub(super) fn replay(&mut self, records: &[Record]) {
        for (at, record) in records.iter().enumerate() {
            match record {
                Record::Prompt(prompt) => {
                    prompt.blocks().for_each(|block| {
                        self.update("user_message_chunk", json!({"content": block}))
                    });
                }
                Record::Reply(reply) => {
                    self.text(THOUGHT, &reply.thought);
                    self.text(WORDS, &reply.text);
                    let later =
                        records[at + 1..].iter().take_while(|it| !matches!(it, Record::Reply(_)));
                    for call in &reply.calls {
                        let outcome = later.clone().find_map(|record| match record {
                            Record::Outcome(outcome) if outcome.call == call.id => Some(outcome),
                            _ => None,
                        });
                        self.begin_call(tools::describe(call));
                        self.end_call(
                            outcome.is_none_or(|it| it.failed),
                            outcome.map(|it| &it.content),
                        );
                    }
                }
                _ => {}
            }
        }
    }

    fn update(&self, kind: &str, mut fields: Value) {
        fields["sessionUpdate"] = kind.into();
        self.client.update(self.session, fields);
    }
}

fn call_content(content: &Content) -> Value {
    content.blocks().map(|block| json!({"type": "content", "content": block})).collect()
}
