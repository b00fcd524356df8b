//! What the desktop does for the page: a badge, notifications and the folder picker.

use sidekicks::api::{Command, NewMessage, Reply, Status};

use super::app::App;
use super::desk::Desk;
use super::menu::await_dialog;
use super::notifications::Notifications;
use crate::sandbox::{ALICE, eventually, wait_for};
use crate::tasks::shop::Shop;

const TWO_CHANNELS: &str = "agents: { alice: { command: AGENT } }
channels: { general: { agents: [alice] }, shop: { agents: [alice] } }";

fn send(app: &App, channel: &str, text: &str) {
    let message =
        NewMessage { channel: Some(channel.into()), text: text.into(), ..Default::default() };
    app.sandbox.client().call(Command::Send(message)).unwrap();
}

fn status(app: &App) -> Status {
    match app.sandbox.client().call(Command::Status).unwrap() {
        Reply::Status(status) => status,
        other => panic!("{other:?} is no status"),
    }
}

/// Waits until a question is open in `channel`, and returns its id.
fn await_question(app: &App, channel: &str) -> String {
    wait_for("a question is open", || {
        status(app).questions.into_iter().find(|it| it.channel == channel).map(|it| it.id)
    })
}

#[test]
fn a_hidden_question_is_a_badge_and_a_notification_that_opens_its_channel() {
    let app = App::start(TWO_CHANNELS);
    let notifications = Notifications::serve(&app.desk);
    let look = || app.panel.look(app.pid()).unwrap();
    let idle = look();
    send(&app, "shop", "permission cat <a> && true");
    notifications.await_shown(&[("alice needs you in #shop", "Run cat &lt;a&gt; &amp;&amp; true")]);
    eventually("the icon has a badge", || look().0 == "Sidekicks: a question waits for you");
    assert_ne!(look().1, idle.1);
    assert!(app.popover().is_none());

    app.opens(|| notifications.click_latest());
    app.await_text("cat <a> && true");
    app.sandbox.ok(&["deny", &await_question(&app, "shop")]);
    notifications.await_shown(&[]);
    eventually("the icon is idle", || look() == idle);
}

#[test]
fn an_open_popover_notifies_only_of_other_channels() {
    let app = App::start(TWO_CHANNELS);
    let notifications = Notifications::serve(&app.desk);
    app.open();
    app.send("permission here");
    await_question(&app, "general");
    send(&app, "shop", "permission there");
    notifications.await_shown(&[("alice needs you in #shop", "Run there")]);
    assert_eq!(notifications.posted(), 1);
}

#[test]
fn a_folder_is_picked_while_the_popover_stays() {
    let app = App::start(ALICE);
    app.open();
    app.send("hello");
    // Channel settings, then past the name to "Choose…".
    app.desk.xdotool(&["key", "ctrl+e", "Tab", "Return"]);
    let picker = await_dialog(&app);
    assert!(app.popover().is_some());
    // It starts in the home folder. Return, once too often, would open it again.
    eventually("the picker has closed", || {
        let open = app.desk.active_window().as_ref() == Some(&picker);
        open.then(|| app.desk.press("alt+o")).is_none()
    });
    app.await_focus();
    eventually("the channel has the folder", || {
        status(&app).channels[0].cwd.as_deref() == Some("~")
    });
}

#[test]
fn a_task_that_is_ready_is_a_notification_until_it_is_merged() {
    let mut app = App::prepare(Shop::new("").0, Desk::start(1));
    app.panel.host();
    app.launch();
    let notifications = Notifications::serve(&app.desk);
    app.sandbox.ok(&["task", "new", "--repo", "my shop", "--spec", "spec.md", "--approve"]);
    notifications.await_shown(&[("Task 001 is ready to merge", "Add a greeting")]);
    app.sandbox.ok(&["task", "merge", "001"]);
    notifications.await_shown(&[]);
}
