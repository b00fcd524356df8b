//! Statements that must be allowed or refused, and what the guard and a real database make of them.

use serde_json::Value;
use sidekicks::api::{Command, Reply, SourceReply, SourceRequest};

use crate::sandbox::Sandbox;

/// Syntax that the guard allows, and that MariaDB does not have.
const MYSQL_ONLY: [&str; 3] = ["->>", "EXPLAIN ANALYZE", "RANGE BETWEEN INTERVAL"];

/// Each statement for `server`, and whether it is to be allowed.
fn cases(server: &str) -> Vec<(String, bool)> {
    let dialect = if server == "mariadb" { "mysql" } else { server };
    let labelled = include_str!("cases/cases.jsonl")
        .lines()
        .map(|it| serde_json::from_str::<Value>(it).unwrap());
    let mut cases: Vec<_> = labelled
        .filter(|case| case["dialect"] == dialect)
        .map(|case| (case["sql"].as_str().unwrap().to_owned(), case["expect"] == "allow"))
        .filter(|(sql, allowed)| {
            !(server == "mariadb" && *allowed && MYSQL_ONLY.iter().any(|it| sql.contains(it)))
        })
        .collect();
    for section in include_str!("cases/more.txt").split("\n\n[").skip(1) {
        let (heading, lines) = section.split_once("]\n").unwrap();
        if heading.split(' ').any(|it| it == server) {
            let statements =
                lines.split_terminator('\n').map(|it| it.replace('⏎', "\n").replace('␍', "\r"));
            cases.extend(statements.map(|sql| (sql, heading.starts_with("allow"))));
        }
    }
    cases
}

/// Runs them all on the source `shop`, which has the schema of `cases/`.
#[track_caller]
pub fn assert_all_come_out_right(sandbox: &Sandbox, server: &str) {
    sandbox.ok(&["data", "test", "shop"]);
    let (mut client, cases, mut wrong) = (sandbox.client(), cases(server), Vec::new());
    assert!(cases.len() > 100, "{}", cases.len());
    for (sql, is_allowed) in cases {
        let request = SourceRequest::Query { source: "shop".into(), sql: sql.clone() };
        let Ok(Reply::Sources(SourceReply::Result { result })) =
            client.call(Command::Sources { request: Box::new(request) })
        else {
            panic!("no result for {sql}");
        };
        if !if is_allowed { result.problem.is_none() } else { result.refused } {
            wrong.push(format!("{sql}\n  {:?}", result.problem));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
