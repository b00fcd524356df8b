//! Providers, and where their keys go.

use super::*;
use crate::builtin::server::{Answer, Server};

const KEY: &str = "planted-41d7c09be2";

fn server() -> Server {
    Server::obedient().listing(Answer::json(200, json!({ "data": ["m1", "m2"] })))
}

/// The keys that `server` has been sent. A request without one counts as empty.
fn keys(server: &Server) -> Vec<String> {
    let headers = server.requests().into_iter().map(|mut it| it.headers.remove("authorization"));
    headers.map(|header| header.unwrap_or_default().replace("Bearer ", "")).collect()
}

fn stamp(sandbox: &Sandbox) -> Value {
    let first = read(sandbox)["providers"][0].take();
    if first["name"] == "work" { first["stamp"].clone() } else { Value::Null }
}

/// Saves or tests the provider `work`.
fn send(sandbox: &Sandbox, kind: &str, url: &str, key: Option<&str>) -> Result<Value, Code> {
    let edit = json!({"name": "work", "stamp": stamp(sandbox), "base_url": url, "key": key});
    ask(sandbox, json!({"type": kind, "edit": edit}))
}

fn on_work(sandbox: &Sandbox, kind: &str) -> Result<Value, Code> {
    ask(sandbox, json!({"type": kind, "name": "work", "stamp": stamp(sandbox)}))
}

#[test]
fn a_key_is_stored_once_saved_and_leaves_with_its_provider() {
    let (server, sandbox) = (server(), Sandbox::new(""));
    let _runtime = sandbox.serve();
    let stored =
        || fs::read_to_string(sandbox.path("data/keys.json")).unwrap_or_default().contains(KEY);
    assert_eq!(send(&sandbox, "save_provider", "localhost:1", None), Err(Code::SettingAddress));
    let tested = send(&sandbox, "test_provider", &server.url(), Some(KEY)).unwrap();
    assert_eq!(tested["result"]["models"]["ids"], json!(["m1", "m2"]));
    assert_eq!((text(&sandbox).as_str(), stored()), ("", false));

    send(&sandbox, "save_provider", &server.url(), Some(&format!(" {KEY}\n"))).unwrap();
    let declared = format!("providers:\n  work:\n    base_url: \"{}\"\n", server.url());
    assert_eq!((text(&sandbox), stored()), (declared.clone(), true));
    assert_eq!(on_work(&sandbox, "find_key").unwrap()["source"], json!({"type": "stored"}));
    send(&sandbox, "test_provider", &server.url(), None).unwrap();
    assert_eq!(keys(&server), [KEY, KEY]);

    sandbox.write_config(&format!("{declared}agents:\n  a: {{ provider: Work, start: lazy }}\n"));
    assert_eq!(on_work(&sandbox, "remove_provider"), Err(Code::SettingProviderInUse));
    sandbox.write_config(&declared);
    on_work(&sandbox, "remove_provider").unwrap();
    assert_eq!((text(&sandbox).as_str(), stored()), ("providers:\n", false));
}

#[test]
fn no_kind_of_key_follows_a_provider_to_another_host_or_reaches_the_page() {
    let (old, new) = (server(), server());
    let mut sandbox = Sandbox::new("");
    sandbox.set_env("WORK", KEY);
    let _runtime = sandbox.serve();
    let at = |server: &Server, rest: &str| {
        format!("providers:\n  work: {{ base_url: \"{}\"{rest} }}\n", server.url())
    };
    for (written, pasted, source) in [
        (", api_key: \"${WORK}\"".to_owned(), None, "reference"),
        (format!(", api_key: {KEY}"), None, "file"),
        (", api_key: older".into(), Some(KEY), "stored"),
    ] {
        sandbox.write_config(&at(&old, &written));
        send(&sandbox, "save_provider", &old.url(), pasted).unwrap();
        let found = on_work(&sandbox, "find_key").unwrap();
        assert_eq!(found["source"]["type"], source);
        assert!(!format!("{found}{}", read(&sandbox)).contains(KEY));
        for kind in ["test_provider", "save_provider"] {
            assert_eq!(
                send(&sandbox, kind, &new.url(), None),
                Err(Code::SettingKeyNeeded),
                "{source}"
            );
        }
        assert_eq!(text(&sandbox), at(&old, if pasted.is_some() { "" } else { &written }));
    }
    on_work(&sandbox, "remove_key").unwrap();
    send(&sandbox, "test_provider", &new.url(), None).unwrap();
    send(&sandbox, "save_provider", &new.url(), Some("${WORK}")).unwrap();
    assert_eq!(text(&sandbox), at(&new, ", api_key: \"${WORK}\""));
    assert_eq!(keys(&new), [""]);
}
