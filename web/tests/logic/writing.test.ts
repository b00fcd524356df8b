import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import type { Attachment, AttachmentSource, Problem } from "../../src/api/types";
import { offerAt } from "../../src/composer/offer";
import { GENERAL, Host } from "./host";

const COMMANDS = [{ name: "review", description: "", hint: null }];
const EXTRAS = {
  paths: ["a b.md", "`x`.md"],
  prompts: [{ name: "review-all", text: "Review it all" }],
};

test.each([
  ["see @b", ["@bob ", "`a b.md` ", "`` `x`.md `` "]],
  ["thanks @bob", undefined],
  ["thanks @Bob!", undefined],
  ["mail me@b", undefined],
  ["/re", ["Review it all", "/review "]],
  ["/review", []],
  ["@bob /Review-All", ["Review it all"]],
])("%j may become %j", (text, expected) => {
  const offer = offerAt(text, text.length, ["bob"], COMMANDS, EXTRAS);
  expect(offer?.items.map((item) => item.text)).toEqual(expected);
});

const SOURCE: AttachmentSource = { type: "file", path: "/a.txt" };
const STORED: Attachment = { id: "1", name: "a.txt", mime: "text/plain", size: 1 };
const UNREADABLE: Problem = { code: "attachment_unreadable", params: {}, details: "" };

/** A page on which Enter was pressed while a file was still being stored. */
async function hasty() {
  const host = await Host.open();
  host.give({ attach: [SOURCE] });
  host.app.drafts.set(GENERAL, "see");
  void host.app.drafts.send(GENERAL, true);
  await setImmediate();
  const [attach, ...others] = host.waiting.splice(0);
  expect(others).toEqual([]);
  return { host, id: attach?.id ?? 0 };
}

test("a message waits for its file", async () => {
  const { host, id } = await hasty();
  host.give({ frame: { reply: { id, reply: { attachments: [STORED] } } } });
  await setImmediate();
  expect(host.waiting).toMatchObject([{ command: { text: "see", attachments: [STORED] } }]);
});

test("a message whose file is refused stays a draft", async () => {
  const { host, id } = await hasty();
  host.give({ frame: { failed: { id, problem: UNREADABLE } } });
  await setImmediate();
  const { failure, drafts } = host.app;
  expect([host.waiting, failure, drafts.get(GENERAL)]).toEqual([[], UNREADABLE, "see"]);
});

test("too many files are refused before any is read", async () => {
  const host = await Host.open();
  host.give({ attach: Array.from({ length: 21 }, () => SOURCE) });
  await setImmediate();
  expect([host.waiting, host.app.failure?.code]).toEqual([[], "attachments_too_many"]);
});
