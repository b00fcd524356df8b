//! `preferences.retention_days`.

use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use crate::sandbox::{ALICE, Sandbox, eventually, files_in};
use crate::transfer::line;

fn days_ago(days: i64) -> Timestamp {
    Timestamp::from_second(
        Timestamp::now().as_second() - SignedDuration::from_hours(24 * days).as_secs(),
    )
    .unwrap()
}

fn decision(title: &str, at: Timestamp) -> String {
    let key = ulid::Ulid::from_parts(at.as_millisecond().cast_unsigned(), 1);
    let value = json!({"at": at, "channel": "general", "agent": "alice", "title": title,
                       "folder": "~", "outcome": "allowed", "by": "person"});
    format!("{}\n", json!({"type": "decision", "key": key, "value": value}))
}

fn with_a_file(at: Timestamp) -> String {
    let id = ulid::Ulid::generate();
    let part =
        json!({"type": "attachment", "id": id, "name": "a.txt", "mime": "text/plain", "size": 2});
    let line = json!({"channel": "general", "author": "you", "role": "user", "text": "", "at": at,
                      "parts": [part], "attachments": [{"id": id, "data": "aGk="}]});
    format!("{line}\n")
}

#[test]
fn old_messages_and_decisions_go_only_once_it_is_turned_on() {
    let sandbox = Sandbox::new(ALICE);
    let (old, young) = (days_ago(31), days_ago(29));
    let lines = line("general", "zyzzyva", &old.to_string()).repeat(1200)
        + &line("general", "young", &young.to_string())
        + &with_a_file(old)
        + &decision("old", old)
        + &decision("young", young);
    sandbox.import(&lines);
    sandbox.ok(&["quit"]);
    assert_eq!(sandbox.found("zyzzyva").len(), 1200);

    assert_eq!(files_in(&sandbox.paths().attachments()).len(), 1);

    sandbox.write_config(&format!("{ALICE}preferences: {{ retention_days: 30 }}\n"));
    let log = || sandbox.objects(&["approvals", "--log", "--json"]);
    eventually("the old decision is gone", || log().len() == 1);
    let copies = || std::fs::read_dir(sandbox.paths().attachments()).unwrap().count();
    eventually("the old file is gone", || copies() == 0);
    assert_eq!(log()[0]["title"], "young");
    assert_eq!(sandbox.texts("general"), ["young"]);
    assert!(sandbox.found("zyzzyva").is_empty() && !sandbox.index_holds("zyzzyva"));

    sandbox
        .pipe(&["import", "-"], lines.as_bytes())
        .assert(0, &["1201 messages", "retention_days"]);
    assert_eq!((sandbox.texts("general").len(), log().len()), (1, 1));
}
