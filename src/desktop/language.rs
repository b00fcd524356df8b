//! The language of the tray, the dialogs and the notifications.

use sidekicks::api::{Language, set_label_language};

/// The system's languages, in the person's order.
pub fn of_system() -> Vec<String> {
    sys_locale::get_locales().collect()
}

/// Words all labels from now on as `preference` says.
pub fn choose(preference: Language) {
    set_label_language(preference, &of_system());
}
