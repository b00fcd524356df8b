//! `sidekicks task`.

mod arguments;
mod wording;

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use serde_json::json;

pub(super) use arguments::Task;

use super::{FAILED, Failure, Outcome, output, render, require_person, status, unexpected_reply};
use crate::api::{
    Code, Command, Event, MAX_SPEC_BYTES, Problem, Reply, TaskCommand, TaskDetail, TaskSource,
    TaskState, TaskSummary,
};
use crate::ipc::{BrokenConfig, Client};
use crate::paths::{self, Paths};
use arguments::{Named, New, Role, Shown};
use wording::{describe, fate_of_note, next_step, standing, terms, to_json, trace_entry};

/// A connection to the runtime, for its tasks.
struct Desk(Client);

pub(super) fn run(paths: &Paths, action: Task) -> Outcome {
    if action.is_the_persons() {
        require_person()?;
    }
    let mut desk = Desk(Client::connect_or_start(paths, BrokenConfig::Refuse)?);
    let command = match action {
        Task::New(new) => return desk.create(new),
        Task::List { json } => return desk.list(wants_json(json)),
        Task::Show(Shown { id, json }) => {
            let task = desk.task(TaskCommand::Show { id })?;
            return if wants_json(json) {
                output::json(&to_json(&task, &task.summary))
            } else {
                output::line(&describe(&task))
            };
        }
        Task::Edit { id, spec, target } => return desk.edit(id, spec, target),
        Task::Wait(Named { id }) => return desk.wait(id),
        Task::Diff(Named { id }) => {
            let Reply::TaskPatch(patch) = desk.call(TaskCommand::Patch { id })? else {
                return Err(unexpected_reply().into());
            };
            return output::text(&patch);
        }
        Task::Trace(Shown { id, json }) => return desk.trace(id, wants_json(json)),
        Task::Pr(Named { id }) => {
            return output::line(
                &desk.task(TaskCommand::PullRequest { id })?.pull_request.unwrap_or_default(),
            );
        }
        Task::Approve(Named { id }) => TaskCommand::Approve { id, seen: None },
        Task::Pause(Named { id }) => TaskCommand::Pause { id },
        Task::Resume(Named { id }) => TaskCommand::Resume { id },
        Task::Note { id, text, more, role } => {
            let (text, part) = ([vec![text], more].concat().join(" "), role.map(Role::part));
            let task = desk.task(TaskCommand::Note { id, text, part })?.summary;
            output::notice(&render::lines([standing(&task), fate_of_note(&task)]));
            return Ok(());
        }
        Task::Merge(Named { id }) => TaskCommand::Merge { id },
        Task::Discard { id, yes } => {
            if !yes {
                confirm_discarding(&desk.task(TaskCommand::Show { id: id.clone() })?.summary)?;
            }
            TaskCommand::Discard { id }
        }
    };
    output::notice(&standing(&desk.task(command)?.summary));
    Ok(())
}

impl Desk {
    fn call(&mut self, action: TaskCommand) -> Result<Reply, Problem> {
        self.0.call(Command::Task { action })
    }

    fn task(&mut self, action: TaskCommand) -> Result<TaskDetail, Problem> {
        match self.call(action)? {
            Reply::Task(task) => Ok(*task),
            _ => Err(unexpected_reply()),
        }
    }

    fn create(&mut self, New { repo, spec, channel, target, approve, text }: New) -> Outcome {
        let source = match (spec, channel) {
            (Some(file), _) => TaskSource::Spec { text: read_spec(&file)? },
            (None, Some(channel)) => TaskSource::Conversation { channel, text: text.join(" ") },
            (None, None) => TaskSource::Sentence { text: text.join(" ") },
        };
        let repo = std::path::absolute(paths::expand_home(&repo))?.to_string_lossy().into();
        let task = self.task(TaskCommand::New { repo, source, target, approve })?;
        output::notice(&render::lines([
            standing(&task.summary),
            terms(&task),
            next_step(&task.summary),
        ]));
        output::line(&task.summary.id)
    }

