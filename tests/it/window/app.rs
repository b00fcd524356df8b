//! The real app on a private desktop. The page is read as a person could: by selecting and copying.

use std::collections::BTreeSet;
use std::fs;
use std::process::{Command, Stdio};

use sidekicks::paths::Paths;

use super::desk::{Desk, Owned};
use super::panel::Panel;
use crate::sandbox::{Sandbox, eventually, wait_for};

pub const HOTKEY: &str = "alt+shift+space";

/// Its fields end in this order.
pub struct App {
    process: Option<Owned>,
    /// The places of the configuration that the app is using.
    pub paths: Paths,
    pub sandbox: Sandbox,
    pub panel: Panel,
    pub desk: Desk,
}

impl App {
    /// A running app with this configuration, its popover hidden.
    pub fn start(config: &str) -> Self {
        let mut app = Self::prepare(Sandbox::new(config), Desk::start(1));
        app.panel.host();
        app.launch();
        app
    }

    /// A desktop on which nothing runs yet. Its browser and file manager only note what they were given.
    pub fn prepare(mut sandbox: Sandbox, desk: Desk) -> Self {
        sandbox.script("bin/xdg-open", "#!/bin/sh\nprintf '%s\\n' \"$1\" >> ROOT/opened\n");
        sandbox.set_env("PATH", sandbox.expand("ROOT/bin:/usr/bin:/bin"));
        // Lets a debug build try a page that it has not been built with.
        if let Some(page) = std::env::var_os("SIDEKICKS_WEB_DIR") {
            sandbox.set_env("SIDEKICKS_WEB_DIR", page);
        }
        let panel = Panel::connect(&desk);
        Self { process: None, paths: sandbox.paths(), sandbox, panel, desk }
    }

    /// `sidekicks` on this desktop.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.sandbox.command(arguments);
        let errors =
            fs::File::options().create(true).append(true).open(self.sandbox.path("errors"));
        self.desk.admit(&mut command).stdout(Stdio::null()).stderr(errors.unwrap());
        command
    }

    /// Runs `sidekicks` on this desktop to its end, which must be a success.
    pub fn run(&self, arguments: &[&str]) {
        assert!(self.command(arguments).status().unwrap().success(), "{arguments:?}");
    }

    /// Runs a bare `sidekicks`, and waits until its page has loaded and its hotkey works.
    pub fn launch(&mut self) {
        self.launch_with(&mut self.command(&[]));
    }

    pub fn launch_with(&mut self, command: &mut Command) {
        let signs = ["the page has loaded", "hotkey"].map(|sign| (sign, self.logged(sign)));
        self.process = Some(Owned::spawn(command));
        eventually("the app is ready", || signs.iter().all(|(sign, had)| self.logged(sign) > *had));
    }

    pub fn pid(&self) -> u32 {
        self.process.as_ref().unwrap().0.id()
    }

    /// The app and all its descendants.
    pub fn processes(&self) -> BTreeSet<u32> {
        family(self.pid())
    }

    /// Waits until the app has ended, and returns its exit status.
    pub fn await_exit(&mut self) -> Option<i32> {
        let process = &mut self.process.as_mut().unwrap().0;
        wait_for("the app has ended", || process.try_wait().unwrap()).code()
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.paths.logs().join("desktop.log")).unwrap_or_default()
    }

    /// How often the log has `words`.
    pub fn logged(&self, words: &str) -> usize {
        self.log().matches(words).count()
    }

    /// The popover's window, while it is on screen.
    pub fn popover(&self) -> Option<String> {
        self.desk.window("Sidekicks")
    }

    /// Does `action`, then waits until the popover is painted and has the keyboard.
    #[track_caller]
    pub fn opens(&self, action: impl FnOnce()) -> String {
        let paintings = self.logged("painted in");
        action();
        eventually("the page is painted", || self.logged("painted in") > paintings);
        self.await_focus()
    }

    #[track_caller]
    pub fn await_focus(&self) -> String {
        wait_for("the popover has the keyboard", || {
            self.popover().filter(|popover| self.desk.active_window().as_ref() == Some(popover))
        })
    }

    #[track_caller]
    pub fn open(&self) -> String {
        self.opens(|| self.desk.press(HOTKEY))
    }

    #[track_caller]
    pub fn await_hidden(&self) {
        eventually("the popover is hidden", || self.popover().is_none());
    }

    /// Types a message where the cursor is, and sends it to the first channel.
    pub fn send(&self, text: &str) {
        self.desk.type_text(text);
        self.desk.press("Return");
        // WebKit queues keys apart from clicks, so a click made any sooner could overtake them.
        let status = self.sandbox.status();
        let channel = status["channels"][0]["name"].as_str().unwrap();
        eventually("the message is stored", || {
            self.sandbox.history(channel).iter().any(|message| message["text"] == text)
        });
    }

    /// Waits until the field that has the cursor holds exactly `text`.
    #[track_caller]
    pub fn await_draft(&self, text: &str) {
        self.desk.set_clipboard("nothing was copied");
        eventually(&format!("the draft is {text:?}"), || self.copy_all() == text);
    }

    /// Waits until the page shows `text`. This takes the cursor out of the composer.
    #[track_caller]
    pub fn await_text(&self, text: &str) {
        self.desk.set_clipboard("nothing was copied");
        let popover = self.await_focus();
        eventually(&format!("the page shows {text:?}"), || {
            // In the margin, where nothing is to be pressed.
            self.desk.click(&popover, 4, 300, "1");
            self.copy_all().contains(text)
        });
    }

    fn copy_all(&self) -> String {
        self.desk.xdotool(&["key", "ctrl+a", "ctrl+c", "sleep", "0.1"]);
        self.desk.clipboard()
    }

    /// Chooses from the icon's menu.
    pub fn choose(&self, label: &str) {
        self.panel.choose(self.pid(), label);
    }

    /// Waits until the browser or file manager has been given exactly these.
    #[track_caller]
    pub fn await_opened(&self, targets: &[&str]) {
        eventually(&format!("{targets:?} have been opened"), || {
            let opened = fs::read_to_string(self.sandbox.path("opened")).unwrap_or_default();
            opened.lines().eq(targets.iter().copied())
        });
    }

    /// The codes under `problems` in `status --json`.
    pub fn problems(&self) -> Vec<String> {
        let status = self.sandbox.status();
        let problems = status["problems"].as_array().unwrap().iter();
        problems.map(|problem| problem["code"].as_str().unwrap().to_owned()).collect()
    }
}

impl Drop for App {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let errors = fs::read_to_string(self.sandbox.path("errors")).unwrap_or_default();
            let copied = self.desk.clipboard();
            eprintln!("--- desktop.log\n{}--- errors\n{errors}--- clipboard\n{copied}", self.log());
        }
    }
}

pub fn family(pid: u32) -> BTreeSet<u32> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let children: String =
        threads.filter_map(|it| fs::read_to_string(it.path().join("children")).ok()).collect();
    children.split_whitespace().flat_map(|it| family(it.parse().unwrap())).chain([pid]).collect()
}
