import { expect, test } from "vitest";
import { Popover, TEAM } from "./popover";

test("each agent's true status is shown, with what is wrong", async () => {
  const app = await Popover.open(`
agents:
  alice: { command: AGENT }
  bob: { command: no-such-agent }
  carol: { command: AGENT, args: [--mute] }
  dana: { command: AGENT, start: lazy }
channels:
  general: { agents: [alice, bob, carol] }`);
  await app.button("Dismiss").click();
  await app.say("@bob hello");
  await app.replies("failed").getByRole("button", { name: "Open Settings" }).waitFor();
  await app.say("@carol hello");
  await app.replies("live").getByText("starting").waitFor();
  await app.inspect("not-installed");

  await app.button(/^Agents/).click();
  const row = (name: string) =>
    app.page.getByRole("dialog").getByRole("listitem").filter({ hasText: name });
  await row("alice").getByText("Ready").waitFor();
  await row("bob").getByText("Failed").waitFor();
  await row("carol").getByText("Starting").waitFor();
  await row("dana").getByText("Starts when needed").waitFor();
  await app.inspect("agents");
  await row("bob").click();
  await app.page.getByRole("dialog").getByText("“no-such-agent” isn't installed").waitFor();
  await app.inspect("agent-failed");
  await app.button("Back").click();
  await row("dana").click();
  await app.button("Start dana").click();
  await app.page.getByRole("dialog").getByText("Ready").waitFor();
});

test("a restart that would end a reply asks first", async () => {
  const app = await Popover.open();
  await app.say("say So far; wait /never");
  await app.replies("live").getByText("So far").waitFor();
  app.runtime.configure(TEAM.replace("AGENT", "AGENT, env: { CHANGED: yes }"));
  await app.button(/^Agents/).click();
  await app.button(/^alice/).click();
  await app.sees("It restarts once it is idle.");

  const question = app.page.getByRole("alertdialog");
  await app.button("Restart alice").click();
  await question.getByText("This ends its reply in #general.").waitFor();
  await app.inspect("confirm-restart");
  await app.page.keyboard.press("Escape");
  await question.waitFor({ state: "detached" });
  expect(app.bridge.commands("restart_agent")).toEqual([]);

  await app.button("Restart alice").click();
  await question.getByRole("button", { name: "Restart" }).click();
  await app.button("Close").click();
  await app.sees("alice was restarted before it finished.");
});

test("silence is shown, and an agent that ignores Stop can be forced to restart", async () => {
  const app = await Popover.open();
  await app.switchTo("shop");
  await app.say("say Busy; wait /never");
  await app.switchTo("general");
  await app.say("@bob say One chunk; hang /never");
  await app
    .replies("live")
    .getByText(/^\s*silent since \d+:\d\d/)
    .waitFor();
  await app.inspect("silent");
  await app.button("Stop").click();
  await app.replies("cancelled").getByText("One chunk").waitFor();

  await app.button(/bob: May still be running/).waitFor();
  await app.inspect("still-running");
  await app.button("Force restart bob").click();
  await app.sees("This ends its reply in #shop.");
  await app.button("Force restart").click();
  await app.button(/bob: Ready/).waitFor();
  expect(await app.button("Force restart bob").count()).toBe(0);
});
