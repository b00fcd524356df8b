//! Lets the popover be resized by its edges. It has no frame, and the web view takes every press.

use gtk::gdk::WindowEdge;
use gtk::prelude::*;
use gtk::{gdk, glib};

/// As `web/src/shell/Edges.svelte` has them, which gives the pointer its shape.
const EDGE: f64 = 3.0;
const CORNER: f64 = 12.0;

/// Has the window manager resize `window` from a press at the edge of `view`.
pub fn let_resize(window: &gtk::ApplicationWindow, view: &gtk::Widget) {
    let window = window.clone();
    view.connect_button_press_event(move |view, press| {
        let size = (view.allocated_width().into(), view.allocated_height().into());
        let is_plain = press.button() == 1 && press.event_type() == gdk::EventType::ButtonPress;
        let edge = edge_at(press.position(), size).filter(|_| is_plain && !window.is_decorated());
        let Some(edge) = edge else { return glib::Propagation::Proceed };
        let (x, y) = press.root();
        window.begin_resize_drag(edge, 1, x as i32, y as i32, press.time());
        glib::Propagation::Stop
    });
}

fn edge_at((x, y): (f64, f64), (width, height): (f64, f64)) -> Option<WindowEdge> {
    let within = |reach: f64| (x < reach, x >= width - reach, y < reach, y >= height - reach);
    Some(match (within(CORNER), within(EDGE)) {
        ((true, _, true, _), _) => WindowEdge::NorthWest,
        ((_, true, true, _), _) => WindowEdge::NorthEast,
        ((true, _, _, true), _) => WindowEdge::SouthWest,
        ((_, true, _, true), _) => WindowEdge::SouthEast,
        (_, (true, ..)) => WindowEdge::West,
        (_, (_, true, ..)) => WindowEdge::East,
        (_, (.., true, _)) => WindowEdge::North,
        (_, (.., true)) => WindowEdge::South,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corners_reach_further_in_than_edges() {
        let at = |x, y| edge_at((x, y), (400.0, 600.0));
        assert_eq!(at(10.0, 590.0), Some(WindowEdge::SouthWest));
        assert_eq!(at(398.0, 300.0), Some(WindowEdge::East));
        assert_eq!(at(200.0, 597.0), Some(WindowEdge::South));
        assert_eq!(at(3.0, 300.0), None);
    }
}
