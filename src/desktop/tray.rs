//! The icon in the menu bar.

use std::error::Error;
use std::io::Cursor;
use std::sync::Arc;

use sidekicks::api::{Code, Problem, label};
use tray_icon::menu::{Menu, MenuEvent};
use tray_icon::{Icon, MouseButton, MouseButtonState, TrayIcon, TrayIconBuilder, TrayIconEvent};

use crate::placement::Point;
use crate::summary::IconState;
use crate::visibility::Input;
use crate::wake::{Wake, Waker};

/// The pictures have this many pixels to the point.
const PICTURE_SCALE: f64 = 2.0;

/// The icon, if the desktop can show one.
pub struct Tray {
    pub icon: Option<TrayIcon>,
    /// Where it was last clicked, in pixels, which is all that Linux tells of its place.
    pub last_click: Option<Point>,
    state: IconState,
    problem: Option<Problem>,
}

impl Tray {
    /// Puts the idle icon in the bar, with `menu` on its right click.
    pub fn new(menu: &Menu, waker: &Waker) -> Self {
        let (on_icon, on_menu) = (waker.clone(), waker.clone());
        TrayIconEvent::set_event_handler(Some(move |event| on_icon.post(Wake::Tray(event))));
        MenuEvent::set_event_handler(Some(Arc::new(move |event: MenuEvent| {
            on_menu.post(Wake::Menu(event.id));
        })));
        let mut tray = Self { icon: None, last_click: None, state: IconState::Idle, problem: None };
        match build(menu) {
            Ok(icon) => {
                tray.icon = Some(icon);
                crate::platform::watch_tray_host(waker);
            }
            Err(error) => tray.set_host(Err(error.to_string())),
        }
        tray
    }

    /// Why the icon cannot be seen.
    pub fn problem(&self) -> Option<&Problem> {
        self.problem.as_ref()
    }

    /// The desktop has a tray, or has none for this reason.
    pub fn set_host(&mut self, host: Result<(), String>) {
        self.problem = host.err().map(|why| Problem::new(Code::TrayUnavailable).because(why));
    }

    /// Shows `state`, in the picture and in words.
    pub fn set_state(&mut self, state: IconState) {
        if std::mem::replace(&mut self.state, state) != state {
            self.redraw();
        }
    }

    /// Shows the state again, in the present language.
    pub fn redraw(&self) {
        if let Some(Err(error)) = self.icon.as_ref().map(|icon| redraw(icon, self.state)) {
            tracing::warn!(%error, "the icon cannot be changed");
        }
    }

    /// What `event` means for the popover.
    pub fn input(&mut self, event: &TrayIconEvent) -> Option<Input> {
        let TrayIconEvent::Click { button: MouseButton::Left, button_state, position, .. } = event
        else {
            return None;
        };
        // A tray that does not know where the click was sends zeros.
        let known = position.x != 0.0 || position.y != 0.0;
        self.last_click = known.then_some(Point { x: position.x, y: position.y });
        Some(if *button_state == MouseButtonState::Down { Input::Press } else { Input::Release })
    }
}

fn build(menu: &Menu) -> Result<TrayIcon, Box<dyn Error>> {
    let (picture, words) = appearance(IconState::Idle)?;
    let builder = TrayIconBuilder::new()
        .with_id("sidekicks")
        .with_menu(Box::new(menu.clone()))
        .with_menu_on_left_click(false)
        .with_tooltip(words);
    #[cfg(target_os = "macos")]
    let builder = builder.with_icon_templated(picture).with_autosave_name("sidekicks");
    // A title is the icon's name on Linux; macOS would print it in the bar.
    #[cfg(target_os = "linux")]
    let builder = builder.with_icon(picture).with_title(words);
    Ok(builder.build()?)
}

fn redraw(icon: &TrayIcon, state: IconState) -> Result<(), Box<dyn Error>> {
    let (picture, words) = appearance(state)?;
    #[cfg(target_os = "macos")]
    icon.set_icon_templated(Some(picture))?;
    #[cfg(target_os = "linux")]
    icon.set_icon(Some(picture))?;
    Ok(icon.set_tooltip(Some(words))?)
}

/// macOS uses only a picture's shape. Linux shows its colours, which suit light and dark panels.
fn appearance(state: IconState) -> Result<(Icon, &'static str), Box<dyn Error>> {
    let (file, key): (&[u8], _) = match state {
        IconState::Idle => (include_bytes!("../../resources/icons/idle.png"), "tray.idle"),
        IconState::Working => (include_bytes!("../../resources/icons/working.png"), "tray.working"),
        IconState::Unread => (include_bytes!("../../resources/icons/unread.png"), "tray.unread"),
        IconState::Question => {
            (include_bytes!("../../resources/icons/question.png"), "tray.question")
        }
    };
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info()?;
    let mut rgba = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let png::OutputInfo { width, height, .. } = reader.next_frame(&mut rgba)?;
    Ok((Icon::from_rgba_with_scale(rgba, width, height, PICTURE_SCALE)?, label(key)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_state_has_a_picture_and_words() {
        for state in [IconState::Idle, IconState::Working, IconState::Unread, IconState::Question] {
            assert!(appearance(state).unwrap().1.starts_with("Sidekicks"), "{state:?}");
        }
    }
}
