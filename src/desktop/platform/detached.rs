//! The ordinary macOS window that the page moves to when it is detached.

use objc2::rc::Retained;
use objc2::{DefinedClass, MainThreadMarker, MainThreadOnly, define_class, msg_send};
use objc2_app_kit::{
    NSBackingStoreType, NSResponder, NSWindow, NSWindowCollectionBehavior, NSWindowStyleMask,
    NSWindowTabbingMode,
};
use objc2_foundation::{NSObject, NSRect, NSString};
use sidekicks::api::label;

use crate::wake::{Wake, Waker};

define_class!(
    // SAFETY: NSWindow may be subclassed, this type has no `Drop`, and each method has AppKit's signature.
    #[unsafe(super(NSWindow, NSResponder, NSObject))]
    #[thread_kind = MainThreadOnly]
    #[name = "SidekicksDetachedWindow"]
    #[ivars = Waker]
    pub struct Detached;

    impl Detached {
        #[unsafe(method(becomeKeyWindow))]
        fn gain_keyboard(&self) {
            // SAFETY: NSWindow has this method, which takes and returns nothing.
            let _: () = unsafe { msg_send![super(self), becomeKeyWindow] };
            self.ivars().post(Wake::Focus(true));
        }

        #[unsafe(method(resignKeyWindow))]
        fn lose_keyboard(&self) {
            // SAFETY: NSWindow has this method, which takes and returns nothing.
            let _: () = unsafe { msg_send![super(self), resignKeyWindow] };
            self.ivars().post(Wake::Focus(false));
        }

        /// AppKit asks a window that has no delegate. The app hides it instead, and keeps its page.
        #[unsafe(method(windowShouldClose:))]
        fn should_close(&self, _sender: Option<&NSObject>) -> bool {
            self.ivars().post(Wake::Closed);
            false
        }
    }
);

impl Detached {
    /// A hidden window that reports its closing, and gaining and losing the keyboard.
    pub fn new(main_thread: MainThreadMarker, frame: NSRect, waker: Waker) -> Retained<Self> {
        let style = NSWindowStyleMask::Titled
            | NSWindowStyleMask::Closable
            | NSWindowStyleMask::Miniaturizable
            | NSWindowStyleMask::Resizable;
        let allocated = Self::alloc(main_thread).set_ivars(waker);
        // SAFETY: this is NSWindow's designated initialiser, with the types that it declares.
        let window: Retained<Self> = unsafe {
            msg_send![
                super(allocated),
                initWithContentRect: frame,
                styleMask: style,
                backing: NSBackingStoreType::Buffered,
                defer: true
            ]
        };
        // SAFETY: `Retained` owns the window, so closing it must not release it too.
        unsafe { window.setReleasedWhenClosed(false) };
        window.setTitle(&NSString::from_str(label("tray.idle")));
        window.setTabbingMode(NSWindowTabbingMode::Disallowed);
        // Hidden in full screen, it would leave an empty Space behind.
        window.setCollectionBehavior(
            NSWindowCollectionBehavior::MoveToActiveSpace
                | NSWindowCollectionBehavior::FullScreenNone,
        );
        window
    }
}
