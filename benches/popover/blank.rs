//! A wry window with nothing in it, which the app's memory is compared with.

use tao::event_loop::{ControlFlow, EventLoop};
use tao::platform::unix::WindowExtUnix;
use tao::window::WindowBuilder;
use wry::{PageLoadEvent, WebViewBuilder, WebViewBuilderExtUnix};

/// Makes the benchmark's own executable that window.
pub const ARGUMENT: &str = "be-blank";
/// Printed once its page has loaded.
pub const READY: &str = "loaded";

/// It stays hidden, as the popover is at launch.
pub fn run() -> ! {
    let events = EventLoop::new();
    let window = WindowBuilder::new().with_visible(false).build(&events).unwrap();
    let loaded = |event, _| {
        if matches!(event, PageLoadEvent::Finished) {
            println!("{READY}");
        }
    };
    let view = WebViewBuilder::new().with_html("<p></p>").with_on_page_load_handler(loaded);
    let _view = view.build_gtk(window.default_vbox().unwrap()).unwrap();
    events.run(|_, _, flow| *flow = ControlFlow::Wait)
}
