import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { Popover, TEAM } from "./popover";

const LOCKED_OUT = `
agents:
  alice: { command: AGENT, args: [--login, HOME/token], permissions: allow }
  bob: { command: AGENT, args: [--always, say Bob here.], permissions: allow }`;

test("an edit is asked about with its diff and its folder", async () => {
  const app = await Popover.open(TEAM, (runtime) => runtime.write("rate.txt", "19%\n"));
  await app.switchTo("shop");
  await app.say("write rate.txt 20% \u202Eon all");
  const card = app.page.getByRole("group", { name: "bob asks for permission" });
  await card.getByText("+20% \\u202eon all").waitFor();
  expect(await card.innerText()).toMatch(/rate\.txt[^]*-19%[^]*~[^]*use the tool “edit”/);
  await app.inspect("question-diff");
  await app.button("Deny").click();
  await app.replies("done").getByText("denied").waitFor();
});

test("the inbox holds every channel's questions, the rules and the decisions", async () => {
  const app = await Popover.open();
  const inbox = app.page.getByRole("dialog", { name: "Inbox" });
  const tab = (name: string) => inbox.getByRole("tab", { name }).click();
  await app.page.keyboard.press("ControlOrMeta+i");
  await app.sees("Nothing is waiting for you");
  await app.inspect("inbox-empty");
  await tab("Always allowed");
  await app.sees("Nothing is always allowed");
  await tab("Decisions");
  await app.sees("No decisions yet");
  await app.page.keyboard.press("Escape");

  await app.say("permission make && make install");
  await app.switchTo("shop");
  await app.say("permission cargo test; permission cargo test");
  await app.button("Inbox: 2 waiting").click();
  for (const key of ["Enter", "Space"]) await app.page.keyboard.press(key);
  await app.inspect("inbox");
  expect(app.bridge.commands("answer")).toEqual([]);
  // A line with an operator is never allowed for always, so there is one such button.
  await inbox.getByRole("button", { name: "Always here" }).click();
  await app.replies("done").getByText("allowed").nth(1).waitFor();
  await inbox.getByRole("button", { name: "Deny" }).click();
  await app.sees("Nothing is waiting for you");

  await tab("Decisions");
  await expect
    .poll(async () => (await inbox.getByRole("listitem").allInnerTexts()).join())
    .toMatch(/Denied by you[^]*Allowed by a rule[^]*Always allowed by you · Bob in #shop/);
  await inbox.getByRole("button", { name: /make install/ }).click();
  await app.inspect("decisions");
  await tab("Always allowed");
  await inbox.getByText("cargo test", { exact: true }).waitFor();
  await app.inspect("rules");
  await app.button("Revoke").click();
  await app.sees("Nothing is always allowed");
});

test("a form checks its fields, keeps them while it is away, and submits them", async () => {
  const app = await Popover.open();
  await app.say("form");
  const field = (name: string) => app.page.getByLabel(name);
  await field("Copies").fill("12");
  await app.button("Submit").click();
  await app.sees("This needs an answer.");
  await app.sees("Enter 9 or less.");
  await app.inspect("form");
  await app.page.keyboard.type("Winter");
  expect([await field("Name").inputValue(), await app.composer.inputValue()]).toEqual([
    "Winter",
    "",
  ]);
  expect(app.bridge.commands("answer")).toEqual([]);
  for (const name of ["Stable", "linux", "Announce"]) await field(name).check();

  await app.switchTo("shop");
  await app.bridge.give({ open_channel: "general" });
  await field("Copies").fill("3");
  await field("Copies").press("Enter");
  const said = await app.replies("done").locator(".markdown").innerText();
  expect(JSON.parse(said)).toEqual({
    action: "accept",
    content: { name: "Winter", copies: 3, stage: "s", systems: ["linux"], announce: true },
  });
  await app.expectCursorInComposer();
});

test("a login that fails says so, and after one that works the message is sent once", async () => {
  const app = await Popover.open(LOCKED_OUT);
  await app.say("recall");
  await app.button(/^In the browser/).waitFor();
  await app.inspect("login");
  await app.button("With a broken key").click();
  await app.sees("Logging in to alice didn't work.");
  await app.button(/^In the browser/).click();
  await app.replies("done").getByText("[]").waitFor();
  expect(await app.page.locator('[data-role="agent"]').count()).toBe(1);
});

test("a login in a terminal is offered in the list of agents too", async () => {
  const app = await Popover.open(LOCKED_OUT, (runtime) => {
    runtime.write("x-terminal-emulator", '#!/bin/sh\n: > "$HOME/token"\n');
    runtime.write(".profile", "PATH=$HOME:$PATH\n");
  });
  await app.say("hello");
  await app.button(/^Agents/).click();
  const dialog = app.page.getByRole("dialog");
  await dialog.getByRole("button", { name: /Needs you to log in/ }).click();
  await dialog.getByRole("button", { name: "With a password Opens a terminal" }).click();
  await dialog.getByText("Finish in the terminal window").waitFor();
  await app.inspect("agents-login");
  await expect.poll(() => existsSync(app.runtime.gate("token"))).toBe(true);
  await dialog.getByRole("button", { name: "I have logged in" }).click();
  await app.replies("done").getByText("You said: hello").waitFor();
});

test("a message that waits for a login can go to another agent", async () => {
  const app = await Popover.open(LOCKED_OUT);
  await app.say("hello");
  await app.button("Continue with Bob").click();
  await app.replies("done").getByText("Bob here.").waitFor();
  await app.button("Inbox").waitFor();
});

test("an agent that has reached its spending cap pauses and asks", async () => {
  const app = await Popover.open(TEAM.replace("AGENT", "AGENT, max_daily_cost: 1"));
  await app.say("say Done.; usage 1000 1.5");
  await app.say("say More.");
  await app.page
    .getByRole("group", { name: "alice has paused" })
    .getByText(/has spent/)
    .waitFor();
  await app.inspect("budget");
  await app.button("Allow").click();
  await app.replies("done").getByText("More.").waitFor();
});
