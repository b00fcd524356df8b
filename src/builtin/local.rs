//! `provider: local`: gets the model ready, and shows the wait for it as calls of the turn.

use std::mem::discriminant;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::time::{Instant, timeout};

use super::lock;
use super::model::{Failure, Model, Piece, Remedy, Source};
use super::turn::Turn;
use crate::api::{Code, Problem};
use crate::models::{self, Completion, Hub, Library, Models, Progress};
use crate::paths::Paths;
use crate::shell_path::ShellEnvironment;

/// The model that Sidekicks picks, which may turn out to be the starter.
const DEFAULT: &str = "default";
/// How often a step that is still under way is shown again, so that the client does not take it for silence.
const HEARTBEAT: Duration = Duration::from_secs(2);

pub(super) struct Local {
    models: Arc<Models>,
    library: Library,
}

pub(super) struct Answer {
    completion: Completion,
    step: Option<Progress>,
}

/// The step that is shown as under way, and when it last was.
pub(super) struct Waiting(Progress, Instant);

impl Local {
    pub(super) fn new(paths: &Paths, shell: &ShellEnvironment) -> Self {
        let hub = Hub::from_variables(|name| shell.variable(name));
        Self { models: Arc::new(Models::new(paths, hub)), library: Library::new(paths) }
    }

    /// The default comes first, and so is taken when none is chosen.
    pub(super) fn models(&self) -> Vec<Model> {
        let default =
            Model { id: DEFAULT.into(), name: Some("Default".into()), ..Model::default() };
        let stored = self.library.list().into_iter().filter(|model| model.complete);
        let stored = stored.map(|model| Model { id: model.name, ..Model::default() });
        std::iter::once(default).chain(stored).collect()
    }

    pub(super) fn complete(&self, request: &Value) -> Answer {
        let completion = Completion::open(&self.models, request["model"].as_str(), request.clone());
        Answer { completion, step: None }
    }
}

impl Answer {
    pub(super) async fn next(&mut self) -> Result<Option<Piece>, Failure> {
        loop {
            return Ok(match self.next_piece().await.map_err(failure)? {
                Some(models::Piece::Ready(_)) => continue,
                Some(models::Piece::Progress(step)) => Some(Piece::Progress(step)),
                Some(models::Piece::Notice(problem)) => Some(Piece::Notice(problem)),
                Some(models::Piece::Chunk(chunk)) => Some(Piece::Chunk(chunk)),
                None => Some(Piece::Done),
            });
        }
    }

    /// Repeats a step that takes long. A download that gets no bytes really is silent.
    async fn next_piece(&mut self) -> Result<Option<models::Piece>, Problem> {
        let piece = match self.step.take().filter(|it| !matches!(it, Progress::Downloading { .. }))
        {
            Some(step) => timeout(HEARTBEAT, self.completion.next())
                .await
                .unwrap_or(Ok(Some(models::Piece::Progress(step))))?,
            None => self.completion.next().await?,
        };
        if let Some(models::Piece::Progress(step)) = &piece {
            self.step = Some(step.clone());
        }
        Ok(piece)
    }
}

fn failure(problem: Problem) -> Failure {
    if problem.code != Code::LocalContextFull {
        return problem.into();
    }
    let window = problem.params.get("window").and_then(|window| window.parse().ok());
    Failure { problem, remedy: Remedy::Shorten(window) }
}

impl Turn<'_> {
    /// Downloads and loads a local model. Only then are its window and its abilities known.
    pub(super) async fn ready_local_model(&mut self) -> Result<(), Problem> {
        let agent = self.agent;
        let Ok(Source::Local(local)) = &agent.source else { return Ok(()) };
        let named = Some(self.model.clone()).filter(|model| model != DEFAULT);
        let mut answer =
            Answer { completion: Completion::prepare(&local.models, named.as_deref()), step: None };
        while let Some(piece) = answer.next_piece().await? {
            match piece {
                models::Piece::Progress(step) => self.show_wait(step),
                models::Piece::Notice(problem) => {
                    self.end_wait(false);
                    self.tell(problem);
                }
                models::Piece::Ready(traits) => {
                    self.end_wait(true);
                    let is_first_turn = lock(&self.session.history).turns.len() <= 1;
                    if is_first_turn && named.is_none() && traits.model == models::STARTER.name {
                        self.tell(models::starter_notice());
                    }
                    self.model.clone_from(&traits.model);
                    self.local = Some(Model {
                        id: traits.model,
                        context_window: Some(traits.window),
                        tools: Some(traits.calls_tools),
                        images: Some(false),
                        ..Model::default()
                    });
                }
                models::Piece::Chunk(_) => {}
            }
        }
        Ok(())
    }

    pub(super) fn show_wait(&mut self, step: Progress) {
        let title = step.to_string();
        let is_same = |shown: &Progress| {
            discriminant(shown) == discriminant(&step)
                || (shown.is_download() && step.is_download())
        };
        match self.waiting.as_ref().filter(|Waiting(shown, _)| is_same(shown)) {
            Some(Waiting(shown, at))
                if shown.to_string() == title && at.elapsed() < HEARTBEAT / 2 =>
            {
                return;
            }
            Some(_) => self.report.continue_step(&step, &title),
            None => {
                self.end_wait(true);
                self.report.begin_step(&step);
            }
        }
        self.waiting = Some(Waiting(step, Instant::now()));
    }

    pub(super) fn end_wait(&mut self, succeeded: bool) {
        let Some(Waiting(step, _)) = self.waiting.take() else { return };
        if succeeded {
            self.report.continue_step(&step, &step.finished());
        }
        self.report.end_call(!succeeded, None);
    }
}
