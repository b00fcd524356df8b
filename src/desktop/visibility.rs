//! When the popover shows and hides. No platform is known here.

use std::time::{Duration, Instant};

use sidekicks::api::{WindowMode, WindowState};

/// A click on the icon can take the keyboard away before the click itself is reported.
const BLUR_BEFORE_CLICK: Duration = Duration::from_millis(300);

/// What happened.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Input {
    /// Open in the menu, a second launch, or a failure to report.
    Show,
    /// Esc, or closing the window.
    Hide,
    /// The hotkey, or `sidekicks toggle`.
    Toggle,
    /// The button went down on the icon. Linux never reports this.
    Press,
    /// The button came up on the icon.
    Release,
    /// The popover got the keyboard.
    Focus,
    /// The popover lost the keyboard.
    Blur,
    /// It lost the keyboard to a press elsewhere that still lasts, and may be a drag towards it.
    BlurByPress,
    /// That press ended over the popover.
    LetGoInside,
    /// That press ended elsewhere.
    LetGoOutside,
    /// One of the app's dialogs is about to open.
    DialogOpened,
    /// It closed.
    DialogClosed,
}

/// What the window must do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    /// Place it, show it and give it the keyboard.
    Show,
    /// It is shown already: give it the keyboard again.
    Raise,
    /// Take it off the screen.
    Hide,
}

/// The popover's state.
#[derive(Debug, Default)]
pub struct Visibility {
    shown: bool,
    /// It has had the keyboard since it was shown, so a blur is not an echo of the last hiding.
    focused: bool,
    dialog: bool,
    mode: WindowMode,
    /// It would have hidden, but waits for the end of a press.
    lingering: bool,
    hidden_by_blur: Option<Instant>,
    /// Whether the click under way began on an open popover.
    pressed_while_open: Option<bool>,
}

impl Visibility {
    /// Whether the popover is on screen.
    pub fn is_shown(&self) -> bool {
        self.shown
    }

    /// Whether one of the app's dialogs is open.
    pub fn has_dialog(&self) -> bool {
        self.dialog
    }

    /// Whether it waits to hear where a press ends.
    pub fn is_lingering(&self) -> bool {
        self.lingering
    }

    /// What the page is told.
    pub fn state(&self) -> WindowState {
        let behind = self.mode == WindowMode::Detached && self.shown && !self.focused;
        WindowState { mode: self.mode, behind }
    }

    /// Says whether this makes it another kind of window, which has yet to get the keyboard.
    pub fn set_mode(&mut self, mode: WindowMode) -> bool {
        let is_other = (mode == WindowMode::Detached) != (self.mode == WindowMode::Detached);
        self.mode = mode;
        self.focused &= !is_other;
        self.lingering = false;
        is_other
    }

    /// Takes in what happened at `now`.
    pub fn apply(&mut self, input: Input, now: Instant) -> Option<Change> {
        match input {
            Input::Show => return self.show(),
            Input::Hide => return self.hide(),
            Input::Toggle => {
                // One that stays on screen without the keyboard is being called, not sent away.
                let is_in_use = self.shown && (self.focused || self.mode == WindowMode::Popover);
                return if is_in_use { self.hide() } else { self.show() };
            }
            Input::Release if self.mode == WindowMode::Detached => return self.show(),
            Input::Press => self.pressed_while_open = Some(self.looked_open(now)),
            Input::Release => {
                let close = self.pressed_while_open.take().unwrap_or(self.looked_open(now));
                self.hidden_by_blur = None;
                return if close { self.hide() } else { self.show() };
            }
            Input::Focus => (self.focused, self.lingering) = (self.shown, false),
            Input::Blur if self.hides_on_blur() => return self.hide_by_blur(now),
            Input::BlurByPress if self.hides_on_blur() => {
                (self.focused, self.lingering) = (false, true);
            }
            Input::Blur | Input::BlurByPress => self.focused = false,
            Input::LetGoInside if self.lingering => return self.show(),
            Input::LetGoOutside if self.lingering => return self.hide_by_blur(now),
            Input::LetGoInside | Input::LetGoOutside => {}
            Input::DialogOpened => self.dialog = true,
            Input::DialogClosed => {
                self.dialog = false;
                return self.shown.then_some(Change::Raise);
            }
        }
        None
    }

    fn hides_on_blur(&self) -> bool {
        self.focused && !self.dialog && self.mode == WindowMode::Popover
    }

    fn hide_by_blur(&mut self, now: Instant) -> Option<Change> {
        self.hidden_by_blur = Some(now);
        self.hide()
    }

    fn looked_open(&self, now: Instant) -> bool {
        self.shown || self.hidden_by_blur.is_some_and(|at| now - at < BLUR_BEFORE_CLICK)
    }

    fn show(&mut self) -> Option<Change> {
        (self.hidden_by_blur, self.lingering) = (None, false);
        Some(if std::mem::replace(&mut self.shown, true) { Change::Raise } else { Change::Show })
    }

