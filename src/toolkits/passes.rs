//! The tokens that tie a connection to one agent's process in one channel.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, Weak};

use super::Toolkits;
use super::visit::Occasion;
use crate::api::name_key;
use crate::secrets::Secrets;
use crate::store::ChannelId;
use crate::threads::lock;

/// What one token stands for.
pub(super) struct Pass {
    token: String,
    pub agent: String,
    pub channel: ChannelId,
    process: u64,
    pub state: Mutex<State>,
}

#[derive(Default)]
pub(super) struct State {
    /// The turn that its session is in.
    pub occasion: Option<Occasion>,
    /// The toolkits that have been listed or called with it, or whose absence the person has been told of.
    pub accounted_for: HashSet<String>,
}

pub(super) struct Passes {
    /// Begins every token, so that masking one value keeps them all out of the logs.
    prefix: String,
    issued: Mutex<Vec<(Weak<()>, Arc<Pass>)>>,
    /// Agents that were seen to send one channel's call with another's token.
    pooling: Mutex<HashSet<String>>,
}

impl Passes {
    pub(super) fn new(secrets: &Secrets) -> Self {
        let prefix = random();
        secrets.add([&prefix]);
        Self { prefix, issued: Mutex::default(), pooling: Mutex::default() }
    }

    pub(super) fn find(&self, token: &str) -> Option<Arc<Pass>> {
        let issued = lock(&self.issued);
        issued.iter().map(|(_, pass)| pass).find(|pass| pass.token == token).cloned()
    }

    /// A call from a session at rest, while its process works for another channel, is that channel's.
    pub(super) fn is_borrowed(&self, pass: &Pass) -> bool {
        let works = |it: &Pass| lock(&it.state).occasion.is_some();
        let is_borrowed = !works(pass)
            && lock(&self.issued).iter().any(|(_, it)| it.process == pass.process && works(it));
        if is_borrowed {
            lock(&self.pooling).insert(name_key(&pass.agent));
        }
        is_borrowed
    }
}

impl Toolkits {
    /// The token of `agent` in `channel`, for the process with this number. It is forgotten once `life` has ended.
    pub fn token(
        &self,
        agent: &str,
        channel: ChannelId,
        (process, life): (u64, Weak<()>),
    ) -> String {
        let mut issued = lock(&self.passes.issued);
        issued.retain(|(life, _)| life.strong_count() > 0);
        let known = issued.iter().find(|(_, it)| it.process == process && it.channel == channel);
        if let Some((_, pass)) = known {
            return pass.token.clone();
        }
        let (token, state) = (format!("{}-{}", self.passes.prefix, random()), Mutex::default());
        let pass = Pass { token: token.clone(), agent: agent.into(), channel, process, state };
        issued.push((life, Arc::new(pass)));
        token
    }

    /// Whether `agent` has shown that it shares one MCP server among its sessions.
    pub fn was_seen_pooling(&self, agent: &str) -> bool {
        lock(&self.passes.pooling).contains(&name_key(agent))
    }
}

/// 80 bits from a cryptographic generator.
fn random() -> String {
    format!("{:020x}", ulid::Ulid::generate().random())
}
