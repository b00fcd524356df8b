//! Running servers, and pasted keys.

use serde_json::json;
use sidekicks::api::{Code, ModelList, PastedKey};

use super::*;
use crate::builtin::server::{Answer, Server};
use crate::sandbox::files_in;

const KEY: &str = "sk-proj-planted-41d7c09be2";

fn listing(ids: &[&str]) -> Server {
    Server::obedient().listing(Answer::json(200, json!({ "data": ids })))
}

fn model(provider: &str, model: &str) -> AgentPick {
    AgentPick::Model { provider: provider.into(), model: model.into() }
}

fn with_openai_at(server: &Server, more: &str) -> Sandbox {
    computer(Some(&format!("providers:\n  openai: {{ base_url: \"{}\"{more} }}\n", server.url())))
}

fn test_key(sandbox: &Sandbox, key: Option<&str>) -> Result<Reply, Problem> {
    let key = key.map(|key| PastedKey(key.into()));
    sandbox.client().call(Command::TestKey { provider: "openai".into(), key })
}

/// The names of the files that hold the key.
fn holders(sandbox: &Sandbox) -> Vec<String> {
    let files = files_in(&sandbox.path("")).into_iter();
    let holding = files.filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains(KEY));
    holding.map(|(path, _)| path.file_name().unwrap().to_string_lossy().into()).collect()
}

#[test]
fn a_running_server_is_found_where_its_variable_says_and_answers() {
    let (ollama, studio) = (listing(&["qwen3:4b", "nomic-embed-text", "gemma3:1b"]), listing(&[]));
    let mut sandbox = computer(Some(""));
    sandbox.set_env("OLLAMA_HOST", ollama.url().trim_start_matches("http://"));
    sandbox.set_env("SIDEKICKS_LMSTUDIO_HOST", studio.url());
    let _runtime = sandbox.serve();
    let found: Vec<_> =
        survey(&sandbox).servers.into_iter().map(|it| (it.title, it.models)).collect();
    let models = ModelList {
        ids: vec!["gemma3:1b".into(), "qwen3:4b".into()],
        suggested: Some("qwen3:4b".into()),
    };
    let none = ModelList { ids: vec![], suggested: None };
    assert_eq!(found, [("Ollama".into(), models), ("LM Studio".into(), none)]);
    assert_eq!(ollama.requests()[0].path, "/v1/models");

    assert_eq!(pick(&sandbox, model("ollama", "gemma3:1b"), None).unwrap(), "ollama in general");
    assert!(sandbox.ask("Hello").ends_with("Hello"));
    assert_eq!(ollama.last().body["model"], "gemma3:1b");
    assert_eq!(pick(&sandbox, model("ollama", "qwen3:4b"), None).unwrap(), "ollama-2 in general");
    assert_eq!(pick(&sandbox, model("ollama", "gemma3:1b"), None).unwrap(), "ollama in general");
}

#[test]
fn a_server_that_hangs_or_is_something_else_is_not_offered() {
    let hangs = Server::obedient().listing(Answer::events(&[]).endless(" "));
    let (other, unasked) = (Server::obedient().listing(Answer::raw("<html>")), listing(&["m"]));
    let mut sandbox = computer(Some(&format!(
        "providers:\n  ollama: {{ base_url: \"{}\" }}\n  lmstudio: {{ base_url: \"{}\" }}\n",
        hangs.url(),
        other.url()
    )));
    sandbox.set_env("OLLAMA_HOST", unasked.url());
    let _runtime = sandbox.serve();
    assert_eq!(survey(&sandbox).servers, []);
    assert_eq!([&hangs, &other, &unasked].map(|it| it.requests().len()), [1, 1, 0]);
}

#[test]
fn a_key_that_works_is_kept_in_the_key_store_alone() {
    let server = listing(&["o9", "gpt-5-mini"]);
    let sandbox = with_openai_at(&server, "");
    let _runtime = sandbox.serve();
    let Ok(Reply::Models(models)) = test_key(&sandbox, Some(&format!(" \"{KEY}\"\r\n"))) else {
        panic!("the key was refused");
    };
    assert_eq!(models.suggested.as_deref(), Some("gpt-5-mini"));
    assert_eq!(pick(&sandbox, model("openai", "o9"), None).unwrap(), "openai in general");
    assert!(sandbox.ask(&format!("Mine is {KEY}")).ends_with("Mine is ********"));
    assert_eq!(server.last().headers["authorization"], format!("Bearer {KEY}"));
    assert!(survey(&sandbox).providers.iter().any(|it| it.name == "openai" && it.has_key));
    assert_eq!(test_key(&sandbox, None), Ok(Reply::Models(models)));
    sandbox.ok(&["quit"]);
    assert_eq!(holders(&sandbox), ["keys.json"]);
}

#[test]
fn a_key_that_is_refused_is_neither_kept_nor_repeated() {
    let server = Server::obedient().listing(Answer::error(401, &format!("Incorrect key {KEY}")));
    let sandbox = with_openai_at(&server, "");
    let _runtime = sandbox.serve();
    assert_eq!(test_key(&sandbox, Some("two words")).unwrap_err().code, Code::KeyMalformed);
    assert!(server.requests().is_empty());
    let problem = test_key(&sandbox, Some(KEY)).unwrap_err();
    assert_eq!(problem.title(), "OpenAI didn't accept this key.");
    assert!(problem.details.ends_with("Incorrect key ********"), "{problem}");
    sandbox.ok(&["quit"]);
    assert_eq!(holders(&sandbox), [""; 0]);
}

#[test]
fn a_key_that_the_configuration_would_overrule_is_not_taken() {
    let server = listing(&["o9"]);
    let sandbox = with_openai_at(&server, ", api_key: mine");
    let _runtime = sandbox.serve();
    assert_eq!(test_key(&sandbox, Some(KEY)).unwrap_err().code, Code::SetupKeyConfigured);
    test_key(&sandbox, None).unwrap();
    assert_eq!(server.requests()[0].headers["authorization"], "Bearer mine");
}
