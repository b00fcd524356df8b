//! The one kind of message that reaches the window thread from elsewhere.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use sidekicks::api::{AttachmentSource, FromPage, PopoverAction, Problem};
use sidekicks::paths::Paths;
use tao::event_loop::{EventLoop, EventLoopProxy};
use tray_icon::TrayIconEvent;
use tray_icon::menu::MenuId;

use crate::menu::MenuFacts;
use crate::summary::Summary;

/// What follows once the runtime has stopped.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Departure {
    /// The app ends.
    Quit,
    /// The app starts again with this configuration.
    Switch(Paths),
}

/// Something for the window thread to act on.
#[derive(Debug)]
pub enum Wake {
    /// The hotkey was pressed at this time.
    Hotkey(Instant),
    /// Another process asked for the popover.
    Popover(PopoverAction),
    /// The pointer did something to the icon.
    Tray(TrayIconEvent),
    /// The desktop has a tray, or has none for this reason.
    TrayHost(Result<(), String>),
    /// A menu item was chosen.
    Menu(MenuId),
    /// What the menu should list and tick.
    MenuFacts(MenuFacts),
    /// The popover gained or lost the keyboard.
    Focus(bool),
    /// It is time to look whether a press in another app has ended.
    PressCheck,
    /// The person closed the window.
    Closed,
    /// Files are being dragged over the page, or no longer are.
    Dragging(bool),
    /// The person dropped or pasted these.
    Attach(Vec<AttachmentSource>),
    /// The picker of attachments closed.
    AttachmentsPicked(Vec<PathBuf>),
    /// The page said something.
    Page(FromPage),
    /// The process that draws the page ended.
    PageEnded,
    /// Something waits for the page.
    Mail,
    /// The page has taken the last batch.
    Delivered,
    /// The runtime's state changed in a way that shows outside the page.
    Summary(Summary),
    /// Something that the person asked for failed.
    Failed(Problem),
    /// The file picker closed.
    Picked(Option<PathBuf>),
    /// The folder picker closed.
    FolderPicked(Option<PathBuf>),
    /// The picker of an export or an import closed.
    TransferPicked(Option<PathBuf>),
    /// The person clicked the notification about this channel.
    OpenChannel(String),
    /// The person agreed to stop the running replies, or did not.
    Confirmed(Option<Departure>),
    /// A signal asked the app to quit.
    Terminate,
    /// The runtime has stopped on purpose.
    Stopped,
}

/// Posts to the window thread, from any thread, without waiting.
///
/// Clones share one proxy, because on macOS each proxy leaves a source in the run loop for good.
#[derive(Clone)]
pub struct Waker(Arc<EventLoopProxy<Wake>>);

/// Posts at intervals, until it is dropped.
pub struct Ticker {
    _alive: mpsc::Sender<()>,
}

impl Waker {
    /// Posts to `event_loop`.
    pub fn new(event_loop: &EventLoop<Wake>) -> Self {
        Self(Arc::new(event_loop.create_proxy()))
    }

    /// Posts `wake`.
    pub fn post(&self, wake: Wake) {
        // This fails only once the loop has ended, when nothing is left to act.
        let _ = self.0.send_event(wake);
    }

    /// Runs `work` on a thread of its own, so that the window never waits for it.
    pub fn spawn(&self, work: impl FnOnce(&Self) + Send + 'static) {
        let waker = self.clone();
        std::thread::spawn(move || work(&waker));
    }

    /// Posts `wake` after each `interval`.
    pub fn tick(&self, interval: Duration, wake: fn() -> Wake) -> Ticker {
        let (_alive, dropped) = mpsc::channel();
        self.spawn(move |waker| {
            while dropped.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                waker.post(wake());
            }
        });
        Ticker { _alive }
    }

    /// Like [`Self::spawn`], for something that the person asked for and must hear about if it fails.
    pub fn attempt(&self, work: impl FnOnce() -> Result<(), Problem> + Send + 'static) {
        self.spawn(|waker| {
            if let Err(problem) = work() {
                waker.post(Wake::Failed(problem));
            }
        });
    }
}