    fn hide(&mut self) -> Option<Change> {
        (self.focused, self.lingering) = (false, false);
        std::mem::take(&mut self.shown).then_some(Change::Hide)
    }
}

#[cfg(test)]
mod tests {
    use super::Input::*;
    use super::*;

    const OPENS: Change = Change::Show;
    const CLOSES: Change = Change::Hide;

    /// The changes that inputs cause, each at its time in milliseconds.
    fn changes(inputs: &[(u64, Input)]) -> Vec<Change> {
        changes_in(WindowMode::Popover, inputs)
    }

    fn changes_in(mode: WindowMode, inputs: &[(u64, Input)]) -> Vec<Change> {
        let (mut visibility, start) = (Visibility { mode, ..Default::default() }, Instant::now());
        let step = |(at, input): &_| visibility.apply(*input, start + Duration::from_millis(*at));
        inputs.iter().filter_map(step).collect()
    }

    #[test]
    fn the_hotkey_and_whole_clicks_toggle() {
        assert_eq!(changes(&[(0, Toggle), (1, Toggle), (2, Hide)]), [OPENS, CLOSES]);
        let clicks = [(0, Press), (1, Release), (2, Focus), (3, Press), (4, Release), (5, Release)];
        assert_eq!(changes(&clicks), [OPENS, CLOSES, OPENS]);
    }

    #[test]
    fn the_click_that_caused_a_blur_does_not_reopen() {
        let open = [(0, Show), (1, Focus)];
        for click in [
            [(900, Blur), (901, Press), (5000, Release)].as_slice(),
            &[(900, Press), (901, Blur), (5000, Release)],
            &[(900, Blur), (1050, Release)],
        ] {
            assert_eq!(changes(&[&open, click].concat()), [OPENS, CLOSES], "{click:?}");
        }
    }

    #[test]
    fn a_later_click_a_second_click_and_the_hotkey_reopen_after_a_blur() {
        let blurred = [(0, Show), (1, Focus), (900, Blur)];
        for then in
            [[(1300, Release)].as_slice(), &[(910, Release), (920, Release)], &[(901, Toggle)]]
        {
            assert_eq!(changes(&[&blurred, then].concat()), [OPENS, CLOSES, OPENS], "{then:?}");
        }
    }

    #[test]
    fn a_press_that_opened_the_menu_does_not_decide_the_next_click() {
        let inputs = [(0, Show), (1, Press), (2, Hide), (3, Press), (4, Release)];
        assert_eq!(changes(&inputs), [OPENS, CLOSES, OPENS]);
    }

    #[test]
    fn a_late_blur_from_the_last_hiding_is_ignored() {
        let inputs = [(0, Toggle), (1, Focus), (2, Toggle), (3, Toggle), (4, Blur)];
        assert_eq!(changes(&inputs), [OPENS, CLOSES, OPENS]);
    }

    #[test]
    fn a_press_elsewhere_hides_it_when_it_ends_unless_it_ends_as_a_drop() {
        let pressed = [(0, Show), (1, Focus), (900, BlurByPress)];
        let then = |inputs: &[_]| changes(&[&pressed, inputs].concat());
        assert_eq!(then(&[]), [OPENS]);
        assert_eq!(then(&[(950, LetGoInside), (951, LetGoOutside)]), [OPENS, Change::Raise]);
        // The press was on the icon, whose click may be reported before or after its end.
        assert_eq!(then(&[(950, LetGoOutside), (951, Release)]), [OPENS, CLOSES]);
        assert_eq!(then(&[(950, Release), (951, LetGoOutside)]), [OPENS, CLOSES]);
    }

    #[test]
    fn pinned_or_detached_it_stays_and_the_hotkey_calls_it_back_before_it_hides_it() {
        let inputs = [(0, Show), (1, Focus), (2, Blur), (3, Toggle), (4, Focus), (5, Toggle)];
        for mode in [WindowMode::Pinned, WindowMode::Detached] {
            assert_eq!(changes_in(mode, &inputs), [OPENS, Change::Raise, CLOSES]);
        }
        let clicks = [(0, Release), (1, Focus), (900, Release)];
        assert_eq!(changes_in(WindowMode::Pinned, &clicks), [OPENS, CLOSES]);
        assert_eq!(changes_in(WindowMode::Detached, &clicks), [OPENS, Change::Raise]);
    }

    #[test]
    fn a_dialog_does_not_dismiss_the_popover_or_summon_it() {
        let dialog = [(2, DialogOpened), (3, Blur), (4, DialogClosed)];
        assert_eq!(changes(&dialog), []);
        let inputs = [[(0, Show), (1, Focus)].as_slice(), &dialog, &[(5, Focus), (6, Blur)]];
        assert_eq!(changes(&inputs.concat()), [OPENS, Change::Raise, CLOSES]);
    }
}
