//! The macOS side: a panel that takes the keyboard without activating the app. `linux.rs` has the same items.

use std::cell::Cell;
use std::error::Error;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;
use std::ptr::NonNull;
use std::time::Instant;

pub use global_hotkey::GlobalHotKeyManager as HotkeyManager;
use global_hotkey::{GlobalHotKeyEvent, HotKeyState};
use objc2::rc::Retained;
use objc2::{MainThreadMarker, MainThreadOnly};
use objc2_app_kit::{
    NSApplication, NSApplicationActivationPolicy, NSEvent, NSScreen, NSView, NSWindow,
};
use objc2_foundation::{NSPoint, NSRect, NSSize};
use raw_window_handle::{AppKitWindowHandle, WindowHandle};
use sha2::{Digest, Sha256};
use sidekicks::api::{Code, Problem, label};
use sidekicks::paths::Paths;
use tao::event_loop::{EventLoop, EventLoopWindowTarget};
use tao::platform::macos::{ActivationPolicy, EventLoopExtMacOS};
use tray_icon::menu::{Menu, PredefinedMenuItem, Submenu};
use wry::{WebView, WebViewBuilder, WebViewBuilderExtDarwin};

use crate::page;
use crate::placement::{self, Icon, Point, Rect, Screen, Size};
use crate::tray::Tray;
use crate::wake::{Wake, Waker};

#[path = "detached.rs"]
mod detached;
#[path = "notify_macos.rs"]
mod notify;
#[path = "panel.rs"]
mod panel;

use detached::Detached;
pub use notify::Notifier;
use panel::Panel;

/// Fails outside a graphical session, as over SSH, where AppKit would abort.
pub fn connect_display() -> Result<(), Problem> {
    #[link(name = "CoreGraphics", kind = "framework")]
    unsafe extern "C" {
        fn CGSessionCopyCurrentDictionary() -> *mut objc2::runtime::AnyObject;
    }
    // SAFETY: the call takes nothing, and returns null or an owned CFDictionary, which is an Objective-C object.
    let session = unsafe { Retained::from_raw(CGSessionCopyCurrentDictionary()) };
    session.map(drop).ok_or_else(|| Code::NoDisplay.into())
}

/// Starts the successor as a new process, since the window server knows an app by its process id.
pub fn relaunch(command: &mut Command) -> io::Result<()> {
    sidekicks::process::detach(command).spawn().map(drop)
}

/// Keeps the app out of the Dock, and from taking the keyboard as it starts.
pub fn prepare(event_loop: &mut EventLoop<Wake>) {
    event_loop.set_activation_policy(ActivationPolicy::Accessory);
    event_loop.set_activate_ignoring_other_apps(false);
}

/// Starts posting presses of the hotkey that is registered with the result. It needs no permission.
pub fn listen_for_hotkeys(waker: Waker) -> Result<HotkeyManager, Box<dyn Error>> {
    GlobalHotKeyEvent::set_event_handler(Some(move |event: GlobalHotKeyEvent| {
        if event.state == HotKeyState::Pressed {
            waker.post(Wake::Hotkey(Instant::now()));
        }
    }));
    Ok(HotkeyManager::new()?)
}

/// There is always a menu bar.
pub fn watch_tray_host(waker: &Waker) {
    waker.post(Wake::TrayHost(Ok(())));
}

/// Opens `file` with the app for its type, or else with the default text editor.
pub fn edit_text(file: &Path) -> io::Result<()> {
    // With any other extension, `open` might run the file.
    let is_yaml = file.extension().is_some_and(|ending| ending == "yaml" || ending == "yml");
    if is_yaml && open::that(file).is_ok() {
        return Ok(());
    }
    open_with("-t", file)
}

/// Selects `file` in the Finder.
pub fn reveal(file: &Path) -> io::Result<()> {
    open_with("-R", file)
}

/// There is nothing to add: WKWebView gives the page pasted files and pictures itself.
pub fn paste_files(_: &Waker) {}

