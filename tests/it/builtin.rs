//! The built-in agent, against a scripted OpenAI-compatible server on loopback.

mod acpx;
mod client;
mod context;
mod dialects;
mod failures;
mod hosted;
mod keys;
mod lent;
mod options;
pub mod server;
mod sessions;
mod streams;
mod tools;

use crate::sandbox::Sandbox;
use server::Server;

/// The key of the provider `work`.
const KEY: &str = "sk-planted-7c1e55a90b3d";

/// A sandbox whose agent `bob` uses `server`, and works in `work/`. `keys` are added to the agent's own, and
/// `sections` to the file's.
fn bob(server: &Server, keys: &str, sections: &str) -> Sandbox {
    let mut sandbox = Sandbox::new(&configuration(server, keys, sections));
    sandbox.set_env("WORK_KEY", KEY);
    sandbox.write("work/notes.txt", "one\ntwo\nthree\n");
    sandbox
}

fn configuration(server: &Server, keys: &str, sections: &str) -> String {
    let url = server.url();
    format!(
        "agents:\n  bob: {{ provider: work, model: small, {keys} }}\n\
         channels:\n  general: {{ cwd: ROOT/work }}\n\
         providers:\n  work:\n    base_url: {url}/v1\n    api_key: ${{WORK_KEY}}\n{sections}\n"
    )
}
