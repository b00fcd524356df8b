//! Proposed definitions at the terminal. Nothing waits for them, so one that gets no answer is kept.

use std::io::{self, IsTerminal};

use clap::Args;

use super::{Answered, Request, call, connect, counted};
use crate::api::{Answer, Code, Command, Definition, Problem, TermProposal};
use crate::cli::arguments::Approve;
use crate::cli::{Outcome, output, render, require_person, unexpected_reply};
use crate::ipc::Client;
use crate::paths::Paths;

#[derive(Args)]
pub(in crate::cli) struct Which {
    /// As `data proposals` lists them
    #[arg(value_name = "ID", required_unless_present = "all")]
    ids: Vec<String>,
    /// Every one that waits
    #[arg(long, conflicts_with = "ids")]
    all: bool,
}

pub(super) fn list(client: &mut Client, json: bool) -> Outcome {
    let proposals = waiting(client)?;
    if proposals.is_empty() && !json {
        output::notice("No proposal is waiting.");
    }
    print(&proposals, json)
}

pub(super) fn print(proposals: &[TermProposal], json: bool) -> Outcome {
    proposals
        .iter()
        .try_for_each(|it| if json { output::json(it) } else { output::line(&text(it)) })
}

pub(super) fn decide(
    paths: &Paths,
    Which { ids, all }: Which,
    verb: &str,
    request: impl FnOnce(Vec<String>) -> Request,
) -> Outcome {
    require_person()?;
    let mut client = connect(paths)?;
    let ids = if all { waiting(&mut client)?.into_iter().map(|it| it.id).collect() } else { ids };
    let count = ids.len();
    call(&mut client, request(ids))?;
    output::notice(&format!("{verb} {}.", counted(count)));
    Ok(())
}

/// Those of `ids` that still wait.
pub(in crate::cli) fn among(
    client: &mut Client,
    ids: &[String],
) -> Result<Vec<TermProposal>, Problem> {
    Ok(waiting(client)?.into_iter().filter(|it| ids.contains(&it.id)).collect())
}

/// Answers as `--approve` says, or else as the person does at the terminal, and says what is left waiting.
///
/// What standard output has not `shown` is shown on standard error.
pub(in crate::cli) fn settle(
    client: &mut Client,
    proposals: &[TermProposal],
    approve: Option<Approve>,
    shown: bool,
) -> Outcome {
    let can_ask =
        io::stdin().is_terminal() && io::stderr().is_terminal() && require_person().is_ok();
    let mut left = 0;
    for proposal in proposals {
        if !shown || (can_ask && approve.is_none()) {
            output::notice(&text(proposal));
        }
        let answer = match approve {
            Some(Approve::All) => Some(Answer::Allow),
            Some(Approve::None) => Some(Answer::Deny),
            None if can_ask => typed()?,
            None => None,
        };
        match answer {
            Some(answer) => give(client, proposal, answer)?,
            None => left += 1,
        }
    }
    if left > 0 {
        output::notice(&format!(
            "Waiting for your confirmation: {}. Review in the popover, or with `sidekicks approve ID` and `deny ID`.",
            counted(left)
        ));
    }
    Ok(())
}

fn typed() -> io::Result<Option<Answer>> {
    let line = output::prompt("Accept? [y/n, or Return to decide later] ")?.unwrap_or_default();
    Ok(crate::api::read_switch(&line).map(|yes| if yes { Answer::Allow } else { Answer::Deny }))
}

/// The popover may have answered first.
fn give(client: &mut Client, proposal: &TermProposal, answer: Answer) -> Result<(), Problem> {
    let verb = if answer == Answer::Allow { "Accepted" } else { "Rejected" };
    match client.call(Command::Answer { question: proposal.id.clone(), answer }) {
        Ok(_) => output::notice(&format!("{verb} “{}”.", proposal.meaning.term)),
        Err(problem) if problem.code == Code::QuestionGone => output::warning(&problem),
        Err(problem) => return Err(problem),
    }
    Ok(())
}

fn waiting(client: &mut Client) -> Result<Vec<TermProposal>, Problem> {
    match call(client, Request::Proposals)? {
        Answered::Proposals { proposals } => Ok(proposals),
        _ => Err(unexpected_reply()),
    }
}

fn text(proposal: &TermProposal) -> String {
    let (TermProposal { id, agent, .. }, Definition { term, kind, scope, .. }) =
        (proposal, &proposal.meaning);
    let heading = format!("{id}  {agent} proposes “{term}” ({}, {scope})", kind.name());
    render::lines([heading, render::indent(&proposal.evidence())])
}
