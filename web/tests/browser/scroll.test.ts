import type { Locator } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { Popover } from "./popover";

/** Their messages are more than the page holds at once. */
const NOTES = 80;

const paragraphs = (name: string, count: number) =>
  Array.from({ length: count }, (_, number) => `${name} ${number}.\\n\\n`).join("");

const topOf = (element: Locator) => element.evaluate((it) => it.getBoundingClientRect().top);

const distanceToEnd = ({ list }: Popover) =>
  list.evaluate((it) => Math.round(it.scrollHeight - it.scrollTop - it.clientHeight));

async function scrollUp(app: Popover, pixels: number) {
  await app.list.evaluate((list, pixels) => list.scrollBy(0, -pixels), pixels);
  await app.frames();
}

/** Scrolls by `pixels`, and says how far the message in the middle then moves by itself. */
function driftOver({ list }: Popover, pixels: number): Promise<number> {
  return list.evaluate(async (list, pixels) => {
    const view = list.getBoundingClientRect();
    const message = [...list.querySelectorAll("[data-message]")].find(
      (it) => it.getBoundingClientRect().bottom > view.top + view.height / 2 + pixels / 2,
    );
    list.scrollBy(0, pixels);
    const place = message?.getBoundingClientRect().top ?? NaN;
    for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
    return Math.abs((message?.getBoundingClientRect().top ?? NaN) - place);
  }, pixels);
}

test("it follows a stream, and holds still for a reader while earlier and later text grows", async () => {
  const agent = (steps: string) => `{ command: AGENT, args: [--always, '${steps}'] }`;
  const alice = `say ${paragraphs("Early", 20)}; wait HOME/a; say ${paragraphs("Above", 9)}`;
  const bob = `say ${paragraphs("Line", 11)}; wait HOME/b; say ${paragraphs("Below", 9)}; wait HOME/c; say ${paragraphs("Last", 9)}`;
  const app = await Popover.open(`agents: { alice: ${agent(alice)}, bob: ${agent(bob)} }`);
  const { runtime } = app;
  await app.say("@all go");
  const reading = app.list.getByText("Line 3.", { exact: true });
  await reading.waitFor();
  await app.list.getByText("Early 19.").waitFor();
  await expect.poll(() => distanceToEnd(app)).toBe(0);

  await scrollUp(app, 20);
  const place = await topOf(reading);
  runtime.openGate("a");
  runtime.openGate("b");
  await app.replies("done").getByText("Above 8.").waitFor();
  await app.replies("live").getByText("Below 8.").waitFor();
  await app.frames();
  expect(await topOf(reading)).toBeCloseTo(place, 0);
  await app.inspect("scrolled-up");

  await app.hide();
  await app.show();
  await app.frames();
  expect(await topOf(reading)).toBeCloseTo(place, 0);

  await app.button("Latest").click();
  runtime.openGate("c");
  await app.replies("done").getByText("Last 8.").waitFor();
  await expect.poll(() => distanceToEnd(app)).toBe(0);
  expect(await app.button("Latest").count()).toBe(0);
});

test("a long history pages in on both sides of a reader, who stays in place", async () => {
  const app = await Popover.load();
  const socket = await app.runtime.connect();
  onTestFinished(() => void socket.destroy());
  for (let id = 1; id <= NOTES; id++) {
    const command = { type: "send", text: `think About ${id}; say Note ${id}.` };
    socket.resume().write(`${JSON.stringify({ id, command })}\n`);
  }
  await expect.poll(() => app.runtime.run("status", "--json")).toContain(`"unread":${NOTES}`);
  await app.page.clock.setFixedTime(Date.now() + 86_400_000);
  await app.show();
  const note = (number: number) => app.replies("done").filter({ hasText: `Note ${number}.` });
  await note(NOTES).waitFor();
  await expect.poll(() => distanceToEnd(app)).toBe(0);
  await app.inspect("unread-above");

  await app.button("First unread reply").click();
  await note(1).getByRole("button", { name: "Thoughts" }).click();
  expect(await app.list.innerText()).toMatch(/^Yesterday\s+think About 1;.*\s+New\s/);
  await app.inspect("unread");

  for (const [pixels, last] of [
    [300, note(NOTES)],
    [-300, note(1)],
  ] as const) {
    while ((await last.count()) === 0) expect(await driftOver(app, pixels)).toBeLessThan(1);
    expect(await app.page.locator("[data-message]").count()).toBeLessThan(30);
  }
  await note(1).getByText("About 1", { exact: true }).waitFor();

  await app.say("say Back at the end.");
  await app.replies("done").getByText("Back at the end.").waitFor();
  await expect.poll(() => distanceToEnd(app)).toBe(0);
  expect(await note(NOTES).count()).toBe(1);
});

test("a thought that is opened at the end stays under the pointer", async () => {
  const app = await Popover.open();
  await app.say(`say ${paragraphs("Line", 30)}; think ${"Let me see. ".repeat(200)}; say Yes.`);
  await app.replies("done").waitFor();
  await expect.poll(() => distanceToEnd(app)).toBe(0);
  const place = await topOf(app.button("Thoughts"));
  await app.button("Thoughts").click();
  await app.frames();
  expect(await topOf(app.button("Thoughts"))).toBeCloseTo(place, 0);
  expect(await distanceToEnd(app)).toBeGreaterThan(100);
});
