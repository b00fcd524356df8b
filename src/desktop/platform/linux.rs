//! The Linux side: a GTK window, on X11 or Wayland. `macos.rs` has the same items.

use std::error::Error;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use gdkx11::X11Window;
use gtk::glib::translate::{ToGlibPtr, from_glib_full};
use gtk::prelude::*;
use gtk::{gdk, gio, glib};
use rustix::process::{Pid, WaitOptions, waitpid};
use sidekicks::api::{Code, Problem, label};
use sidekicks::paths::Paths;
use tao::dpi::LogicalSize;
use tao::event_loop::{EventLoop, EventLoopWindowTarget};
use tao::platform::unix::{WindowBuilderExtUnix, WindowExtUnix};
use tao::window::WindowBuilder;
use wry::{WebContext, WebView, WebViewBuilder, WebViewBuilderExtUnix, WebViewExtUnix};

use crate::page;
use crate::placement::{self, Icon, Point, Rect, Screen, Size};
use crate::tray::Tray;
use crate::wake::{Wake, Waker};

#[path = "clipboard_linux.rs"]
mod clipboard;
#[path = "edges_linux.rs"]
mod edges;
#[path = "key_grab.rs"]
mod key_grab;
#[path = "notify_linux.rs"]
mod notify;

pub use clipboard::paste_files;
pub use key_grab::{HotkeyManager, listen_for_hotkeys};
pub use notify::Notifier;

/// How often to look whether a keyboard that was only borrowed has come back.
const BLUR_CHECK: Duration = Duration::from_millis(20);

/// Shows as a line round the page, since an undecorated window has no shadow to set it apart.
const OUTLINE: (u8, u8, u8, u8) = (140, 142, 148, 255);

/// Fails if there is no display, where tao would panic.
pub fn connect_display() -> Result<(), Problem> {
    reap_inherited_children();
    glib::set_prgname(Some("sidekicks"));
    gtk::init().map_err(|_| Code::NoDisplay.into())
}

/// After [`relaunch`], the earlier runtime and web processes are still this process's children.
fn reap_inherited_children() {
    let children = std::fs::read_to_string("/proc/thread-self/children").unwrap_or_default();
    for child in children.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)) {
        std::thread::spawn(move || waitpid(Some(child), WaitOptions::empty()));
    }
}

/// Replaces this process, so that a terminal or service manager keeps hold of the app.
pub fn relaunch(command: &mut Command) -> io::Result<()> {
    Err(command.exec())
}

/// Nothing needs setting before the loop runs.
pub fn prepare(_: &mut EventLoop<Wake>) {}

/// Reports now, and at each change, whether anything shows tray icons. At login the panel may come later.
pub fn watch_tray_host(waker: &Waker) {
    const HOST: &str = "org.kde.StatusNotifierWatcher";
    let (appeared, vanished) = (waker.clone(), waker.clone());
    gio::bus_watch_name(
        gio::BusType::Session,
        HOST,
        gio::BusNameWatcherFlags::NONE,
        move |_, _, _| appeared.post(Wake::TrayHost(Ok(()))),
        move |_, _| vanished.post(Wake::TrayHost(Err(format!("{HOST} is not on the bus")))),
    );
}

/// Opens `file` with the app for its type, or else with the one for plain text.
pub fn edit_text(file: &Path) -> io::Result<()> {
    let editor = ["application/yaml", "application/x-yaml", "text/plain"]
        .into_iter()
        .find_map(|kind| gio::AppInfo::default_for_type(kind, false));
    let files = [gio::File::for_path(file)];
    match editor.map(|editor| editor.launch(&files, gio::AppLaunchContext::NONE)) {
        Some(Ok(())) => Ok(()),
        _ => open::that_detached(file),
    }
}

/// Shows the folder of `file`, since file managers share no way to select one.
pub fn reveal(file: &Path) -> io::Result<()> {
    open::that_detached(file.parent().unwrap_or(file))
}

/// The displays.
pub fn screens() -> Vec<Screen> {
    let rect = |area: gdk::Rectangle| Rect {
        x: area.x().into(),
        y: area.y().into(),
        width: area.width().into(),
        height: area.height().into(),
    };
    let Some(display) = gdk::Display::default() else { return Vec::new() };
    (0..display.n_monitors())
        .filter_map(|index| display.monitor(index))
        .map(|monitor| Screen { frame: rect(monitor.geometry()), usable: rect(monitor.workarea()) })
        .collect()
}

/// Where the pointer is.
pub fn pointer() -> Option<Point> {
    let (_, x, y) = gdk::Display::default()?.default_seat()?.pointer()?.position();
    Some(Point { x: x.into(), y: y.into() })
}

/// Whether the first button is down, over any app. Wayland does not tell.
pub fn is_pressed() -> bool {
    let buttons = || {
        let pointer = gdk::Display::default()?.default_seat()?.pointer()?;
        Some(gdk::Screen::default()?.root_window()?.device_position(&pointer).3)
    };
    buttons().is_some_and(|held| held.contains(gdk::ModifierType::BUTTON1_MASK))
}

/// Where the icon is, as far as its last click tells.
pub fn locate_icon(tray: &Tray, screens: &[Screen]) -> Option<Icon> {
    // X11 has one scale for all displays.
    let scale = f64::from(gdk::Display::default()?.monitor(0)?.scale_factor());
    let at = tray.last_click.map(|click| Point { x: click.x / scale, y: click.y / scale })?;
    Some(Icon { at, screen: placement::screen_at(screens, at)? })
}

/// The popover's window.
pub struct Window {
    window: tao::window::Window,
    _context: WebContext,
}

