//! Where keys come from, and where they must never go.

use serde_json::json;

use super::client::Client;
use super::server::{Answer, Server, obey, words};
use super::{KEY, bob};
use crate::sandbox::{Sandbox, files_in};

#[test]
fn a_key_that_the_server_echoes_goes_nowhere() {
    let server = Server::start(|request| match request.said() {
        "error" => Answer::error(401, &format!("Incorrect API key provided: {KEY}")),
        "inside" => {
            Answer::events(&[words("So far"), json!({"error": format!("No such key as {KEY}")})])
        }
        _ => Answer::stream(
            &[words("It is "), words(&KEY[..9]), words(&KEY[9..]), words(".")],
            "stop",
        ),
    })
    .listing(Answer::error(401, KEY));
    let sandbox = bob(&server, "", "");
    let asked = ["error", "inside", "words"].map(|prompt| sandbox.run(&["ask", prompt]));
    asked[0].assert(1, &["didn't accept the API key", "provided: ********"]);
    assert_eq!(asked[2].stdout, "It is ********.\n");
    let commands = [
        &["check"][..],
        &["doctor"],
        &["status", "--json"],
        &["history", "general", "--json"],
        &["provider", "models", "work"],
        &["provider", "list"],
        &["quit"],
    ];
    for ran in asked.into_iter().chain(commands.map(|command| sandbox.run(command))) {
        assert!(!format!("{ran:?}").contains(&KEY[9..]), "{ran:?}");
    }
    for (path, bytes) in files_in(&sandbox.path("data")) {
        assert!(!String::from_utf8_lossy(&bytes).contains(&KEY[9..]), "{}", path.display());
    }
}

#[test]
fn a_provider_cannot_hand_its_key_to_a_command() {
    let server = Server::start(|request| match request.has_result() {
        false => Answer::calls(&[(
            "run",
            &json!({"command": format!("echo '{KEY}' > seen")}).to_string(),
        )]),
        true => obey(request),
    });
    let sandbox = bob(&server, "", "");
    Client::start(&sandbox).ask("go");
    assert_eq!(std::fs::read_to_string(sandbox.path("work/seen")).unwrap(), "********\n");
}

#[test]
fn doctor_names_a_preset_that_lacks_its_key() {
    let mut sandbox = Sandbox::new("agents: { bob: { provider: groq } }");
    let ran = sandbox.run(&["doctor"]);
    assert!(ran.status == Some(1) && ran.stdout.contains("set-key groq"), "{ran:?}");
    sandbox.set_env("GROQ_API_KEY", KEY);
    sandbox.ok(&["doctor"]);
}

