//! The runtime hosts the built-in agent like any other.

use std::fs;

use serde_json::json;
use sidekicks::api::Command;

use super::server::{Answer, Server, obey, words};
use super::{bob, configuration, lent};
use crate::sandbox::{eventually, files_in, pid_of, signal};
use crate::schema;

#[test]
fn it_answers_with_its_instructions_and_its_servers_and_no_warning() {
    let server = Server::obedient();
    let sandbox = bob(&server, "instructions: Be brief., tools: [sums]", &lent::sums());
    let ran = sandbox.run(&["ask", "hello"]);
    assert_eq!(ran.stdout, "You said: hello\n");
    let is_routine = |line: &str| line.starts_with("Starting") || line.starts_with("Context:");
    assert!(ran.stderr.lines().all(is_routine), "{ran:?}");
    assert_eq!(server.last().body.to_string().matches("Be brief.").count(), 1);
    assert_eq!(sandbox.ask(r#"call add {"a": 1, "b": 2}"#), "The tool said: 3");
    assert_eq!(sandbox.status()["problems"], json!([]));
    sandbox.ok(&["quit"]);
    schema::assert_valid(&sandbox);
}

#[test]
fn it_is_given_attachments_and_reads_those_that_come_as_links() {
    let server = Server::obedient();
    let sandbox = bob(&server, "", "");
    fs::write(sandbox.path("dot.gif"), b"GIF89a").unwrap();
    fs::write(sandbox.path("old menu.txt"), b"caf\xe9").unwrap();
    let files = ["-f", "work/notes.txt", "-f", "dot.gif", "-f", "old menu.txt"];
    sandbox.ok(&[&["ask", "look"], &files[..]].concat());
    let request = server.last();
    assert!(request.said().contains("notes.txt\">\none\ntwo\nthree\n"), "{}", request.said());
    assert!(request.body.to_string().contains("data:image/gif;base64,R0lGODlh"));

    let link = request.said().lines().last().unwrap();
    let read = |path: &str| sandbox.ask(&format!("call read {}", json!({"path": path})));
    assert_eq!(read(link), "The tool said: café");
    let all = sandbox.paths().attachments();
    assert!(read(all.to_str().unwrap()).contains("outside your folder"));
}

#[test]
fn a_session_s_file_goes_with_its_topic_and_with_its_channel() {
    let server = Server::obedient();
    let sandbox = bob(&server, "", "");
    let remembers = |word: &str| {
        let files = files_in(&sandbox.paths().instance().join("sessions"));
        files.values().any(|bytes| String::from_utf8_lossy(bytes).contains(word))
    };
    sandbox.ask("quince");
    sandbox.ask("more");
    assert!(remembers("quince"));
    sandbox.client().call(Command::NewTopic { channel: "general".into() }).unwrap();
    sandbox.ask("medlar");
    assert_eq!((remembers("quince"), remembers("medlar")), (false, true));
    sandbox.client().call(Command::DeleteChannel { channel: "general".into() }).unwrap();
    assert!(!remembers("medlar"));
}

#[test]
fn edits_and_commands_go_through_the_broker() {
    let server = Server::obedient();
    let sandbox = bob(&server, "", "");
    let calls = [
        r#"call edit {"path": "made", "new_text": "a"}"#,
        r#"call run {"command": "echo b >> made"}"#,
    ];
    for call in calls {
        sandbox.run(&["ask", call]).assert(0, &["Not allowed"]);
    }
    assert!(!sandbox.path("work/made").exists());
    for call in calls {
        sandbox.ok(&["ask", "--approve", "all", call]);
    }
    assert_eq!(fs::read_to_string(sandbox.path("work/made")).unwrap(), "ab\n");
}

#[test]
fn a_failure_keeps_the_words_and_crosses_as_its_own_problem() {
    let server = Server::start(|request| match request.said() {
        "fail" => {
            Answer::events(&[words("So far"), json!({"error": {"message": "The host fell over"}})])
        }
        _ => obey(request),
    });
    let sandbox = bob(&server, "", "");
    sandbox.run(&["ask", "fail"]).assert(1, &["work failed to answer", "The host fell over"]);
    let reply = &sandbox.history("general")[1];
    assert_eq!(
        [&reply["text"], &reply["status"], &reply["problem"]["code"]],
        ["So far", "failed", "provider_failed"]
    );

    let mut ask = sandbox.spawn(&["ask", "hang"]);
    ask.expect("So far");
    assert_eq!(ask.interrupt().status, Some(130));
    eventually("the request is closed", || server.hang_ups() == 1);
}

#[test]
fn it_remembers_after_a_quit_and_after_a_kill_while_the_file_is_broken() {
    let server = Server::obedient();
    let sandbox = bob(&server, "", "");
    sandbox.ask("first");
    sandbox.ok(&["quit"]);
    sandbox.ask("second");

    sandbox.write_config("agents: [");
    eventually("the fault is listed", || sandbox.status()["problems"] != json!([]));
    let pid = pid_of(&sandbox.agent("bob"));
    signal(pid, rustix::process::Signal::KILL);
    eventually("it has been restarted", || {
        sandbox.agent("bob")["pid"].as_u64().is_some_and(|new| new != u64::from(pid))
    });
    sandbox.ask("third");
    let asked: Vec<_> = server.last().conversation().into_iter().step_by(2).collect();
    assert_eq!(asked, ["user: first", "user: second", "user: third"]);
}

#[test]
fn a_change_of_its_provider_restarts_it() {
    let (first, second) = (Server::obedient(), Server::obedient());
    let sandbox = bob(&first, "", "");
    sandbox.ask("first");
    let pid = sandbox.agent("bob")["pid"].clone();
    sandbox.write_config(&configuration(&second, "", ""));
    eventually("it has been stopped", || sandbox.agent("bob")["pid"] != pid);
    sandbox.ask("second");
    assert_eq!((first.completions().len(), second.last().conversation().len()), (1, 3));
}

#[test]
fn each_channel_has_its_own_model_and_keeps_it() {
    let listing = json!({"data": [{"id": "small"}, {"id": "large", "context_length": 1500}]});
    let server = Server::obedient().listing(Answer::json(200, listing));
    let sandbox = bob(&server, "", "");
    sandbox
        .write_config(&configuration(&server, "", "").replace("channels:", "channels:\n  shop:"));
    eventually("the models are offered", || {
        sandbox.ok(&["options", "-c", "shop"]).contains("large")
    });
    sandbox.run(&["options", "-c", "shop", "model", "large"]).assert(0, &[]);
    sandbox.ok(&["quit"]);

    let long = "word ".repeat(250);
    for (channel, model) in [("general", "small"), ("shop", "large")] {
        sandbox.ok(&["ask", "-c", channel, &long]);
        assert_eq!(server.last().body["model"], model);
    }
    let ran = sandbox.run(&["ask", "-c", "shop", &long]);
    ran.assert(0, &["oldest messages were dropped"]);
    assert!(!ran.stdout.contains("dropped"));
}
