import { expect, test } from "vitest";
import { Popover, TEAM } from "./popover";

test("Shift+Enter breaks the line and the composer grows, up to a limit", async () => {
  const app = await Popover.open();
  const height = () => app.composer.evaluate((field) => field.clientHeight);
  const oneLine = await height();
  await app.page.keyboard.type("one");
  await app.page.keyboard.press("Shift+Enter");
  await app.page.keyboard.type("*two*");
  expect(await height()).toBe(2 * oneLine);
  await app.page.keyboard.press("Enter");
  expect(await app.page.locator('[data-role="user"]').innerText()).toBe("one\n*two*");
  await expect.poll(height).toBe(oneLine);
  await app.composer.fill("line\n".repeat(100));
  expect(await height()).toBe(9 * oneLine);
});

test("Enter and Esc of an input method neither send nor close", async () => {
  const app = await Popover.open();
  const marks = [{ isComposing: true }, { keyCode: 229 }];
  await app.composer.fill("한글");
  for (const mark of marks) {
    for (const key of ["Enter", "Escape"])
      await app.composer.dispatchEvent("keydown", { key, ...mark });
  }
  await app.button(/Switch channel/).click();
  const search = app.page.getByRole("combobox");
  for (const mark of marks) {
    for (const key of ["Enter", "Escape"]) await search.dispatchEvent("keydown", { key, ...mark });
  }
  await search.press("Escape");
  await app.expectCursorInComposer();
  expect([app.bridge.commands("send"), app.bridge.count("hide")]).toEqual([[], 0]);

  await app.composer.dispatchEvent("keydown", { key: "Enter" });
  await app.replies("done").getByText("You said: 한글").waitFor();
});

test("@ completes a member, and the composer says who will answer", async () => {
  const app = await Popover.open();
  const recipients = () => app.page.locator("#recipients").textContent();
  expect(await recipients()).toMatch(/^To\s+alice\s*$/);
  await app.page.keyboard.type("@");
  await app.page.getByRole("option", { name: "bob Ready" }).waitFor();
  await app.page.getByRole("option", { name: /^@all/ }).waitFor();
  await app.inspect("mention");
  await app.page.keyboard.press("ArrowDown");
  await app.page.keyboard.press("Enter");
  await app.page.keyboard.type("hello");
  expect(await app.composer.inputValue()).toBe("@bob hello");
  expect(await recipients()).toMatch(/^To\s+bob\s*$/);
  await app.page.keyboard.press("Enter");
  expect(await app.replies("done").getAttribute("aria-label")).toBe("bob");
  expect(await recipients()).toMatch(/^To\s+bob\s*$/);
});

test("the composer and the runtime agree on who answers", async () => {
  // An echo of the mentions would be a hand-off.
  const app = await Popover.open(TEAM.replaceAll("AGENT", "AGENT, args: [--always, say ok]"));
  const drafts = [
    "@bob and @alice hi",
    "@BOB ask @alice",
    "ask (@alice)",
    "`@bob` me@bob.test",
    "hi @all",
  ];
  for (const draft of drafts) {
    const before = await app.replies("done").count();
    await app.composer.fill(draft);
    const promised = await app.page.locator("#recipients .named").allTextContents();
    await app.say(draft);
    await expect.poll(() => app.replies("done").count()).toBe(before + promised.length);
    const authors = await app.replies("done").evaluateAll((all) => all.map((it) => it.ariaLabel));
    expect(authors.slice(before), draft).toEqual(promised);
    expect(await app.replies("live").count()).toBe(0);
  }
});

test("Esc closes the innermost open thing, and then hides the popover", async () => {
  const app = await Popover.open();
  await app.page.keyboard.type("@");
  await app.page.getByRole("listbox").waitFor();
  await app.page.keyboard.press("Escape");
  await app.page.getByRole("listbox").waitFor({ state: "detached" });
  await app.button("More").click();
  await app.page.getByRole("menu").waitFor();
  await app.inspect("menu");
  await app.page.keyboard.press("Escape");
  await app.expectCursorInComposer();
  expect(app.bridge.count("hide")).toBe(0);
  await app.page.keyboard.press("Escape");
  await expect.poll(() => app.bridge.count("hide")).toBe(1);
});

test("each channel keeps its draft through hiding and a reload", async () => {
  const app = await Popover.open();
  await app.page.keyboard.type("for general");
  await app.switchTo("shop");
  await app.expectCursorInComposer();
  await app.page.keyboard.type("for ");
  await app.button(/^Agents/).click();
  await app.hide();
  await app.show();
  await app.page.keyboard.type("shop");
  await app.page.reload();
  await app.button(/# shop/).waitFor();
  expect(await app.composer.inputValue()).toBe("for shop");
  await app.switchTo("general");
  expect(await app.composer.inputValue()).toBe("for general");
});

test("a refused message stays in the composer, with the reason", async () => {
  const app = await Popover.open();
  await app.switchTo("shop");
  await app.composer.fill("@alice are you here?");
  await app.composer.press("Enter");
  await app.page.getByRole("alert").getByText("alice isn't in #shop.").waitFor();
  expect(await app.composer.inputValue()).toBe("@alice are you here?");
  await app.inspect("refused");
  await app.say("@bob half an emoji \ud83d");
  await app.page.getByRole("alert").waitFor({ state: "detached" });
});

test("typing goes to the composer after a click on the conversation", async () => {
  const app = await Popover.open();
  await app.list.click();
  await app.page.keyboard.type("hi there");
  expect(await app.composer.inputValue()).toBe("hi there");
});

test("a dropped file never replaces the page", async () => {
  const app = await Popover.open();
  const accepted = await app.composer.evaluate((field) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["<p>"], "page.html"));
    const init = { dataTransfer, bubbles: true, cancelable: true };
    return [field, document.body].map((target) =>
      target.dispatchEvent(new DragEvent("drop", init)),
    );
  });
  expect(accepted).toEqual([false, false]);
});
