//! One request in, and the chunks of an OpenAI stream out.

use rand::Rng;
use rand::distr::Alphanumeric;
use serde_json::{Value, json};

use super::cache::Cache;
use super::reply::{Item, Reply};
use super::request::Request;
use super::sampler::Sampler;
use super::{Audience, Model, Result};
use crate::api::{Code, Problem};
use crate::models::{Piece, Progress};

/// Tokens read between two looks at whether the client is still there.
const BATCH: usize = 32;
/// Fewer new tokens than this are read without a word on progress.
const LONG_PROMPT: usize = 4 * BATCH;
/// A prompt must leave this share of the window for the reply.
const REPLY_SHARE: usize = 16;
/// A prompt with more bytes than this for each token of the window is refused without counting them.
const MAX_BYTES_PER_TOKEN: usize = 32;

/// Sends a reply's items as chunks.
struct Stream<'a> {
    audience: Audience<'a>,
    calls: usize,
}

impl Model {
    /// The problem lacks the parameter `model`, which only the caller knows.
    pub fn answer(&mut self, body: &Value, audience: Audience) -> Result<(), Problem> {
        let failed = |error| Problem::new(Code::LocalModelFailed).because(error);
        let format = self.template.call_format();
        let mut request = Request::read(body, format.is_some());
        request
            .messages
            .iter_mut()
            .chain(&mut request.tools)
            .for_each(|it| self.vocabulary.defuse(it));
        let text = self
            .template
            .render(&request.messages, &request.tools, request.thinking)
            .map_err(failed)?;
        let prompt = self.fitting_tokens(&text)?;
        let room = self.network.window() - prompt.len();
        let limit = request.max_tokens.map_or(room, |wanted| wanted.min(room));
        let sampler = Sampler::new(self.sampling.overridden_by(body), body["seed"].as_u64());
        let reply = Reply::new(&text, format.filter(|_| !request.tools.is_empty()));

        let known = &prompt[..prompt.len() - 1];
        let mut cache = self.caches.take(known).map_err(|error| failed(error.into()))?;
        self.write(&prompt, &mut cache, limit, sampler, reply, audience).map_err(failed)?;
        self.caches.keep(cache);
        Ok(())
    }

    fn fitting_tokens(&self, text: &str) -> Result<Vec<u32>, Problem> {
        let window = self.network.window();
        let too_long = |tokens: usize| {
            Problem::new(Code::LocalContextFull).with("window", window).with("tokens", tokens)
        };
        if text.len() > window * MAX_BYTES_PER_TOKEN {
            return Err(too_long(text.len() / 4));
        }
        let failed = Problem::new(Code::LocalModelFailed);
        match self.vocabulary.encode(text) {
            Ok(tokens) if tokens.len() > window - window / REPLY_SHARE => {
                Err(too_long(tokens.len()))
            }
            Ok(tokens) if tokens.is_empty() => Err(failed.because("the prompt is empty")),
            Ok(tokens) => Ok(tokens),
            Err(error) => Err(failed.because(error)),
        }
    }

    /// Stops early, and leaves `cache` usable, if the audience leaves.
    fn write(
        &self,
        prompt: &[u32],
        cache: &mut Cache,
        limit: usize,
        mut sampler: Sampler,
        mut reply: Reply,
        audience: Audience,
    ) -> Result<()> {
        let reused = cache.tokens().len();
        self.read(&prompt[reused..prompt.len() - 1], cache, audience)?;
        let mut stream = Stream { audience, calls: 0 };
        let mut decoder = self.vocabulary.tokenizer.decode_stream(false);
        let (mut written, mut last) = (Vec::new(), prompt[prompt.len() - 1]);
        let mut cut = true;
        while written.len() < limit {
            if (audience.has_left)() {
                return Ok(());
            }
            last = sampler.pick(self.network.predict(last, cache)?, &written);
            written.push(last);
            if self.vocabulary.ends_turn(last) {
                cut = false;
                break;
            }
            let was_calling = reply.is_calling();
            stream.send(reply.push(&decoder.step(last)?.unwrap_or_default()));
            if reply.is_calling() && !was_calling {
                (audience.hear)(Piece::Progress(Progress::Calling));
            }
        }
        stream.send(reply.finish(cut));
        tracing::info!(prompt = prompt.len(), reused, written = written.len(), "answered");
        stream.finish(cut, prompt.len(), reused, written.len());
        Ok(())
    }

    fn read(&self, tokens: &[u32], cache: &mut Cache, audience: Audience) -> Result<()> {
        for (index, batch) in
            tokens.chunks(BATCH).take_while(|_| !(audience.has_left)()).enumerate()
        {
            if tokens.len() >= LONG_PROMPT {
                (audience.hear)(Piece::Progress(Progress::Reading {
                    done: index * BATCH,
                    total: tokens.len(),
                }));
            }
            self.network.read(batch, cache)?;
        }
        Ok(())
    }
}

impl Stream<'_> {
    fn send(&mut self, items: Vec<Item>) {
        for item in items {
            let delta = match item {
                Item::Thought(text) => json!({ "reasoning_content": text }),
                Item::Words(text) => json!({ "content": text }),
                Item::Call { name, arguments } => {
                    let function = json!({ "name": name, "arguments": arguments });
                    let call = json!({ "index": self.calls, "id": call_id(), "type": "function", "function": function });
                    self.calls += 1;
                    json!({ "tool_calls": [call] })
                }
            };
            (self.audience.hear)(Piece::Chunk(
                json!({ "choices": [{ "index": 0, "delta": delta }] }),
            ));
        }
    }

    fn finish(self, cut: bool, prompt: usize, reused: usize, written: usize) {
        let reason = match (cut, self.calls) {
            (true, _) => "length",
            (false, 0) => "stop",
            (false, _) => "tool_calls",
        };
        (self.audience.hear)(Piece::Chunk(json!({
            "choices": [{ "index": 0, "delta": {}, "finish_reason": reason }],
            "usage": {
                "prompt_tokens": prompt,
                "completion_tokens": written,
                "total_tokens": prompt + written,
                "prompt_tokens_details": { "cached_tokens": reused },
            },
        })));
    }
}

/// Nine letters and digits, which is all that Mistral's template accepts.
fn call_id() -> String {
    rand::rng().sample_iter(Alphanumeric).take(9).map(char::from).collect()
}
