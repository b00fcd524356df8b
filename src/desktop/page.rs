//! The web view: loaded once, kept on its page, and fed one batch at a time.

use std::time::{Duration, Instant};

use sidekicks::api::{Code, FromPage, Problem, ToPage};
use wry::{NewWindowResponse, PermissionResponse, WebView, WebViewBuilder};

use crate::assets;
use crate::relay::SharedRelay;
use crate::wake::{Wake, Waker};

/// A page that ends again this soon after a reload waits for the next show, so that a crash cannot loop.
const CRASH_LOOP: Duration = Duration::from_secs(10);

/// Gives `builder` the page, the way to talk back, and no way out.
pub fn configure<'a>(builder: WebViewBuilder<'a>, waker: &Waker) -> WebViewBuilder<'a> {
    let (on_message, on_navigation, on_window) = (waker.clone(), waker.clone(), waker.clone());
    builder
        .with_custom_protocol(assets::SCHEME.into(), |_, asked| assets::respond(asked.uri().path()))
        .with_url(page_url())
        .with_ipc_handler(move |message| on_message.post(understand(message.body())))
        .with_navigation_handler(move |url| {
            let stays = assets::is_page(&url);
            if !stays {
                divert(url, &on_navigation);
            }
            stays
        })
        .with_new_window_req_handler(move |url, _| {
            divert(url, &on_window);
            NewWindowResponse::Deny
        })
        .with_drag_drop_handler(crate::attaching::drag_handler(waker.clone()))
        .with_download_started_handler(|_, _| false)
        .with_permission_handler(|_| PermissionResponse::Deny)
        .with_clipboard(true)
        .with_accept_first_mouse(true)
        .with_focused(false)
}

/// With `SIDEKICKS_TIMINGS` set, the page reports how soon it shows each input.
fn page_url() -> String {
    let is_timed = std::env::var_os("SIDEKICKS_TIMINGS").is_some();
    format!("{}{}", assets::PAGE_URL, if is_timed { "#timings" } else { "" })
}

/// The context menu's "Open Link" bypasses the page, and goes to the browser all the same.
fn divert(url: String, waker: &Waker) {
    if crate::opener::link(&url).is_some() {
        waker.post(Wake::Page(FromPage::OpenLink(url)));
    }
}

fn understand(message: &str) -> Wake {
    match serde_json::from_str(message) {
        Ok(message) => Wake::Page(message),
        Err(error) => Wake::Failed(Problem::new(Code::BadRequest).because(error)),
    }
}

/// The batch travels as one string literal, so nothing in it is ever read as code.
fn script(batch: String) -> String {
    format!("void window.sidekicks.receive(JSON.parse({}))", serde_json::Value::String(batch))
}

#[derive(PartialEq)]
enum State {
    Loading,
    Idle,
    /// The page has not finished with the last batch, so the next one grows meanwhile.
    Receiving,
    Ended,
}

/// The page in its view.
pub struct Page {
    view: WebView,
    relay: SharedRelay,
    waker: Waker,
    state: State,
    reloaded: Option<Instant>,
}

impl Page {
    /// Takes over a view that was built with [`configure`].
    pub fn new(view: WebView, relay: SharedRelay, waker: Waker) -> Self {
        Self { view, relay, waker, state: State::Loading, reloaded: None }
    }

    /// Whether a loaded page hears what is sent.
    pub fn is_listening(&self) -> bool {
        matches!(self.state, State::Idle | State::Receiving)
    }

    /// The page says that it has loaded.
    pub fn loaded(&mut self) {
        self.relay.lock().page_loaded();
        self.state = State::Idle;
    }

    /// Sends `message`, after whatever already waits.
    pub fn send(&mut self, message: &ToPage) {
        self.relay.lock().push(message);
        self.deliver();
    }

    /// Hands over what waits, if the page is free.
    pub fn deliver(&mut self) {
        if self.state != State::Idle {
            return;
        }
        let Some(batch) = self.relay.lock().take() else { return };
        let waker = self.waker.clone();
        let done = move |_| waker.post(Wake::Delivered);
        match self.view.evaluate_script_with_callback(&script(batch), done) {
            Ok(()) => self.state = State::Receiving,
            Err(error) => tracing::error!(%error, "the page cannot be reached"),
        }
    }

    /// The page can draw more streamed words.
    pub fn allow_words(&mut self) {
        self.relay.lock().allow_words();
        self.deliver();
    }

    /// The page has taken a batch.
    pub fn delivered(&mut self) {
        if self.state == State::Receiving {
            self.state = State::Idle;
            self.deliver();
        }
    }

    /// The system ended the page's process, or it crashed.
    pub fn ended(&mut self) {
        tracing::warn!("the page's process ended");
        self.relay.lock().page_gone();
        self.state = State::Ended;
        if self.reloaded.is_none_or(|at| at.elapsed() > CRASH_LOOP) {
            self.reload();
        }
    }

    /// Directs the keyboard to the page, bringing it back first if it has ended.
    pub fn focus(&mut self) {
        if self.state == State::Ended {
            self.reload();
        }
        if let Err(error) = self.view.focus() {
            tracing::warn!(%error, "the page cannot take the keyboard");
        }
    }

    fn reload(&mut self) {
        self.reloaded = Some(Instant::now());
        match self.view.load_url(&page_url()) {
            Ok(()) => self.state = State::Loading,
            Err(error) => tracing::error!(%error, "the page cannot be loaded again"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_batch_is_one_string_literal_whatever_it_holds() {
        let batch = "[\"\")); alert(1); //\\\n\0</script>`${x}`\"]";
        let script = script(batch.into());
        let literal = script.strip_prefix("void window.sidekicks.receive(JSON.parse(").unwrap();
        let literal = literal.strip_suffix("))").unwrap();
        assert_eq!(serde_json::from_str::<String>(literal).unwrap(), batch);
        assert!(!script.contains(['\n', '\0']));
    }

    #[test]
    fn a_message_that_makes_no_sense_is_reported() {
        assert!(matches!(understand(r#""hide""#), Wake::Page(FromPage::Hide)));
        assert!(matches!(understand("{"), Wake::Failed(why) if why.code == Code::BadRequest));
    }
}
