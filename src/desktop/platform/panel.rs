//! The macOS panel: it shows over full-screen apps and takes the keyboard while another app stays active.

use objc2::rc::Retained;
use objc2::{DefinedClass, MainThreadMarker, MainThreadOnly, define_class, msg_send};
use objc2_app_kit::{
    NSBackingStoreType, NSColor, NSNormalWindowLevel, NSPanel, NSResponder, NSStatusWindowLevel,
    NSWindow, NSWindowAnimationBehavior, NSWindowCollectionBehavior, NSWindowStyleMask,
};
use objc2_foundation::{NSObject, NSRect, NSString};
use sidekicks::api::label;

use crate::wake::{Wake, Waker};

const CORNER_RADIUS: f64 = 12.0;

define_class!(
    // SAFETY: NSPanel may be subclassed, this type has no `Drop`, and each method has AppKit's signature.
    #[unsafe(super(NSPanel, NSWindow, NSResponder, NSObject))]
    #[thread_kind = MainThreadOnly]
    #[name = "SidekicksPanel"]
    #[ivars = Waker]
    pub struct Panel;

    impl Panel {
        /// A borderless window refuses the keyboard unless it says otherwise.
        #[unsafe(method(canBecomeKeyWindow))]
        fn can_become_key_window(&self) -> bool {
            true
        }

        #[unsafe(method(canBecomeMainWindow))]
        fn can_become_main_window(&self) -> bool {
            false
        }

        #[unsafe(method(becomeKeyWindow))]
        fn become_key_window(&self) {
            // SAFETY: NSWindow has this method, which takes and returns nothing.
            let _: () = unsafe { msg_send![super(self), becomeKeyWindow] };
            self.ivars().post(Wake::Focus(true));
        }

        #[unsafe(method(resignKeyWindow))]
        fn resign_key_window(&self) {
            // SAFETY: NSWindow has this method, which takes and returns nothing.
            let _: () = unsafe { msg_send![super(self), resignKeyWindow] };
            self.ivars().post(Wake::Focus(false));
        }

        /// A panel closes itself on Esc. The page decides that, since Esc may be for a menu or an input method.
        #[unsafe(method(cancelOperation:))]
        fn cancel_operation(&self, _sender: Option<&NSObject>) {}
    }
);

impl Panel {
    /// A hidden panel that reports gaining and losing the keyboard.
    pub fn new(main_thread: MainThreadMarker, frame: NSRect, waker: Waker) -> Retained<Self> {
        let allocated = Self::alloc(main_thread).set_ivars(waker);
        // Non-activating takes effect only when given here, not when set later.
        let style = NSWindowStyleMask::Borderless
            | NSWindowStyleMask::NonactivatingPanel
            | NSWindowStyleMask::Resizable;
        // SAFETY: this is NSWindow's designated initialiser, with the types that it declares.
        let panel: Retained<Self> = unsafe {
            msg_send![
                super(allocated),
                initWithContentRect: frame,
                styleMask: style,
                backing: NSBackingStoreType::Buffered,
                defer: false
            ]
        };
        // SAFETY: `Retained` owns the panel, so closing it must not release it too.
        unsafe { panel.setReleasedWhenClosed(false) };
        panel.setTitle(&NSString::from_str(label("tray.idle")));
        panel.setCollectionBehavior(
            NSWindowCollectionBehavior::CanJoinAllSpaces
                | NSWindowCollectionBehavior::FullScreenAuxiliary
                | NSWindowCollectionBehavior::IgnoresCycle,
        );
        panel.set_above_all(true);
        // By default a panel shows only while its app is active, which this app seldom is.
        panel.setHidesOnDeactivate(false);
        panel.setCanHide(false);
        panel.setAnimationBehavior(NSWindowAnimationBehavior::None);
        panel.setOpaque(false);
        panel.setBackgroundColor(Some(&NSColor::clearColor()));
        panel.setHasShadow(true);
        panel
    }

    /// Puts the panel at the menu bar's level, or among ordinary windows.
    pub fn set_above_all(&self, above: bool) {
        self.setLevel(if above { NSStatusWindowLevel } else { NSNormalWindowLevel });
    }

    /// Clips the present content view to rounded corners, or no longer does.
    pub fn round_corners(&self, round: bool) {
        let radius = if round { CORNER_RADIUS } else { 0.0 };
        let Some(content) = self.contentView() else { return };
        content.setWantsLayer(true);
        if let Some(layer) = content.layer() {
            // SAFETY: CALayer has this setter, and its CGFloat is an f64 on every supported Mac.
            let _: () = unsafe { msg_send![&*layer, setCornerRadius: radius] };
            layer.setMasksToBounds(true);
        }
    }
}
