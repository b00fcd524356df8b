import { expect, test } from "vitest";
import { Popover } from "./popover";

test("facts come from the person and from agents, and are edited and forgotten", async () => {
  const app = await Popover.open("agents:\n  alice: { command: AGENT }\n");
  await app.choose("Memory");
  await app.sees("Nothing is remembered yet");
  await app.inspect("memory-empty");
  await app.page.keyboard.press("Escape");

  await app.choose("Agents");
  await app.page.getByRole("dialog").getByRole("button", { name: /alice/i }).first().click();
  await app.button(/^Edit/).click();
  await app.page.getByLabel("Look up and propose memories").check();
  await app.inspect("toolkits");
  await app.button("Save").click();
  await app.button("Restart alice").waitFor();
  await app.button("Close").click();

  await app.say('mcp memory remember {"text": "Lunch is at <b>noon</b>"}');
  await app.button("Allow").waitFor();
  await app.inspect("memory-proposal");
  await app.button("Allow").click();
  await app.replies("done").waitFor();
  await app.say("Remember that we release on Thursdays");
  await app.sees("Remembered in this channel: “we release on Thursdays”");

  await app.choose("Memory");
  await app.sees("#general · proposed by alice");
  await app.button("Edit: we release on Thursdays").click();
  await app.page.getByLabel("Fact").fill("x".repeat(1001));
  await app.button("Save").click();
  await app.sees("at most 1000 characters");
  await app.inspect("memory-form");
  await app.page.getByLabel("Fact").fill("We release on Fridays");
  await app.page.getByLabel("Holds in").selectOption("Every channel");
  await app.page.getByLabel("Send it with every message").check();
  await app.button("Save").click();
  await app.sees("Every channel · pinned");
  await app.inspect("memory");
  await app.button("Forget: Lunch is at <b>noon</b>").click();
  await app.button("Forget").click();
  const rows = app.page.getByRole("dialog").getByRole("listitem");
  await expect.poll(() => rows.allInnerTexts()).toEqual([expect.stringContaining("on Fridays")]);
});
