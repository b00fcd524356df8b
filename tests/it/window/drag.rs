//! Plays a file manager that drops a file on a window, by the XDND protocol.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, PropMode,
    SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, SelectionRequestEvent, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::desk::Desk;
use crate::sandbox::eventually;

const VERSION: u32 = 5;

struct Drag<'a> {
    x11: RustConnection,
    source: u32,
    target: u32,
    uri: &'a str,
}

/// Drags `uri` over the middle of `window` until that accepts it, and drops it.
pub fn drop_file(desk: &Desk, window: &str, uri: &str) {
    let (x11, screen) = x11rb::connect(Some(&desk.display)).unwrap();
    let (root, source) = (x11.setup().roots[screen].root, x11.generate_id().unwrap());
    let (class, plain) = (WindowClass::INPUT_ONLY, CreateWindowAux::new());
    x11.create_window(0, source, root, 0, 0, 1, 1, 0, class, 0, &plain).unwrap();
    let drag = Drag { x11, source, target: window.parse().unwrap(), uri };
    drag.x11.set_selection_owner(source, drag.atom("XdndSelection"), CURRENT_TIME).unwrap();

    let frame = desk.geometry(window);
    let middle = ((frame.x + frame.width / 2) << 16 | (frame.y + frame.height / 2)) as u32;
    drag.tell("XdndEnter", [VERSION << 24, drag.atom("text/uri-list"), NONE, NONE]);
    eventually("the window would take the file", || {
        drag.tell("XdndPosition", [0, middle, CURRENT_TIME, drag.atom("XdndActionCopy")]);
        drag.answers("XdndStatus").iter().any(|status| status[1] & 1 == 1)
    });
    drag.tell("XdndDrop", [0, CURRENT_TIME, 0, 0]);
    eventually("the drop is over", || !drag.answers("XdndFinished").is_empty());
}

impl Drag<'_> {
    fn atom(&self, name: &str) -> u32 {
        self.x11.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    fn tell(&self, kind: &str, [a, b, c, d]: [u32; 4]) {
        let data = [self.source, a, b, c, d];
        let message = ClientMessageEvent::new(32, self.target, self.atom(kind), data);
        self.x11.send_event(false, self.target, EventMask::NO_EVENT, message).unwrap();
        self.x11.flush().unwrap();
    }

    /// The messages of this kind that have come. Requests for the file are answered on the way.
    fn answers(&self, kind: &str) -> Vec<[u32; 5]> {
        let (kind, mut answers) = (self.atom(kind), Vec::new());
        while let Some(event) = self.x11.poll_for_event().unwrap() {
            match event {
                Event::ClientMessage(it) if it.type_ == kind => answers.push(it.data.as_data32()),
                Event::SelectionRequest(request) => self.hand_over(&request),
                _ => {}
            }
        }
        answers
    }

    fn hand_over(&self, request: &SelectionRequestEvent) {
        let SelectionRequestEvent { time, requestor, selection, target, property, .. } = *request;
        let list = format!("{}\r\n", self.uri);
        self.x11
            .change_property8(PropMode::REPLACE, requestor, property, target, list.as_bytes())
            .unwrap();
        let (response_type, sequence) = (SELECTION_NOTIFY_EVENT, 0);
        let done = SelectionNotifyEvent {
            response_type,
            sequence,
            time,
            requestor,
            selection,
            target,
            property,
        };
        self.x11.send_event(false, requestor, EventMask::NO_EVENT, done).unwrap();
        self.x11.flush().unwrap();
    }
}
