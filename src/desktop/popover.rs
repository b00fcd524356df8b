//! The popover: a platform's window with the page in it, moved by the rules of `visibility`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use sidekicks::api::{Code, Problem, Resize, ToPage, WindowMode};
use sidekicks::paths::Paths;
use tao::event_loop::EventLoopWindowTarget;

use crate::layout::Layout;
use crate::page::Page;
use crate::placement::{self, Point, Rect};
use crate::platform::{self, Window};
use crate::relay::SharedRelay;
use crate::tray::Tray;
use crate::visibility::{Change, Input, Visibility};
use crate::wake::{Ticker, Wake, Waker};

/// No event tells of the end of a press in another app.
const PRESS_CHECK: Duration = Duration::from_millis(30);

/// The window and its page.
pub struct Popover {
    pub page: Page,
    window: Window,
    visibility: Visibility,
    layout: Layout,
    layout_file: PathBuf,
    /// Where the window was last put.
    placed: Rect,
    /// It has had the keyboard since then, so the frame that it reports is no longer the one before.
    is_settled: bool,
    /// Runs while the popover waits for the end of a press.
    press_check: Option<Ticker>,
    waker: Waker,
    /// The latest news that came while no page listened.
    untold: Option<ToPage>,
    /// The channel that the page has open.
    channel: Option<String>,
    /// When the popover was asked for, until the page has painted.
    summoned: Option<Instant>,
}

impl Popover {
    /// Builds the hidden window and starts loading the page.
    pub fn new(
        target: &EventLoopWindowTarget<Wake>,
        paths: &Paths,
        relay: SharedRelay,
        waker: &Waker,
    ) -> Result<Self, Problem> {
        let (window, view) = Window::new(target, paths, waker)
            .map_err(|error| Problem::new(Code::WindowFailed).because(error))?;
        let page = Page::new(view, relay, waker.clone());
        let layout_file = Layout::file(paths);
        let (layout, mut visibility) = (Layout::read(&layout_file), Visibility::default());
        if visibility.set_mode(layout.mode) {
            window.set_detached(true);
        }
        Ok(Self {
            page,
            window,
            visibility,
            layout,
            layout_file,
            placed: Rect::POPOVER,
            is_settled: false,
            press_check: None,
            waker: waker.clone(),
            untold: None,
            channel: None,
            summoned: None,
        })
    }

    /// Whether one of the app's dialogs is open.
    pub fn has_dialog(&self) -> bool {
        self.visibility.has_dialog()
    }

    /// The page has opened `channel`.
    pub fn set_channel(&mut self, channel: String) {
        self.channel = Some(channel);
    }

    /// The channel that the person can see.
    pub fn channel_in_sight(&self) -> Option<&str> {
        self.channel
            .as_deref()
            .filter(|_| self.visibility.is_shown() && !self.visibility.state().behind)
    }

    /// Acts on `input`, which happened `at` that time, and says what changed.
    pub fn apply(&mut self, input: Input, at: Instant, tray: &Tray) -> Option<Change> {
        let before = self.visibility.state();
        let change = self.visibility.apply(input, at);
        self.is_settled |= input == Input::Focus;
        let check = || self.waker.tick(PRESS_CHECK, || Wake::PressCheck);
        let running = self.press_check.take();
        self.press_check = self.visibility.is_lingering().then(|| running.unwrap_or_else(check));
        if self.visibility.state() != before {
            self.page.send(&ToPage::Window(self.visibility.state()));
        }
        if matches!(input, Input::DialogOpened | Input::DialogClosed) {
            self.window.yield_to_dialog(self.has_dialog());
        }
        match change? {
            Change::Show => {
                self.summoned = Some(at);
                self.page.send(&ToPage::Shown);
                self.show(tray, input == Input::Release);
            }
            Change::Raise => {
                self.window.raise();
                self.page.focus();
            }
            Change::Hide => {
                self.change_layout(|_| {});
                self.window.hide();
                self.page.send(&ToPage::Hidden);
            }
        }
        change
    }

    /// Where the press that the popover waits for has ended, if it has.
    pub fn end_of_press(&self) -> Option<Input> {
        let frame = self.window.frame().unwrap_or(self.placed);
        let is_inside = platform::pointer().is_some_and(|pointer| frame.holds(pointer));
        let ending = if is_inside { Input::LetGoInside } else { Input::LetGoOutside };
        (!platform::is_pressed()).then_some(ending)
    }

    /// Pins, unpins, detaches or returns to the menu bar. The page stays as it is.
    pub fn set_mode(&mut self, mode: WindowMode, tray: &Tray) {
        self.change_layout(|layout| layout.mode = mode);
        if self.visibility.set_mode(mode) {
            self.window.set_detached(mode == WindowMode::Detached);
            if self.visibility.is_shown() {
                self.show(tray, false);
            }
        }
        self.page.send(&ToPage::Window(self.visibility.state()));
    }

    /// A detached window that has been closed is a popover when it next opens.
    pub fn closed(&mut self, tray: &Tray) {
        if self.layout.mode == WindowMode::Detached {
            self.set_mode(WindowMode::Popover, tray);
        }
    }

    /// Changes the size by a step.
    pub fn resize(&mut self, change: Resize, tray: &Tray) {
        let Some(now) = self.window.frame().filter(|_| self.visibility.is_shown()) else { return };
        self.change_layout(|layout| layout.resize(change, now));
        self.placed = self.frame(tray, false, Some(now.middle()));
        self.window.show(self.placed);
    }

    fn show(&mut self, tray: &Tray, clicked: bool) {
        (self.placed, self.is_settled) = (self.frame(tray, clicked, platform::pointer()), false);
        self.window.show(self.placed);
        self.page.focus();
    }

    /// Notes what the person has done to the frame, applies `change`, and keeps the result if it is new.
    fn change_layout(&mut self, change: impl FnOnce(&mut Layout)) {
        let before = self.layout;
        if let Some(now) = self.window.frame().filter(|_| self.is_settled) {
            self.layout.follow(std::mem::replace(&mut self.placed, now), now);
        }
        change(&mut self.layout);
        if self.layout != before {
            self.layout.write(&self.layout_file);
        }
    }

    /// On the display where the person is: that of the icon if they `clicked` it, or else that of `point`.
    fn frame(&self, tray: &Tray, clicked: bool, point: Option<Point>) -> Rect {
        let screens = platform::screens();
        let icon = platform::locate_icon(tray, &screens);
        let at_point = || placement::screen_at(&screens, point.unwrap_or(Point { x: 0.0, y: 0.0 }));
        let screen = icon.filter(|_| clicked).map(|icon| icon.screen).or_else(at_point);
        screen.map_or(Rect::POPOVER, |screen| self.layout.frame(&screens, screen, icon))
    }

    /// Tells a page that has just loaded how things stand.
    pub fn page_loaded(&mut self) {
        tracing::info!("the page has loaded");
        self.page.loaded();
        self.page.send(&ToPage::Window(self.visibility.state()));
        self.page.send(if self.visibility.is_shown() { &ToPage::Shown } else { &ToPage::Hidden });
        if let Some(news) = self.untold.take() {
            self.tell(news);
        }
    }

    /// Logs how long opening took. The popover benchmark reads these lines.
    pub fn painted(&mut self) {
        if let Some(at) = self.summoned.take() {
            tracing::info!("painted in {} µs", at.elapsed().as_micros());
        }
    }

    /// Gives the page `news`, now or once it has loaded.
    pub fn tell(&mut self, news: ToPage) {
        if self.page.is_listening() {
            self.page.send(&news);
        } else {
            self.untold = Some(news);
        }
    }
}
