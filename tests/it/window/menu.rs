//! The icon's menu.

use std::fs;

use sidekicks::paths::Paths;
use sidekicks::process::is_running;

use super::app::App;
use super::desk::Desk;
use crate::sandbox::{ALICE, Sandbox, eventually, pid_of, wait_for};

/// Waits until exactly the entries that end with these labels are ticked.
#[track_caller]
fn await_ticked(app: &App, labels: &[&str]) {
    eventually(&format!("{labels:?} are ticked"), || {
        let ticked: Vec<_> =
            app.panel.menu(app.pid()).into_iter().filter(|it| it.checked).collect();
        ticked.len() == labels.len()
            && ticked.iter().zip(labels).all(|(item, label)| item.label.ends_with(label))
    });
}

/// Waits for a dialog, which is whichever window but the popover has the keyboard.
pub fn await_dialog(app: &App) -> String {
    wait_for("a dialog is open", || {
        app.desk.active_window().filter(|active| app.popover().as_ref() != Some(active))
    })
}

#[test]
fn it_opens_the_popover_the_logs_and_a_text_editor() {
    let mut sandbox = Sandbox::new(ALICE);
    // The only app on this desktop, and it claims plain text alone.
    sandbox.set_env("XDG_DATA_DIRS", sandbox.path("share"));
    let editor = "[Desktop Entry]\nType=Application\nName=Editor\nExec=ROOT/editor %f\n";
    sandbox.write("share/applications/editor.desktop", editor);
    sandbox
        .write("home/.config/mimeapps.list", "[Default Applications]\ntext/plain=editor.desktop");
    sandbox.script("editor", "#!/bin/sh\necho \"edit $1\" >> ROOT/opened\n");
    let mut app = App::prepare(sandbox, Desk::start(1));
    app.launch();

    await_ticked(&app, &["sidekicks.yaml"]);
    let config = app.sandbox.config().display().to_string();
    let labels: Vec<_> = app.panel.menu(app.pid()).into_iter().map(|item| item.label).collect();
    let switch = ["Switch configuration", &config, "Choose a file…"];
    let rest = ["Start at login", "Open logs", "Quit"];
    assert_eq!(labels, [["Open", "Edit configuration"].as_slice(), &switch, &rest].concat());

    let logs = app.paths.logs().display().to_string();
    app.choose("Open logs");
    app.await_opened(&[&logs]);
    app.choose("Edit configuration");
    app.await_opened(&[&logs, &format!("edit {config}")]);
    app.opens(|| app.choose("Open"));
}

#[test]
fn it_speaks_the_system_s_language_until_another_is_chosen() {
    let mut sandbox = Sandbox::new(ALICE);
    sandbox.set_env("LANGUAGE", "de:fr_CA");
    let mut app = App::prepare(sandbox, Desk::start(1));
    app.launch();
    let await_items = |items: [&str; 3]| {
        eventually(&format!("the menu has {items:?}"), || {
            let menu = app.panel.menu(app.pid());
            items.iter().all(|label| menu.iter().any(|item| item.label == *label))
        });
    };
    await_items(["Ouvrir", "Changer de configuration", "Quitter"]);
    app.sandbox.write_config(&format!("{ALICE}\npreferences: {{ language: ko }}"));
    await_items(["열기", "구성 전환", "로그인 시 시작"]);
}

#[test]
fn start_at_login_is_ticked_only_while_it_is_true_and_a_failure_is_shown() {
    let app = App::start(ALICE);
    let folder = app.sandbox.path("home/.config/autostart");
    app.choose("Start at login");
    eventually("there is an entry", || app.sandbox.ok(&["autostart", "status"]).trim() == "on");
    await_ticked(&app, &["sidekicks.yaml", "Start at login"]);
    app.choose("Start at login");
    eventually("the entry has gone", || fs::remove_dir(&folder).is_ok());
    await_ticked(&app, &["sidekicks.yaml"]);

    fs::write(folder, "a file in the folder's place").unwrap();
    app.opens(|| app.choose("Start at login"));
    app.await_text("Start at login couldn't be changed.");
    await_ticked(&app, &["sidekicks.yaml"]);
}

#[test]
fn quit_asks_first_while_an_agent_replies() {
    let mut app = App::start(ALICE);
    app.open();
    app.send("chunks 2; wait never");
    app.await_text("0 1");

    app.choose("Quit");
    await_dialog(&app);
    app.desk.press("Escape");
    app.await_focus();
    assert_eq!(app.sandbox.agent("alice")["state"], "busy");

    app.choose("Quit");
    await_dialog(&app);
    app.desk.press("alt+o");
    assert_eq!(app.await_exit(), Some(0));
    assert_eq!(app.sandbox.transcript("general")[1], "alice interrupted: 0 1 ");
}

#[test]
fn a_switch_changes_the_runtime_and_holds_for_launches_that_name_no_file() {
    let mut app = App::start(ALICE);
    let (first, first_runtime) = (app.paths.clone(), pid_of(&app.sandbox.status()));
    let file = app.sandbox.write("R&D.yaml", "agents:\n  bob: { command: AGENT }\n");
    app.open();
    app.choose("Choose a file…");
    let picker = await_dialog(&app);
    assert!(app.popover().is_some());
    app.paths = Paths::new(&file, first.home()).unwrap();
    app.opens(|| {
        app.desk.set_clipboard(file.to_str().unwrap());
        app.desk.xdotool(&["key", "ctrl+l", "ctrl+v"]);
        eventually("the picker has closed", || {
            let open = app.desk.active_window().as_ref() == Some(&picker);
            open.then(|| app.desk.press("Return")).is_none()
        });
    });
    eventually("the first runtime has ended", || !is_running(first_runtime));
    await_ticked(&app, &["R&D.yaml"]);
    assert_eq!(
        app.sandbox.ok(&["--config", "ROOT/R&D.yaml", "ask", "-a", "bob", "say hi"]),
        "hi\n"
    );

    app.choose("Quit");
    app.await_exit();
    app.launch_with(app.command(&[]).env_remove("SIDEKICKS_CONFIG"));
    await_ticked(&app, &["R&D.yaml"]);

    app.paths = first;
    app.opens(|| app.choose("sidekicks.yaml"));
    await_ticked(&app, &["sidekicks.yaml"]);
}
