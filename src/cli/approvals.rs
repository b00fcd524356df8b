//! `sidekicks approvals`, `approve`, `deny` and `revoke`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::arguments::Approvals;
use super::{Outcome, output, render, require_person, status, unexpected_reply};
use crate::api::{Answer, Asks, Code, Command, Decision, Field, Problem, Question, Reply, Rule};
use crate::ipc::{BrokenConfig, Client};
use crate::paths::Paths;

pub(super) fn list(paths: &Paths, options: &Approvals) -> Outcome {
    let mut client = Client::connect_or_start(paths, BrokenConfig::Refuse)?;
    let (rows, nothing): (Vec<(Value, String)>, _) = if let Some(limit) = options.log {
        let Reply::Decisions(decisions) = client.call(Command::Decisions { limit })? else {
            return Err(unexpected_reply().into());
        };
        (
            decisions.iter().map(|it| (json!(it), decision(it))).collect(),
            "Nothing has been decided yet.",
        )
    } else if options.rules {
        (
            status::of(&mut client)?.rules.iter().map(|it| (json!(it), rule(it))).collect(),
            "Nothing is allowed for always.",
        )
    } else {
        (
            status::of(&mut client)?.questions.iter().map(|it| (json!(it), question(it))).collect(),
            "No question is open.",
        )
    };
    if rows.is_empty() && !options.json {
        output::notice(nothing);
    }
    rows.iter().try_for_each(
        |(json, text)| if options.json { output::json(json) } else { output::line(text) },
    )
}

pub(super) fn approve(paths: &Paths, id: String, always: bool, fields: &[String]) -> Outcome {
    require_person()?;
    let mut client = connect(paths, &id)?;
    let answer = match (always, fields) {
        (true, _) => Answer::Always,
        (false, []) => Answer::Allow,
        (false, typed) => {
            let question = status::of(&mut client)?.questions.into_iter().find(|it| it.id == id);
            let fields = match question.ok_or(Problem::new(Code::QuestionGone))?.asks {
                Asks::Form { fields } => fields,
                _ => Vec::new(),
            };
            fill_in(&fields, typed)
                .map_err(|reason| Problem::new(Code::AnswerInvalid).with("reason", reason))?
        }
    };
    client.call(Command::Answer { question: id, answer })?;
    Ok(())
}

pub(super) fn deny(paths: &Paths, id: String) -> Outcome {
    connect(paths, &id)?.call(Command::Answer { question: id, answer: Answer::Deny })?;
    Ok(())
}

pub(super) fn revoke(paths: &Paths, id: String) -> Outcome {
    Client::connect_or_start(paths, BrokenConfig::Refuse)?.call(Command::Revoke { rule: id })?;
    Ok(())
}

/// Only a proposed definition outlives its runtime, so none is started for another answer.
fn connect(paths: &Paths, id: &str) -> Result<Client, Problem> {
    if id.starts_with(crate::api::TermProposal::ID_PREFIX) {
        return Client::connect_or_start(paths, BrokenConfig::Refuse);
    }
    Client::connect(paths)?.ok_or(Code::QuestionGone.into())
}

fn fill_in(fields: &[Field], typed: &[String]) -> Result<Answer, String> {
    let pairs =
        typed.iter().map(|pair| pair.split_once('=').ok_or(format!("“{pair}” isn't NAME=VALUE.")));
    let mut given = pairs.collect::<Result<BTreeMap<_, _>, _>>()?;
    let texts: Vec<_> =
        fields.iter().map(|field| given.remove(field.name.as_str()).unwrap_or_default()).collect();
    if let Some(stray) = given.keys().next() {
        return Err(format!("there is no field “{stray}”."));
    }
    let mut values = BTreeMap::new();
    for (field, text) in fields.iter().zip(texts) {
        values.extend(field.read(text)?.map(|value| (field.name.clone(), value)));
    }
    Ok(Answer::Submit(values))
}

fn question(question: &Question) -> String {
    let how = match &question.asks {
        Asks::Permission { always: Some(scope), .. } => {
            format!("--always would allow {scope} there.")
        }
        Asks::Form { fields } => render::lines(
            fields.iter().map(|it| format!("--field {}=…  {}", it.name, render::field(it))),
        ),
        Asks::Login { .. } => format!("Run: sidekicks login {}", question.agent),
        _ => String::new(),
    };
    render::lines([
        format!("{}  {}", question.id, render::question(question)),
        render::indent(&how),
    ])
}

fn rule(rule: &Rule) -> String {
    format!("{}  {} may use {} in {}", rule.id, rule.agent, rule.scope, rule.folder)
}

fn decision(decision: &Decision) -> String {
    let Decision { at, channel, agent, title, outcome, by, .. } = decision;
    format!(
        "{}  {} by {}  {agent} in #{channel}: {title}",
        output::time(*at),
        output::name(outcome),
        output::name(by)
    )
}
