//! Files that reach the composer through the desktop: the clipboard, a drag and the picker.

use super::app::App;
use super::drag::drop_file;
use super::menu::await_dialog;
use crate::sandbox::{ALICE, eventually};

const PICTURE: &[u8] = include_bytes!("../../../resources/icons/app.png");

/// Waits until the runtime has `count` copies.
#[track_caller]
fn await_copies(app: &App, count: usize) {
    eventually(&format!("{count} files are attached"), || {
        app.paths.attachments().read_dir().is_ok_and(|all| all.count() == count)
    });
}

#[test]
fn files_are_pasted_dropped_and_picked_while_the_popover_stays() {
    let mut app = App::start(ALICE);
    let uri = |name: &str| url::Url::from_file_path(app.sandbox.write(name, name)).unwrap();
    let (copied, dragged) = (uri("copied.txt"), uri("dragged é.txt"));
    let picked = app.sandbox.write("home/picked.txt", "picked");
    let other = app.desk.open_other_window();
    let popover = app.open();
    app.send("hello");

    app.desk.copy_as("image/png", PICTURE);
    app.desk.press("ctrl+v");
    await_copies(&app, 1);
    app.desk.copy_as("text/uri-list", copied.as_str().as_bytes());
    app.desk.press("ctrl+v");
    await_copies(&app, 2);

    // A drag begins with a press in another app, which takes the keyboard.
    app.desk.xdotool(&["mousemove", "--window", &other, "50", "50", "mousedown", "1"]);
    eventually("the other app is active", || app.desk.active_window().as_ref() == Some(&other));
    app.desk.xdotool(&["sleep", "0.3", "mousemove", "--window", &popover, "200", "300"]);
    assert!(app.popover().is_some());
    drop_file(&app.desk, &popover, dragged.as_str());
    app.desk.xdotool(&["mouseup", "1"]);
    await_copies(&app, 3);
    app.await_focus();

    app.desk.press("ctrl+o");
    let picker = await_dialog(&app);
    assert!(app.popover().is_some());
    app.desk.type_text(picked.to_str().unwrap());
    eventually("the picker has closed", || {
        let is_open = app.desk.active_window().as_ref() == Some(&picker);
        is_open.then(|| app.desk.press("alt+o")).is_none()
    });
    await_copies(&app, 4);
    app.await_focus();

    app.send("see these");
    let history = app.sandbox.history("general");
    let files = history[2]["attachments"].as_array().unwrap();
    let names: Vec<_> = files.iter().map(|file| file["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["image.png", "copied.txt", "dragged é.txt", "picked.txt"]);
    assert_eq!(files[0]["mime"], "image/png");
    assert_eq!(app.logged("painted in"), 1);
}
