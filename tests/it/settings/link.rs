//! The link to the command line.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};
use sidekicks::api::Code;

use super::ask;
use crate::sandbox::{Running, SIDEKICKS, Sandbox, eventually};

const LINK: &str = "home/.local/bin/sidekicks";

fn link(sandbox: &Sandbox, on: Option<bool>) -> Result<Value, Code> {
    ask(sandbox, json!({"type": "link_command", "on": on})).map(|reply| reply["link"].clone())
}

#[test]
fn the_link_runs_the_program_and_tells_what_a_terminal_finds() {
    let mut sandbox = Sandbox::new("");
    sandbox.set_env("PATH", sandbox.expand("ROOT/first:ROOT/home/.local/bin:/usr/bin:/bin"));
    let _runtime = sandbox.serve();
    let linked = json!({"type": "linked", "path": "~/.local/bin/sidekicks"});
    assert_eq!(link(&sandbox, None).unwrap()["type"], "absent");
    assert_eq!([true, true].map(|on| link(&sandbox, Some(on)).unwrap()), [linked.clone(), linked]);
    for arguments in [&["status"][..], &["autostart", "status"]] {
        Running::start(sandbox.program(sandbox.path(LINK)).args(arguments)).wait().assert(0, &[]);
    }

    let other = sandbox.script("first/sidekicks", "#!/bin/sh\n");
    assert_eq!(link(&sandbox, None).unwrap()["other"], other.to_str().unwrap());
    fs::remove_file(&other).unwrap();
    symlink(SIDEKICKS, &other).unwrap();
    assert_eq!(link(&sandbox, Some(false)), Ok(json!({"type": "installed", "path": other})));
    assert!(!sandbox.path(LINK).is_symlink());
}

#[test]
fn only_the_link_of_a_copy_that_has_gone_is_replaced() {
    let sandbox = Sandbox::new("");
    let _runtime = sandbox.serve();
    let path = sandbox.write(LINK, "mine");
    assert_eq!(link(&sandbox, Some(true)), Err(Code::LinkTaken));
    assert_eq!(link(&sandbox, Some(false)).unwrap()["type"], "absent");
    assert_eq!(fs::read_to_string(&path).unwrap(), "mine");

    let copy = sandbox.write("old/sidekicks", "");
    for target in [sandbox.path("unplugged/tool"), copy.clone()] {
        fs::remove_file(&path).unwrap();
        symlink(&target, &path).unwrap();
        assert_eq!(link(&sandbox, Some(true)), Err(Code::LinkTaken));
        link(&sandbox, Some(false)).unwrap();
        assert_eq!(fs::read_link(&path).unwrap(), target);
    }
    fs::remove_file(copy).unwrap();
    assert_eq!(link(&sandbox, Some(true)).unwrap()["type"], "off_path");

    fs::remove_dir_all(sandbox.path("home/.local/bin")).unwrap();
    sandbox.write("home/.local/bin", "no folder");
    assert_eq!(link(&sandbox, Some(true)), Err(Code::LinkFailed));
}

#[test]
fn a_copy_that_gatekeeper_made_is_not_linked() {
    let sandbox = Sandbox::new("");
    let copy = sandbox.path("AppTranslocation/sidekicks");
    fs::create_dir(sandbox.path("AppTranslocation")).unwrap();
    assert!(sandbox.program("cp").arg(SIDEKICKS).arg(&copy).status().unwrap().success());
    let _runtime = Running::start(sandbox.program(copy).arg("serve"));
    eventually("it runs", || sandbox.run(&["status"]).status == Some(0));
    assert_eq!(link(&sandbox, Some(true)), Err(Code::LinkTemporary));
}
