//! Reading in the real page, since WebKit scrolls, hides and copies in ways of its own.

use super::app::App;
use super::desk::Desk;
use super::driver::Driver;
use crate::sandbox::{Sandbox, eventually};

const LIST: &str = "document.querySelector('[role=log]')";
const FRAMES: &str = "new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))";

/// The innermost element whose text is exactly `text`.
fn find(text: &str) -> String {
    format!(
        "[...{LIST}.querySelectorAll('*')].findLast((it) => it.textContent.trim() === '{text}')"
    )
}

fn paragraphs(name: &str, count: usize) -> String {
    (0..count).map(|number| format!("{name} {number}.\\n\\n")).collect()
}

#[test]
fn a_reader_stays_in_place_through_growth_and_hiding_and_acts_by_keyboard() {
    let (early, above) = (paragraphs("Early", 20), paragraphs("Above", 9));
    let (lines, code) = (paragraphs("Line", 11), "```rust\\nlet tax = 1\\n```");
    let agent = |first: &str, then: &str| {
        format!("{{ command: AGENT, args: [--always, 'say {first}; wait ROOT/go; say {then}'] }}")
    };
    let (alice, bob) = (agent(&early, &above), agent(&lines, &format!("{lines}{code}")));
    let config = format!("agents: {{ alice: {alice}, bob: {bob} }}");
    let mut app = App::prepare(Sandbox::new(&config), Desk::start(1));
    let page = Driver::launch(&mut app);
    let popover = app.open();
    app.sandbox.send("general", "@all go");
    let gap = format!("({LIST}.scrollHeight - {LIST}.scrollTop - {LIST}.clientHeight)");
    page.until(&format!("!!{} && !!{} && {gap} < 2", find("Early 19."), find("Line 10.")));

    // WebKit animates the wheel's step.
    app.desk.click(&popover, 200, 300, "4");
    page.until(&format!(
        "(async (was) => (await {FRAMES}, await {FRAMES}, was > 10 && was === {gap}))({gap})"
    ));
    page.read(&format!("void (window.reading = {})", find("Line 3.")));
    let top = || page.read(&format!("{FRAMES}.then(() => reading.getBoundingClientRect().top)"));
    let place = top();
    app.sandbox.write("go", "");
    app.sandbox.settle();
    page.until(&format!("{}?.dataset.token === 'keyword'", find("let")));
    assert_eq!(top(), place);

    app.desk.press("Escape");
    app.await_hidden();
    app.open();
    assert_eq!(top(), place);

    app.desk.press("alt+Up");
    page.until("document.activeElement.ariaLabel === 'bob'");
    app.desk.press("ctrl+c");
    eventually("the reply is copied", || app.desk.clipboard().ends_with("let tax = 1\n```"));
    app.desk.press("Delete");
    page.until("!!document.activeElement.closest('[role=alertdialog]')");
    app.desk.xdotool(&["key", "Tab", "Return"]);
    eventually("the reply is deleted", || app.sandbox.history("general").len() == 2);
    page.until(&format!("!{} && !!{}", find("Line 3."), find("Above 8.")));
}
