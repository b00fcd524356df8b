//! The window's mode and sizes, as the person left them. No platform is known here.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sidekicks::api::{Resize, WindowMode};
use sidekicks::files;
use sidekicks::paths::Paths;

use crate::placement::{self, Icon, Rect, Screen, Size};

/// Wide enough for a diff of a hundred columns.
const DETACHED: Size = Size { width: 860.0, height: 700.0 };
const STEP: f64 = 80.0;

/// What `window.json` holds. A size is kept as it was chosen, and fitted to the display at each showing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Layout {
    pub mode: WindowMode,
    popover: Option<Size>,
    window: Option<Rect>,
}

impl Layout {
    /// Where it is kept.
    pub fn file(paths: &Paths) -> PathBuf {
        paths.instance().join("window.json")
    }

    /// The one in `file`, or the first one if that cannot be read.
    pub fn read(file: &std::path::Path) -> Self {
        files::read(file).ok().and_then(|it| serde_json::from_slice(&it).ok()).unwrap_or_default()
    }

    /// Keeps it for the next launch.
    pub fn write(&self, file: &std::path::Path) {
        if let Err(error) = files::replace(file, &serde_json::json!(self).to_string()) {
            tracing::warn!(%error, "the window's size will not be remembered");
        }
    }

    /// The frame to show, when the person is at `screen`. A detached window returns to where it was.
    pub fn frame(&self, screens: &[Screen], screen: Screen, icon: Option<Icon>) -> Rect {
        if self.mode != WindowMode::Detached {
            return placement::place(screen, icon, self.popover.unwrap_or(Size::POPOVER));
        }
        let frame = self.window.unwrap_or(Rect::around(screen.usable.middle(), DETACHED));
        frame.onto(placement::screen_at(screens, frame.middle()).unwrap_or(screen))
    }

    /// The window was `placed` and is `now` elsewhere. What only a small display took away is not forgotten.
    pub fn follow(&mut self, placed: Rect, now: Rect) {
        match self.mode {
            WindowMode::Detached if now != placed => self.window = Some(now),
            WindowMode::Popover | WindowMode::Pinned if now.size() != placed.size() => {
                self.popover = Some(now.size());
            }
            _ => {}
        }
    }

    /// Changes the size from that of the frame `now`.
    pub fn resize(&mut self, change: Resize, now: Rect) {
        let by = |step: f64| Size { width: now.width + step, height: now.height + step };
        let size = match change {
            Resize::Larger => Some(by(STEP)),
            Resize::Smaller => Some(by(-STEP)),
            Resize::Reset => None,
        };
        match self.mode {
            WindowMode::Detached => self.window = size.map(|size| Rect::around(now.middle(), size)),
            WindowMode::Popover | WindowMode::Pinned => self.popover = size,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn screen(x: f64, width: f64, height: f64) -> Screen {
        let frame = Rect { x, y: 0.0, width, height };
        Screen { frame, usable: frame }
    }

    const LAPTOP: Screen = screen(0.0, 1280.0, 800.0);
    const LARGE: Screen = screen(1280.0, 2560.0, 1440.0);

    fn size_on(layout: &Layout, screen: Screen) -> (f64, f64) {
        let frame = layout.frame(&[screen], screen, None);
        (frame.width, frame.height)
    }

    #[test]
    fn a_small_display_shrinks_the_popover_and_a_large_one_gets_it_back() {
        let mut layout = Layout::default();
        layout.follow(Rect::POPOVER, Rect { width: 700.0, height: 1200.0, ..Rect::POPOVER });
        assert_eq!(size_on(&layout, LAPTOP), (700.0, 788.0));
        let shrunk = layout.frame(&[LAPTOP], LAPTOP, None);
        layout.follow(shrunk, Rect { x: 3.0, ..shrunk });
        assert_eq!(size_on(&layout, LARGE), (700.0, 1200.0));
    }

    #[test]
    fn steps_stop_at_the_least_size_and_a_reset_undoes_them() {
        let mut layout = Layout::default();
        let mut after = |change| {
            layout.resize(change, layout.frame(&[LAPTOP], LAPTOP, None));
            size_on(&layout, LAPTOP)
        };
        assert_eq!(after(Resize::Smaller), (380.0, 520.0));
        assert_eq!(after(Resize::Larger), (460.0, 600.0));
        assert_eq!(after(Resize::Reset), (420.0, 600.0));
    }

    #[test]
    fn a_detached_window_returns_to_its_place_or_to_a_display_that_is_left() {
        let mut layout = Layout { mode: WindowMode::Detached, ..Layout::default() };
        let first = layout.frame(&[LAPTOP, LARGE], LAPTOP, None);
        assert_eq!(first, Rect { x: 210.0, y: 50.0, width: 860.0, height: 700.0 });
        let moved = Rect { x: 2000.0, y: 300.0, width: 1000.0, height: 1000.0 };
        layout.follow(first, moved);
        assert_eq!(layout.frame(&[LAPTOP, LARGE], LAPTOP, None), moved);
        let rescued = Rect { x: 280.0, y: 12.0, width: 1000.0, height: 788.0 };
        assert_eq!(layout.frame(&[LAPTOP], LAPTOP, None), rescued);
    }

    #[test]
    fn it_is_read_back_and_a_damaged_file_is_the_first_layout() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("window.json");
        let layout = Layout { mode: WindowMode::Pinned, popover: Some(DETACHED), window: None };
        layout.write(&file);
        assert_eq!(Layout::read(&file), layout);
        std::fs::write(&file, "{\"popover\":").unwrap();
        assert_eq!(Layout::read(&file), Layout::default());
    }
}
