//! Where the popover goes. Everything is in points, with y growing downwards.

use serde::{Deserialize, Serialize};

/// Kept between the popover and the edges of the usable area.
const MARGIN: f64 = 6.0;

/// A position on the desktop.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// How large a window is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

/// A rectangle, from its top left corner.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// One display.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Screen {
    /// All of it.
    pub frame: Rect,
    /// What the menu bar, the Dock and panels leave.
    pub usable: Rect,
}

/// The middle of the tray icon, and the display whose bar holds it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Icon {
    pub at: Point,
    pub screen: Screen,
}

impl Size {
    /// The popover's, until the person changes it.
    pub const POPOVER: Self = Self { width: 420.0, height: 600.0 };
    /// The least that the page is laid out for.
    pub const LEAST: Self = Self { width: 380.0, height: 360.0 };

    /// No less than the least, unless `area` is smaller still.
    fn within(self, area: Rect) -> Self {
        let fit =
            |wanted: f64, least, room: f64| wanted.max(least).min(room - 2.0 * MARGIN).max(1.0);
        Self {
            width: fit(self.width, Self::LEAST.width, area.width),
            height: fit(self.height, Self::LEAST.height, area.height),
        }
    }
}

impl Rect {
    /// The popover's size, before it has a place.
    pub const POPOVER: Self =
        Self { x: 0.0, y: 0.0, width: Size::POPOVER.width, height: Size::POPOVER.height };

    /// One of `size` around `middle`.
    pub fn around(middle: Point, Size { width, height }: Size) -> Self {
        Self { x: middle.x - width / 2.0, y: middle.y - height / 2.0, width, height }
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        Size { width: self.width, height: self.height }
    }

    /// Its centre.
    pub fn middle(&self) -> Point {
        Point { x: self.x + self.width / 2.0, y: self.y + self.height / 2.0 }
    }

    /// Whether `point` is inside it.
    pub fn holds(&self, point: Point) -> bool {
        self.distance_to(point) == 0.0
    }

    /// Shrunk and moved as little as it takes to be all on `screen`.
    pub fn onto(self, screen: Screen) -> Self {
        let (area, Size { width, height }) = (screen.usable, self.size().within(screen.usable));
        let x = self.x.min(area.x + area.width - width).max(area.x);
        let y = self.y.min(area.y + area.height - height).max(area.y);
        Self { x: x.round(), y: y.round(), width, height }
    }

    /// Converts to or from AppKit's coordinates, in which y grows upwards from the lower edge.
    #[cfg(any(target_os = "macos", test))]
    pub fn flipped(self) -> Self {
        Self { y: -self.y - self.height, ..self }
    }

    fn distance_to(&self, point: Point) -> f64 {
        let beyond = |at: f64, from: f64, length: f64| (from - at).max(at - from - length).max(0.0);
        // Half a point inwards, so that a shared edge belongs to the display that begins there.
        beyond(point.x + 0.5, self.x, self.width).hypot(beyond(point.y + 0.5, self.y, self.height))
    }
}

/// The display that holds `point`, or else the nearest.
pub fn screen_at(screens: &[Screen], point: Point) -> Option<Screen> {
    let distance = |screen: &Screen| screen.frame.distance_to(point);
    screens.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// The popover's frame on `screen`: by the icon, or in the top right corner while its place is unknown.
///
/// An icon on another display counts as being as far from this one's right edge, as menu bars have it.
pub fn place(screen: Screen, icon: Option<Icon>, size: Size) -> Rect {
    let area = screen.usable;
    let Size { width, height } = size.within(area);
    let right = |frame: Rect| frame.x + frame.width;
    let (middle, low) = match icon {
        Some(Icon { at, screen: Screen { frame, .. } }) => {
            (right(screen.frame) - (right(frame) - at.x), at.y > frame.y + frame.height / 2.0)
        }
        None => (right(area), false),
    };
    let x = (middle - width / 2.0).min(right(area) - MARGIN - width).max(area.x + MARGIN);
    let y = if low { area.y + area.height - MARGIN - height } else { area.y + MARGIN };
    Rect { x: x.round(), y: y.round(), width, height }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn rect(x: f64, y: f64, width: f64, height: f64) -> Rect {
        Rect { x, y, width, height }
    }

    /// A display with a bar of 24 points at its top.
    const fn screen(x: f64, y: f64, width: f64, height: f64) -> Screen {
        Screen { frame: rect(x, y, width, height), usable: rect(x, y + 24.0, width, height - 24.0) }
    }

    const LAPTOP: Screen = screen(0.0, 0.0, 1440.0, 900.0);
    const UPPER_LEFT: Screen = screen(-2560.0, -500.0, 2560.0, 1440.0);

    fn place(screen: Screen, icon: Option<Icon>) -> Rect {
        super::place(screen, icon, Size::POPOVER)
    }

    fn icon(x: f64, y: f64, screen: Screen) -> Option<Icon> {
        Some(Icon { at: Point { x, y }, screen })
    }

    #[test]
    fn it_hangs_centred_under_the_icon() {
        assert_eq!(place(LAPTOP, icon(1000.0, 12.0, LAPTOP)), rect(790.0, 30.0, 420.0, 600.0));
    }

    #[test]
    fn it_stays_on_screen_when_the_icon_is_at_the_edge_off_screen_or_unknown() {
        assert_eq!(place(LAPTOP, icon(1430.0, 12.0, LAPTOP)).x, 1014.0);
        assert_eq!(place(LAPTOP, icon(-4000.0, -30.0, LAPTOP)), rect(6.0, 30.0, 420.0, 600.0));
        assert_eq!(place(LAPTOP, None), rect(1014.0, 30.0, 420.0, 600.0));
    }

    #[test]
    fn it_stands_on_a_panel_at_the_bottom() {
        let screen = Screen { usable: rect(0.0, 0.0, 1440.0, 860.0), ..LAPTOP };
        assert_eq!(place(screen, icon(1000.0, 880.0, screen)).y, 254.0);
    }

    #[test]
    fn it_shrinks_to_a_small_display() {
        assert_eq!(place(screen(0.0, 0.0, 400.0, 480.0), None), rect(6.0, 30.0, 388.0, 444.0));
        assert_eq!(place(screen(0.0, 0.0, 0.0, 0.0), None).height, 1.0);
    }

    #[test]
    fn on_another_display_it_hangs_where_that_bar_has_the_icon() {
        let frame = place(UPPER_LEFT, icon(1000.0, 12.0, LAPTOP));
        assert_eq!(frame, rect(-650.0, -470.0, 420.0, 600.0));
    }

    #[test]
    fn a_point_belongs_to_the_display_under_it_or_the_nearest() {
        let at = |x, y| screen_at(&[UPPER_LEFT, LAPTOP], Point { x, y });
        assert_eq!(at(-1.0, 10.0), Some(UPPER_LEFT));
        assert_eq!(at(0.0, 10.0), Some(LAPTOP));
        assert_eq!(at(5000.0, -20.0), Some(LAPTOP));
        assert_eq!(screen_at(&[], Point { x: 0.0, y: 0.0 }), None);
    }

    #[test]
    fn appkit_frames_put_the_popover_under_the_menu_bar() {
        let frame = rect(0.0, 0.0, 1440.0, 900.0).flipped();
        let above_the_dock = rect(0.0, 70.0, 1440.0, 806.0).flipped();
        let screen = Screen { frame, usable: above_the_dock };
        let placed = place(screen, icon(1000.0, -888.0, screen)).flipped();
        assert_eq!(placed, rect(790.0, 270.0, 420.0, 600.0));
    }
}
