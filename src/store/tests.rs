use std::fs;

use super::*;
use crate::api::{MessageStatus, Part, Role, ToolStatus};

fn channel(id: ChannelId) -> ChannelRecord {
    ChannelRecord { id, name: format!("c{id}"), ..Default::default() }
}

fn add(store: &Store, channel: &ChannelRecord, id: MessageId, text: &str) {
    let message = Message {
        id,
        channel: channel.name.clone(),
        author: "you".into(),
        role: Role::User,
        parts: vec![Part::Text { text: text.into() }],
        status: MessageStatus::Done,
        at: jiff::Timestamp::now(),
        reply_to: None,
        problem: None,
        chain: None,
        stop_reason: None,
        usage: None,
    };
    let mut write = Write::default();
    write.channel(channel);
    write.message(channel.id, &message);
    store.stage(write).unwrap();
}

fn texts(messages: &[Message]) -> Vec<String> {
    messages.iter().map(|message| Part::words(&message.parts)).collect()
}

#[test]
fn history_pages_backwards_within_one_channel() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(folder.path(), Secrets::default()).unwrap();
    for text in ["1", "2", "3"] {
        for id in [255, 256, 257] {
            add(&store, &channel(id), store.next_id(), &format!("{id}.{text}"));
        }
    }
    let (latest, more) = store.history(&channel(256), None, 2).unwrap();
    assert_eq!((texts(&latest), more), (vec!["256.2".into(), "256.3".into()], true));
    let (oldest, more) = store.history(&channel(256), Some(latest[0].id), 2).unwrap();
    assert_eq!((texts(&oldest), more), (vec!["256.1".into()], false));
}

#[test]
fn ids_keep_rising_after_the_clock_was_set_back() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(folder.path(), Secrets::default()).unwrap();
    let next_year =
        MessageId(Ulid::from_parts(Ulid::generate().timestamp_ms() + 31_536_000_000, 0));
    add(&store, &channel(1), next_year, "early");
    store.resume_ids().unwrap();
    assert!(store.next_id() > next_year);
}

#[test]
fn a_damaged_message_does_not_hide_its_neighbours() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(folder.path(), Secrets::default()).unwrap();
    add(&store, &channel(1), store.next_id(), "before");
    let key = Kind::Message.at(1, store.next_id());
    store.db.call(|tree| tree.insert(key, &b"\x01{broken"[..])).unwrap();
    add(&store, &channel(1), store.next_id(), "after");
    let (messages, _) = store.history(&channel(1), None, 10).unwrap();
    assert_eq!(texts(&messages), ["before", "", "after"]);
    assert_eq!(messages[1].problem.as_ref().unwrap().code, Code::StoreFailed);
}

#[test]
fn a_newer_format_is_refused_before_anything_is_opened() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("format"), "2\n").unwrap();
    assert_eq!(
        Store::open(folder.path(), Secrets::default()).err().unwrap().code,
        Code::StoreNewer
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

/// These bytes are what format 1 wrote. They must read like this in every later release.
#[test]
fn format_1_still_reads() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(folder.path(), Secrets::default()).unwrap();
    let put = |key: &[u8], json: &str| {
        store.db.call(|tree| tree.insert(key, [b"\x01", json.as_bytes()].concat())).unwrap()
    };
    put(
        b"c\0\0\0\0\0\0\0\x07",
        r#"{"id":7,"name":"shop","members":["alice"],"cwd":"/code","addressed":["alice"],"unread":1,
            "declared":{"name":"shop","agents":null,"cwd":"/code"}}"#,
    );
    put(b"s\0\0\0\0\0\0\0\x07alice", r#"{"id":"s1","folder":"/code"}"#);
    put(
        b"m\0\0\0\0\0\0\0\x070123456789abcdef",
        r#"{"author":"alice","role":"agent","status":"failed","at":"2026-12-01T10:00:00Z",
            "parts":[{"type":"thought","text":"hm"},{"type":"tool","title":"Read","status":"unfinished"},
                     {"type":"text","text":"Half"},
                     {"type":"note","problem":{"code":"reply_cut","params":{"limit":"32 MB"},"details":""}}],
            "reply_to":"01ARZ3NDEKTSV4RRFFQ69G5FAV",
            "problem":{"code":"agent_exited","params":{"agent":"alice"},"details":"exit status: 3"}}"#,
    );

    let shop = &store.channels().unwrap()[0];
    assert_eq!((shop.id, &shop.members, shop.unread), (7, &Some(vec!["alice".into()]), 1));
    assert_eq!(store.session(7, "Alice").unwrap().unwrap().id, "s1");
    let reply = &store.history(shop, None, 1).unwrap().0[0];
    assert_eq!((reply.role, reply.status), (Role::Agent, MessageStatus::Failed));
    assert_eq!(Part::words(&reply.parts), "Half");
    assert!(matches!(&reply.parts[1], Part::Tool(call) if call.status == ToolStatus::Unfinished));
    assert_eq!(reply.problem.as_ref().unwrap().title(), "alice stopped unexpectedly.");
}

#[test]
fn held_writes_read_as_stored_ones_do_from_either_end() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(folder.path(), Secrets::default()).unwrap();
    for seed in 0..100_u8 {
        let mut chance = fastrand::Rng::with_seed(seed.into());
        let [stored, held]: [db::Changes; 2] = [1_u8, 2].map(|value| {
            let change =
                |_| (vec![0xff, seed, chance.u8(0..12)], chance.bool().then(|| vec![value].into()));
            (0..10).map(change).collect()
        });
        let model: std::collections::BTreeMap<_, _> = stored.iter().chain(&held).cloned().collect();
        let expected = model.into_iter().filter_map(|(key, value)| Some((key.into(), value?)));
        let mut expected: Vec<(sled::IVec, sled::IVec)> = expected.collect();
        store.submit(stored, saving::IfBlocked::Fail).unwrap();
        store.db.hold(std::iter::once(&held));
        let entries = || store.db.scan_prefix([0xff, seed]).map(Result::unwrap);
        assert_eq!(entries().collect::<Vec<_>>(), expected, "seed {seed}");
        expected.reverse();
        assert_eq!(entries().rev().collect::<Vec<_>>(), expected, "seed {seed}");
    }
}