fn open_with(flag: &str, file: &Path) -> io::Result<()> {
    let outcome = Command::new("/usr/bin/open").arg(flag).arg(file).output()?;
    if outcome.status.success() {
        return Ok(());
    }
    Err(io::Error::other(String::from_utf8_lossy(&outcome.stderr)))
}

/// The displays.
pub fn screens() -> Vec<Screen> {
    let Some(main_thread) = MainThreadMarker::new() else { return Vec::new() };
    NSScreen::screens(main_thread).iter().map(|screen| describe(&screen)).collect()
}

/// Where the pointer is.
pub fn pointer() -> Option<Point> {
    let NSPoint { x, y } = NSEvent::mouseLocation();
    Some(Point { x, y: -y })
}

/// Whether the first button is down, over any app.
pub fn is_pressed() -> bool {
    NSEvent::pressedMouseButtons() & 1 != 0
}

/// Where the icon is, from its own window: tray-icon's rectangle is wrong when displays differ in scale.
pub fn locate_icon(tray: &Tray, screens: &[Screen]) -> Option<Icon> {
    let button = tray.icon.as_ref()?.ns_status_item()?.button(MainThreadMarker::new()?)?;
    let window = button.window()?;
    let frame = from_appkit(window.frame());
    let middle = Point { x: frame.x + frame.width / 2.0, y: frame.y + frame.height / 2.0 };
    // Behind the notch or in a hidden menu bar, the window is on no screen.
    let screen = window.screen().map(|screen| describe(&screen));
    let screen = screen.or_else(|| placement::screen_at(screens, middle))?;
    Some(Icon { at: Point { x: middle.x, y: screen.frame.y }, screen })
}

fn describe(screen: &NSScreen) -> Screen {
    Screen { frame: from_appkit(screen.frame()), usable: from_appkit(screen.visibleFrame()) }
}

fn from_appkit(NSRect { origin, size }: NSRect) -> Rect {
    Rect { x: origin.x, y: origin.y, width: size.width, height: size.height }.flipped()
}

fn to_appkit(rect: Rect) -> NSRect {
    let Rect { x, y, width, height } = rect.flipped();
    NSRect::new(NSPoint::new(x, y), NSSize::new(width, height))
}

/// The popover's panel, and the ordinary window that its view moves to. A panel cannot become one.
pub struct Window {
    panel: Retained<Panel>,
    ordinary: Retained<Detached>,
    is_detached: Cell<bool>,
    _main_menu: Menu,
}

impl Window {
    /// A hidden panel, and the view that fills it.
    pub fn new(
        _: &EventLoopWindowTarget<Wake>,
        paths: &Paths,
        waker: &Waker,
    ) -> Result<(Self, WebView), Box<dyn Error>> {
        let main_thread = MainThreadMarker::new().ok_or("not on the main thread")?;
        let panel = Panel::new(main_thread, to_appkit(Rect::POPOVER), waker.clone());
        let content = panel.contentView().ok_or("the panel has no content view")?;
        let ended = waker.clone();
        let view = page::configure(WebViewBuilder::new(), waker)
            .with_data_store_identifier(data_store(paths))
            .with_allow_link_preview(false)
            .with_on_web_content_process_terminate_handler(move || ended.post(Wake::PageEnded))
            .build(&handle(&content))?;
        // Only now, since wry has replaced the content view with its own.
        panel.round_corners(true);
        let ordinary = Detached::new(main_thread, to_appkit(Rect::POPOVER), waker.clone());
        let least = NSSize::new(Size::LEAST.width, Size::LEAST.height);
        panel.setMinSize(least);
        ordinary.setMinSize(least);
        let (is_detached, _main_menu) = (Cell::new(false), install_menu()?);
        Ok((Self { panel, ordinary, is_detached, _main_menu }, view))
    }

    /// Shows the window at `frame` and gives it the keyboard. Under the panel, the frontmost app stays active.
    pub fn show(&self, frame: Rect) {
        self.current().setFrame_display(to_appkit(frame), false);
        self.raise();
        self.current().invalidateShadow();
    }