    fn edit(&mut self, id: String, spec: Option<PathBuf>, target: Option<String>) -> Outcome {
        let spec = spec.map(|file| read_spec(&file)).transpose()?;
        let target = target.map(|target| TaskCommand::SetTarget { id: id.clone(), target });
        let mut commands =
            target.into_iter().chain(spec.map(|spec| TaskCommand::EditSpec { id, spec }));
        let last = commands.try_fold(None, |_, command| self.task(command).map(Some))?;
        last.iter().for_each(|task| {
            output::notice(&render::lines([standing(&task.summary), terms(task)]))
        });
        Ok(())
    }

    fn list(&mut self, json: bool) -> Outcome {
        let Reply::Tasks(tasks) = self.call(TaskCommand::List)? else {
            return Err(unexpected_reply().into());
        };
        if tasks.is_empty() && !json {
            output::notice("There are no tasks.");
        }
        tasks.iter().try_for_each(|task| match json {
            true => output::json(&to_json(task, task)),
            false => output::line(&format!(
                "{}  {:<11}  {}  ({})",
                task.id,
                output::name(task.state),
                task.title,
                task.repo
            )),
        })
    }

    fn wait(&mut self, id: String) -> Outcome {
        let id = self.task(TaskCommand::Show { id })?.summary.id;
        let mut live = status::subscribe(&mut self.0)?;
        loop {
            if let Some(task) = live.tasks.iter().find(|task| task.id == id && !task.busy) {
                task.reason.iter().for_each(|reason| output::notice(&output::describe(reason)));
                output::line(&output::name(task.state))?;
                let is_held_up = matches!(task.state, TaskState::Paused | TaskState::NeedsHuman);
                return if is_held_up { Err(Failure::Status(FAILED)) } else { Ok(()) };
            }
            if let event @ (Event::Snapshot(_) | Event::Task(_)) = self.0.next_event()? {
                live.apply(&event);
            }
        }
    }

    fn trace(&mut self, id: String, json: bool) -> Outcome {
        let trace_id = self.task(TaskCommand::Show { id: id.clone() })?.trace_id;
        let Reply::TaskTrace(entries) = self.call(TaskCommand::Trace { id })? else {
            return Err(unexpected_reply().into());
        };
        if !json {
            output::notice(&format!("Its lines in the runtime's log are marked {trace_id}."));
        }
        entries.iter().try_for_each(|entry| {
            let mut object = json!(entry);
            object["trace_id"] = trace_id.as_str().into();
            if json { output::json(&object) } else { output::line(&trace_entry(entry)) }
        })
    }
}

fn wants_json(is_asked_for: bool) -> bool {
    is_asked_for || !io::stdout().is_terminal()
}

/// Read here, since only this process can open its own standard input and a shell's `<(…)`.
fn read_spec(file: &Path) -> Result<String, Problem> {
    let read = || {
        let source: Box<dyn Read> = match file.to_str() {
            Some("-") => Box::new(io::stdin()),
            _ => Box::new(std::fs::File::open(paths::expand_home(file))?),
        };
        // UTF-16 takes twice the room, and the runtime refuses what is still too long.
        let mut bytes = Vec::new();
        source.take(2 * MAX_SPEC_BYTES as u64 + 4).read_to_end(&mut bytes)?;
        crate::files::decode(&bytes)
    };
    read().map_err(|error| {
        Problem::new(Code::TaskSpecUnreadable).with("file", file.display()).because(error)
    })
}

/// A script has no terminal, and its command is its confirmation. The work stays under a ref either way.
fn confirm_discarding(task: &TaskSummary) -> Outcome {
    let question =
        format!("Discard task {}, “{}”, with its worktree and branch? [y/N] ", task.id, task.title);
    if !io::stderr().is_terminal()
        || output::prompt(&question)?.is_none_or(|it| output::is_yes(&it))
    {
        return Ok(());
    }
    output::notice("Nothing was discarded.");
    Err(Failure::Status(FAILED))
}
