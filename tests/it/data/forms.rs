//! Changing the sources as Settings does. Nothing here connects to a server.

use std::fs;

use sidekicks::api::{Code, SourceEdit, SourceEntry, SourceReply, SourceRequest};

use super::request;
use crate::sandbox::{ALICE, Sandbox};

fn save(sandbox: &Sandbox, edit: &SourceEdit) -> Result<SourceEntry, Code> {
    match request(sandbox, SourceRequest::Save { edit: edit.clone() }).map_err(|it| it.code)? {
        SourceReply::Sources { mut sources, .. } => Ok(sources.remove(0)),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_stored_password_stays_with_its_server_and_goes_with_its_source() {
    let sandbox = Sandbox::new(&format!("# mine\n{ALICE}"));
    sandbox.ok(&["data", "sources"]);
    let keys = || fs::read_to_string(sandbox.path("data/keys.json")).unwrap();
    let mut edit = SourceEdit {
        name: "sales".into(),
        stamp: None,
        url: "postgres://me:pl%40nted@db.invalid/sales".into(),
        password: None,
        channels: Some(vec!["finance".into()]),
        functions: vec!["net".into()],
        agents: vec!["alice".into()],
    };
    let saved = save(&sandbox, &edit).unwrap();
    assert_eq!(
        (saved.url.as_str(), &saved.channels),
        ("postgres://me@db.invalid/sales", &edit.channels)
    );
    let file = fs::read_to_string(sandbox.config()).unwrap();
    assert!(
        file.starts_with("# mine") && file.contains("data") && !file.contains("nted"),
        "{file}"
    );
    assert!(keys().contains("pl@nted"));
    assert_eq!(save(&sandbox, &edit), Err(Code::SettingNameTaken));

    (edit.stamp, edit.url) = (Some(saved.stamp), format!("{}?sslmode=require", saved.url));
    let secured = save(&sandbox, &edit).unwrap();
    assert!(keys().contains("pl@nted"));
    assert_eq!(save(&sandbox, &edit), Err(Code::SettingConflict));

    request(&sandbox, SourceRequest::Remove { name: "sales".into(), stamp: secured.stamp })
        .unwrap();
    assert_eq!((keys().as_str(), sandbox.ok(&["data", "sources"]).as_str()), ("{}", ""));
}
