import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, inject, test } from "vitest";
import { Popover } from "./popover";

/** What the system's clipboard holds, read by pasting it. */
async function pasted({ composer }: Popover): Promise<string> {
  await composer.press("ControlOrMeta+v");
  const text = await composer.inputValue();
  await composer.fill("");
  return text;
}

test("code is coloured and copied, and only a small script is needed to start", async () => {
  const app = await Popover.load();
  const scripts = await app.page.evaluate(() =>
    performance.getEntriesByType("resource").map(({ name }) => name.replace(/.*\/page\//, "")),
  );
  const sizes = scripts
    .filter((name) => name.endsWith(".js"))
    .map((name) => gzipSync(readFileSync(join(inject("site"), name))).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(150_000);
  await app.show();

  const code =
    '// Once, on the total.\nfn tax(order: &Order) -> Money {\n\n    order.round("<b>", 2)\n}';
  const diff = "@@ -1 +1 @@\n-round(net) * rate\n+round(net * rate)\n done";
  const reply = `Like **so**:\n\`\`\`rs\n${code}\n\`\`\`\n\`\`\`diff\n${diff}\n\`\`\``;
  await app.say(`say ${reply.replaceAll("\n", "\\n")}`);
  const done = app.replies("done");
  await done.locator('[data-token="keyword"]').getByText("fn").waitFor();
  expect(await done.locator('[data-token="string"]').innerText()).toBe('"<b>"');
  expect(await done.locator('[data-sign="+"]').innerText()).toContain("+round(net * rate)");
  const heard = app.page.locator('[aria-live="polite"] > p');
  expect(await heard.allInnerTexts()).toEqual([
    expect.stringMatching(/^alice: Like so: \/\/ Once/),
  ]);

  await app.button("Copy code").first().click();
  await app.page.getByRole("alert").getByText("Copied").waitFor();
  await app.inspect("code");
  expect(await pasted(app)).toBe(code);

  await app.page.evaluate("delete Navigator.prototype.clipboard");
  await done.getByRole("button", { name: "Copy message" }).click();
  expect(await pasted(app)).toBe(reply);
});

test("a message is edited, asked again and deleted from the keyboard", async () => {
  const app = await Popover.open();
  const { keyboard } = app.page;
  const own = app.page.locator('[data-role="user"]');
  const focused = () => app.page.locator(":focus").getAttribute("aria-label");
  await app.say("say One");
  await app.replies("done").waitFor();

  await keyboard.press("Alt+ArrowUp");
  await expect.poll(focused).toBe("alice");
  await app.inspect("reply-actions");
  await keyboard.press("Alt+ArrowUp");
  await expect.poll(focused).toBe("You");
  await app.inspect("message-actions");
  for (const key of ["Enter", "x", "Escape", "Enter"]) await keyboard.press(key);
  await keyboard.type(" more");
  await app.inspect("editing");
  await keyboard.press("Enter");
  await app.replies("done").getByText("One more").waitFor();
  expect(await own.allInnerTexts()).toEqual(["say One", "say One more"]);
  await app.expectCursorInComposer();

  await keyboard.press("Alt+ArrowUp");
  await expect.poll(focused).toBe("alice");
  for (const key of ["Tab", "Tab", "Enter"]) await keyboard.press(key);
  await expect.poll(() => app.replies("done").getByText("One more").count()).toBe(2);

  await own.first().press("Delete");
  await app.page.getByRole("alertdialog").getByText("remembers it").waitFor();
  await app.inspect("deleting");
  await keyboard.press("Escape");
  await expect.poll(focused).toBe("You");
  expect([app.bridge.count("hide"), app.bridge.commands("delete_message")]).toEqual([0, []]);
  await keyboard.press("Backspace");
  await app.button("Delete").press("Enter");
  await expect.poll(() => own.allInnerTexts()).toEqual(["say One more"]);
  await app.expectCursorInComposer();

  await app.say("wait /never");
  await own.getByText("wait /never").waitFor();
  await own.last().press("Delete");
  await app.button("Delete").click();
  await app.sees("That message is part of a reply that is under way.");
});