    /// Where it is, unless it is hidden.
    pub fn frame(&self) -> Option<Rect> {
        self.current().isVisible().then(|| from_appkit(self.current().frame()))
    }

    /// Gives the window the keyboard.
    pub fn raise(&self) {
        let app = NSApplication::sharedApplication(self.panel.mtm());
        if app.isHidden() {
            app.unhideWithoutActivation();
        }
        if self.is_detached.get() {
            // An ordinary window belongs in the Dock and under Cmd-Tab, and is key only in the active app.
            app.setActivationPolicy(NSApplicationActivationPolicy::Regular);
            self.ordinary.deminiaturize(None);
            #[allow(deprecated, reason = "`activate` needs macOS 14")]
            app.activateIgnoringOtherApps(true);
        }
        self.current().orderFrontRegardless();
        self.current().makeKeyWindow();
    }

    /// Hides the window, and the keyboard returns to the app that had it.
    pub fn hide(&self) {
        self.order_out();
        self.step_back();
    }

    /// Hides it, and moves the view with its page to the ordinary window or back to the panel.
    pub fn set_detached(&self, detached: bool) {
        self.order_out();
        self.panel.round_corners(false);
        let content = self.current().contentView();
        self.current().setContentView(Some(&NSView::new(self.panel.mtm())));
        self.is_detached.set(detached);
        self.current().setContentView(content.as_deref());
        self.panel.round_corners(true);
    }

    fn current(&self) -> &NSWindow {
        if self.is_detached.get() { &self.ordinary } else { &self.panel }
    }

    fn order_out(&self) {
        self.current().orderOut(None);
        if self.is_detached.get() {
            let app = NSApplication::sharedApplication(self.panel.mtm());
            app.setActivationPolicy(NSApplicationActivationPolicy::Accessory);
        }
    }

    /// Lets a dialog cover the panel, and take the keyboard, while it is `open`.
    pub fn yield_to_dialog(&self, open: bool) {
        self.panel.set_above_all(!open);
        if open {
            let app = NSApplication::sharedApplication(self.panel.mtm());
            #[allow(deprecated, reason = "`activate` needs macOS 14")]
            app.activateIgnoringOtherApps(true);
        } else if !self.current().isVisible() {
            self.step_back();
        }
    }

    /// A dialog or a second launch makes this app the active one. Hiding it activates the one before.
    fn step_back(&self) {
        let app = NSApplication::sharedApplication(self.panel.mtm());
        if app.isActive() && app.modalWindow().is_none() {
            app.hide(None);
        }
    }
}

fn handle(view: &NSView) -> WindowHandle<'_> {
    let raw = AppKitWindowHandle::new(NonNull::from(view).cast());
    // SAFETY: the pointer is to an NSView, which stays borrowed for as long as the handle lives.
    unsafe { WindowHandle::borrow_raw(raw.into()) }
}

/// WebKit keeps web data in a place of its own. From macOS 14, this keeps each instance's drafts apart.
fn data_store(paths: &Paths) -> [u8; 16] {
    let hash = Sha256::digest(paths.instance().as_os_str().as_bytes());
    std::array::from_fn(|index| hash[index])
}

/// Only a detached window shows this menu, but Cmd-C, V, X, A and Z work only through its items.
fn install_menu() -> tray_icon::menu::Result<Menu> {
    let edit = Submenu::with_items(
        label("menu.edit"),
        true,
        &[
            &PredefinedMenuItem::undo(None),
            &PredefinedMenuItem::redo(None),
            &PredefinedMenuItem::cut(None),
            &PredefinedMenuItem::copy(None),
            &PredefinedMenuItem::paste(None),
            &PredefinedMenuItem::select_all(None),
        ],
    )?;
    let window = Submenu::with_items(
        label("menu.window"),
        true,
        &[&PredefinedMenuItem::minimize(None), &PredefinedMenuItem::close_window(None)],
    )?;
    // AppKit takes the first submenu for the application menu.
    let menu = Menu::with_items(&[&Submenu::new(label("tray.idle"), true), &edit, &window])?;
    menu.init_for_nsapp();
    Ok(menu)
}
