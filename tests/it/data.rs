//! Asking databases: `sidekicks data`, and the toolkit's first three tools.

mod agents;
mod cases;
mod files;
mod forms;
mod server;
mod servers;

use serde_json::Value;
use sidekicks::api::{Command, Problem, Reply, SourceReply, SourceRequest};

use crate::sandbox::Sandbox;

/// The source `shop`, beside whatever a test adds to the file.
const SHOP: &str = "sources:\n  shop: { url: ../shop.db }\n";

/// A sandbox with the file `shop.db`.
fn shop(config: &str) -> Sandbox {
    let sandbox = Sandbox::new(config);
    change(&sandbox, include_str!("data/cases/sqlite.sql"));
    sandbox
}

fn change(sandbox: &Sandbox, sql: &str) {
    let file = rusqlite::Connection::open(sandbox.path("shop.db")).unwrap();
    file.execute_batch(&format!("PRAGMA synchronous = off; {sql}")).unwrap();
}

#[track_caller]
fn query(sandbox: &Sandbox, source: &str, sql: &str) -> Value {
    serde_json::from_str(&sandbox.ok(&["data", "query", source, "--json", "--", sql])).unwrap()
}

fn audit(sandbox: &Sandbox) -> Vec<Value> {
    let lines = sandbox.ok(&["data", "audit", "--json"]);
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// As the popover asks.
fn request(sandbox: &Sandbox, request: SourceRequest) -> Result<SourceReply, Problem> {
    match sandbox.client().call(Command::Sources { request: Box::new(request) })? {
        Reply::Sources(reply) => Ok(reply),
        other => panic!("{other:?}"),
    }
}
