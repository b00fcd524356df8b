//! The connections to the extension's workers. An order is sent once, whatever becomes of it.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, timeout, timeout_at};

use super::errand::{failure, untrusted};
use super::holdings::TabKey;
use super::{Kit, install};
use crate::api::{Code, Problem};
use crate::threads::lock;

/// Longer than the extension waits for any page.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(60);
/// How long a browser that is known to be on its way back is waited for.
const COMEBACK: Duration = Duration::from_secs(3);
const MAX_LINE_BYTES: u64 = 32 << 20;

#[derive(Default)]
pub(super) struct Links {
    /// Oldest first.
    pub open: Vec<Arc<Link>>,
    last_lost: Option<Instant>,
}

pub(super) struct Link {
    /// Names one run of one browser. It outlasts the worker, as the tabs' numbers do.
    pub session: String,
    pub name: String,
    lines: mpsc::UnboundedSender<String>,
    last_id: AtomicU32,
    waiting: Mutex<HashMap<u32, oneshot::Sender<Result<Value, String>>>>,
}

#[derive(Deserialize)]
#[serde(tag = "type", content = "payload", rename_all = "snake_case")]
enum Report {
    Done { id: u32, result: Value },
    Failed { id: u32, reason: String },
    Closed { tab: u32 },
    Stop {},
}

impl Link {
    pub(super) fn tell(&self, kind: &str, payload: Value) -> bool {
        self.lines.send(format!("{}\n", json!({ "type": kind, "payload": payload }))).is_ok()
    }

    pub(super) async fn order<T: DeserializeOwned>(
        &self,
        kind: &str,
        payload: Value,
    ) -> Result<T, Problem> {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed);
        if !self.tell("order", json!({ "id": id, "order": { "type": kind, "payload": payload } })) {
            return Err(Code::BrowserAbsent.into());
        }
        let (sender, answer) = oneshot::channel();
        lock(&self.waiting).insert(id, sender);
        match timeout(ANSWER_TIMEOUT, answer).await {
            Ok(Ok(Ok(result))) => serde_json::from_value(result).map_err(failure),
            // A reason may quote the page.
            Ok(Ok(Err(reason))) => Err(failure(untrusted(&reason)).with("reason", reason)),
            _ => Err(Code::BrowserLost.into()),
        }
    }

    fn settle(&self, id: u32, answer: Result<Value, String>) {
        // Its caller may have given up.
        let _ = lock(&self.waiting).remove(&id).map(|waiting| waiting.send(answer));
    }
}

impl Kit {
    /// Carries orders to the browser `name` until it goes.
    pub async fn serve(
        &self,
        (session, name): (String, String),
        input: impl AsyncBufRead + Unpin,
        mut output: impl AsyncWrite + Unpin,
    ) {
        let (lines, mut outbox) = mpsc::unbounded_channel::<String>();
        let (last_id, waiting) = Default::default();
        let link = Arc::new(Link { session, name, lines, last_id, waiting });
        self.links.send_modify(|links| links.open.push(link.clone()));
        self.announce();
        let writing = async {
            while let Some(line) = outbox.recv().await {
                if output.write_all(line.as_bytes()).await.is_err() {
                    return;
                }
            }
        };
        tokio::select! { () = writing => {}, () = self.listen(&link, input) => {} }
        outbox.close();
        lock(&link.waiting).clear();
        self.links.send_modify(|links| {
            links.open.retain(|other| !Arc::ptr_eq(other, &link));
            links.last_lost = Some(Instant::now());
        });
        self.announce();
    }

    async fn listen(&self, link: &Link, mut input: impl AsyncBufRead + Unpin) {
        loop {
            let mut line = Vec::new();
            let read = (&mut input).take(MAX_LINE_BYTES).read_until(b'\n', &mut line).await;
            if read.is_err() || !line.ends_with(b"\n") {
                return;
            }
            match serde_json::from_slice(&line) {
                Ok(Report::Done { id, result }) => link.settle(id, Ok(result)),
                Ok(Report::Failed { id, reason }) => link.settle(id, Err(reason)),
                Ok(Report::Stop {}) => self.stop_automations(),
                Ok(Report::Closed { tab }) => {
                    let tab = TabKey { session: link.session.clone(), id: tab };
                    self.change(|it| it.unshare(None, &tab));
                }
                Err(error) => tracing::warn!(%error, "the extension was not understood"),
            }
        }
    }

    /// The link to the browser with this `session`, or else the latest one.
    pub(super) async fn link(&self, session: Option<&str>) -> Result<Arc<Link>, Problem> {
        let find = |links: &Links| {
            links.open.iter().rfind(|link| session.is_none_or(|it| it == link.session)).cloned()
        };
        let mut links = self.links.subscribe();
        if find(&links.borrow()).is_none() {
            let since = match install::is_host_running(&self.services.paths) {
                true => Some(Instant::now()),
                false => links.borrow().last_lost,
            };
            if let Some(since) = since {
                let back = async { links.wait_for(|it| find(it).is_some()).await.is_ok() };
                let _ = timeout_at(since + COMEBACK, back).await;
            }
        }
        let links = links.borrow();
        find(&links).ok_or_else(|| match links.open.is_empty() {
            true => Code::BrowserAbsent.into(),
            false => failure("The browser that had this tab has been closed. Open another tab."),
        })
    }
}