impl Window {
    /// A hidden window, and the view that fills it.
    pub fn new(
        target: &EventLoopWindowTarget<Wake>,
        paths: &Paths,
        waker: &Waker,
    ) -> Result<(Self, WebView), Box<dyn Error>> {
        let window = WindowBuilder::new()
            .with_title(label("tray.idle"))
            .with_inner_size(LogicalSize::new(Rect::POPOVER.width, Rect::POPOVER.height))
            .with_min_inner_size(LogicalSize::new(Size::LEAST.width, Size::LEAST.height))
            .with_visible(false)
            .with_decorations(false)
            .with_always_on_top(true)
            .with_skip_taskbar(true)
            .with_background_color(OUTLINE)
            .build(target)?;
        let gtk_window = window.gtk_window();
        // Tiling window managers let a dialog float. A utility window would float too, but get no focus.
        gtk_window.set_type_hint(gdk::WindowTypeHint::Dialog);
        gtk_window.set_border_width(1);
        watch_focus(gtk_window, waker);

        let mut context = WebContext::new(Some(paths.instance().join("web")));
        // For the tests. WebKitWebDriver sets this variable in the program that it starts.
        if cfg!(debug_assertions) && std::env::var_os("WEBKIT_INSPECTOR_SERVER").is_some() {
            context.set_allows_automation(true);
        }
        let builder = page::configure(WebViewBuilder::new_with_web_context(&mut context), waker);
        let content = window.default_vbox().ok_or("the window has no content area")?;
        let view = builder.build_gtk(content)?;
        let ended = waker.clone();
        view.webview().connect_local("web-process-terminated", false, move |_| {
            ended.post(Wake::PageEnded);
            None
        });
        edges::let_resize(gtk_window, view.webview().upcast_ref());
        content.show_all();
        gtk_window.realize();
        Ok((Self { window, _context: context }, view))
    }

    /// Shows the window at `frame` and gives it the keyboard. Wayland chooses the position itself.
    pub fn show(&self, frame: Rect) {
        let window = self.window.gtk_window();
        window.resize(frame.width as i32, frame.height as i32);
        window.move_(frame.x as i32, frame.y as i32);
        // The window manager forgets this at each hiding.
        if !window.is_decorated() {
            window.stick();
        }
        self.raise();
    }

    /// Where it is, unless it is hidden or fills the screen.
    pub fn frame(&self) -> Option<Rect> {
        let window = self.window.gtk_window();
        let ((x, y), (width, height)) = (window.position(), window.size());
        let frame = Rect { x: x.into(), y: y.into(), width: width.into(), height: height.into() };
        (window.is_visible() && !window.is_maximized()).then_some(frame)
    }

    /// Hides it, to come back as an ordinary window or as a popover. Window managers read a type only then.
    pub fn set_detached(&self, detached: bool) {
        let window = self.window.gtk_window();
        window.hide();
        window.unmaximize();
        window.unstick();
        window.set_decorated(detached);
        window.set_border_width((!detached).into());
        window.set_keep_above(!detached);
        window.set_skip_taskbar_hint(!detached);
        window.set_skip_pager_hint(!detached);
        let (ordinary, floating) = (gdk::WindowTypeHint::Normal, gdk::WindowTypeHint::Dialog);
        window.set_type_hint(if detached { ordinary } else { floating });
    }

    /// Gives the window the keyboard.
    pub fn raise(&self) {
        let window = self.window.gtk_window();
        // GTK never saw the hotkey or the click, and window managers refuse focus to a stale time.
        let now = window.window().and_downcast::<X11Window>().map_or(0, |native| {
            let now = gdkx11::x11_get_server_time(&native);
            native.set_user_time(now);
            now
        });
        // Shown first, since presenting a hidden window does not ask for the keyboard.
        window.show();
        window.present_with_time(now);
    }

    /// Hides the window. The window manager gives the keyboard back to whoever had it.
    pub fn hide(&self) {
        self.window.gtk_window().hide();
    }

    /// Lets a dialog cover the window while it is `open`.
    pub fn yield_to_dialog(&self, open: bool) {
        let window = self.window.gtk_window();
        window.set_keep_above(!open && !window.is_decorated());
    }
}

/// On X11 a held hotkey or a context menu borrows the keyboard, which GTK reports like a real loss.
fn watch_focus(window: &gtk::ApplicationWindow, waker: &Waker) {
    let waker = waker.clone();
    window.connect_is_active_notify(move |window| {
        if window.is_active() {
            return waker.post(Wake::Focus(true));
        }
        let (window, waker) = (window.clone(), waker.clone());
        glib::timeout_add_local(BLUR_CHECK, move || {
            if window.is_active() || !window.is_visible() {
                return glib::ControlFlow::Break;
            }
            if is_active_for_window_manager(&window) {
                return glib::ControlFlow::Continue;
            }
            waker.post(Wake::Focus(false));
            glib::ControlFlow::Break
        });
    });
}

fn is_active_for_window_manager(window: &gtk::ApplicationWindow) -> bool {
    let Some(own) = window.window() else { return false };
    let screen = own.screen();
    // SAFETY: `screen` outlives the call, which returns null or a reference that is ours to release.
    let active: Option<gdk::Window> =
        unsafe { from_glib_full(gdk::ffi::gdk_screen_get_active_window(screen.to_glib_none().0)) };
    match active {
        Some(active) => active == own,
        // Wayland names no active window, but there a context menu is the only borrower.
        None => {
            own.state().contains(gdk::WindowState::FOCUSED) && own.display().backend().is_wayland()
        }
    }
}