#[test]
fn no_key_reaches_a_command_or_another_provider() {
    let (server, other) = (Server::obedient(), "other-key-0123456789");
    let mut sandbox = bob(&server, "", &format!("  openai: {{ api_key: {other} }}"));
    sandbox.set_env("GROQ_API_KEY", "gsk_0123456789");
    sandbox.set_env("WRAPPED", format!("Bearer {KEY}"));
    sandbox.set_env("HARMLESS", "yes");
    sandbox.ok(&["ask", "--approve", "all", r#"call run {"command": "env > seen"}"#]);
    let seen = std::fs::read_to_string(sandbox.path("work/seen")).unwrap();
    assert!(
        seen.contains("HARMLESS=yes")
            && !["sk-planted", "gsk_", other].iter().any(|key| seen.contains(key)),
        "{seen}"
    );

    let file = sandbox.write("work/.env", &format!("KEY={other}\n"));
    assert_eq!(sandbox.ask(r#"call read {"path": ".env"}"#), "The tool said: KEY=********");
    sandbox.ok(&[
        "ask",
        "--approve",
        "all",
        r#"call edit {"path": ".env", "new_text": "KEY=********"}"#,
    ]);
    assert!(std::fs::read_to_string(file).unwrap().contains(other));
    sandbox.ask(&format!("Is {other} a key?"));
    assert!(!format!("{:?}", server.requests()).contains(other));
}

#[test]
fn a_redirect_is_followed_only_within_the_same_server() {
    let elsewhere = Server::obedient();
    let away = format!("location: {}/v1/chat/completions", elsewhere.url());
    let server = Server::start(move |request| match (request.said(), request.path.as_str()) {
        ("away", _) => Answer::error(307, "Moved").header(&away),
        (_, "/v1/chat/completions") => Answer::error(308, "Moved").header("location: /v2"),
        _ => obey(request),
    });
    let sandbox = bob(&server, "", "");
    let mut client = Client::start(&sandbox);
    assert_eq!(
        [client.ask("near"), client.prompt("away")],
        ["You said: near", "provider_redirect"]
    );
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn a_proxy_is_used_and_never_for_loopback() {
    let (server, proxy) =
        (Server::obedient(), Server::start(|request| Answer::text(&request.path)));
    let mut sandbox = bob(&server, "", "");
    sandbox.set_env("HTTP_PROXY", proxy.url());
    assert_eq!(Client::start(&sandbox).ask("hello"), "You said: hello");
    assert!(proxy.requests().is_empty());

    // The name is reserved, and only the proxy ever sees it.
    sandbox.write_config("agents: { bob: { provider: far, model: m } }\nproviders: { far: { base_url: 'http://models.invalid/v1' } }");
    assert_eq!(Client::start(&sandbox).ask("hello"), "http://models.invalid/v1/chat/completions");
}

#[test]
fn a_key_may_be_known_only_to_the_login_shell() {
    let server = Server::obedient();
    let mut sandbox = Sandbox::new(&super::configuration(&server, "", ""));
    sandbox.write("work/empty", "");
    let shell = sandbox.script(
        "login",
        &format!(
            "#!/bin/sh\nexport WORK_KEY={KEY}\nfor last; do :; done\nexec /bin/sh -c \"$last\"\n"
        ),
    );
    sandbox.set_env("SHELL", shell);
    sandbox.ask("hosted");
    Client::start(&sandbox).ask("alone");
    assert_eq!(
        Vec::from_iter(server.completions().iter().map(|it| &it.headers["authorization"][7..])),
        [KEY; 2]
    );
}

#[test]
fn the_usual_variable_of_a_preset_does_not_follow_it_to_another_address() {
    let server = Server::start(|_| Answer::error(401, "Who are you?"));
    let provider = format!("providers: {{ openai: {{ base_url: '{}/v1' }} }}", server.url());
    let mut sandbox =
        Sandbox::new(&format!("agents: {{ bob: {{ provider: openai, model: m }} }}\n{provider}"));
    sandbox.set_env("OPENAI_API_KEY", KEY);
    sandbox.set_env("GEMINI_API_KEY", "another");
    sandbox.run(&["ask", "hello"]).assert(1, &["needs an API key", "set-key openai"]);
    assert!(!format!("{:?}", server.requests()).contains(KEY));
    assert!(
        sandbox
            .ok(&["provider", "list", "--json"])
            .contains(r#"googleapis.com","key":"GEMINI_API_KEY"}"#)
    );
}

#[test]
fn a_key_is_tested_stored_used_for_its_own_address_and_removed() {
    use std::os::unix::fs::PermissionsExt;

    let server = Server::obedient().listing(Answer::error(401, "Wrong"));
    let configuration =
        |server: &Server| super::configuration(server, "", "").replace("api_key: ${WORK_KEY}", "");
    let sandbox = Sandbox::new(&configuration(&server));
    sandbox.write("work/empty", "");
    let set = |key: &str| sandbox.pipe(&["provider", "set-key", "Work"], key.as_bytes());
    let file = sandbox.path("data/keys.json");
    set("two words").assert(2, &["isn't an API key"]);
    set("wrong-key").assert(1, &["didn't accept"]);
    assert!(!file.exists());

    let server =
        server.listing(Answer::json(200, json!({"data": [{"id": "small"}, {"id": "large"}]})));
    let mut client = Client::start(&sandbox);
    let mut sent = |server: &Server| {
        client.ask("hello");
        server.last().headers.remove("authorization")
    };
    set(&format!("{KEY}\r\n")).assert(0, &["Models: 2"]);
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(sent(&server), Some(format!("Bearer {KEY}")));
    assert_eq!(sandbox.ok(&["provider", "models", "work"]), "small\nlarge\n");

    let moved = Server::obedient();
    sandbox.write_config(&configuration(&moved));
    sandbox.ask("hello");
    assert!(!moved.last().headers.contains_key("authorization"));

    sandbox.write_config(&configuration(&server));
    sandbox.run(&["provider", "remove-key", "work"]).assert(0, &["Removed"]);
    assert_eq!(sent(&server), None);
    let mistaken = sandbox.run(&["provider", "set-key", KEY]);
    assert!(mistaken.status == Some(2) && !mistaken.stderr.contains(KEY));
}

/// A Mac trusts only its Keychain's certificates.
#[cfg(target_os = "linux")]
#[test]
fn over_https_the_key_goes_only_to_a_server_that_the_system_trusts() {
    use crate::sandbox::{Running, wait_for};

    const FRONT: &str = r#"
        const { readFileSync: read, writeFileSync: write } = require("node:fs");
        const relay = (outer) => outer.on("error", () => {}).pipe(require("node:net").connect(process.argv[1], "127.0.0.1")).pipe(outer);
        const front = require("node:tls").createServer({ key: read("key.pem"), cert: read("cert.pem") }, relay);
        front.listen(0, "127.0.0.1", () => write("port", String(front.address().port)));
    "#;
    const CERTIFY: &str = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test \
                           -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
    let server = Server::obedient();
    let mut sandbox = bob(&server, "", "");
    Running::start(sandbox.program("openssl").args(CERTIFY.split(' '))).wait().assert(0, &[]);
    let url = server.url();
    let _front = Running::start(sandbox.program(crate::installed::node()).args([
        "-e",
        FRONT,
        url.rsplit(':').next().unwrap(),
    ]));
    let port: u16 = wait_for("TLS is served", || {
        std::fs::read_to_string(sandbox.path("port")).ok()?.parse().ok()
    });
    sandbox.write_config(
        &super::configuration(&server, "", "").replace(&url, &format!("https://127.0.0.1:{port}")),
    );

    assert_eq!(Client::start(&sandbox).prompt("hello"), "provider_unreachable");
    assert!(server.requests().is_empty());
    sandbox.set_env("SSL_CERT_FILE", sandbox.path("cert.pem"));
    assert_eq!(Client::start(&sandbox).ask("hello"), "You said: hello");
}
