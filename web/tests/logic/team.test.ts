import { expect, test } from "vitest";
import { successors } from "../../src/agents/status";
import type { Field } from "../../src/api/types";
import { offerAt } from "../../src/composer/offer";
import { pictureUrl } from "../../src/parts/images";
import { plainOutput } from "../../src/parts/plain";
import { initial, read, type Reading, type Typed } from "../../src/questions/fields";
import { contextShare, money } from "../../src/text/usage";
import { agent, channel, field } from "./samples";

test.each([
  ["\x1b[1;32mok\x1b[0m 3 passed\r\n", "ok 3 passed"],
  ["10%\r50%\r\x1b[Kdone\nnext\r", "done\nnext"],
  ["\x1b]0;title\x07a \x1b]8;;https://example.com\x1b\\link\x1b]8;;\x1b\\", "a link"],
  ["\x1b(B\x1b=\x1b[?25la\tb\x07", "a\tb"],
  ["cut off \x1b[38;5", "cut off"],
  ["\x1b]0;never ended\nstill shown", "\nstill shown"],
])("the output %j reads %j", (output, expected) => {
  expect(plainOutput(output)).toBe(expected);
});

test("only pictures that are pixels get an address", () => {
  expect(pictureUrl({ mime: "image/webp", data: "AAAA" })).toBe("data:image/webp;base64,AAAA");
  for (const mime of ["image/svg+xml", "text/html", "image/png,<p>"]) {
    expect(pictureUrl({ mime, data: "AAAA" })).toBeNull();
  }
});

test.each([
  ["/|", ["review", "init", "preview"]],
  ["/RE|", ["review", "preview"]],
  ["/i|", ["init", "review", "preview"]],
  ["@bob, @alice /in|", ["init"]],
  ["/review|", []],
  ["/re|view", undefined],
  ["/usr/b|", undefined],
  ["see /re|", undefined],
  ["@bob/re|", []],
  ["/init now|", undefined],
  ["@a|", ["alice", "all"]],
])("%j completes to %j", (marked, expected) => {
  const commands = ["review", "init", "preview"].map((name) => ({
    name,
    description: "",
    hint: null,
  }));
  const offer = offerAt(marked.replace("|", ""), marked.indexOf("|"), ["alice", "bob"], commands);
  expect(offer?.items.map(({ name }) => name)).toEqual(expected);
});

test.each<[Field, Typed, Reading]>([
  [field("text"), " ", { fault: "This needs an answer." }],
  [field("text", { required: false, min: 2 }), "", {}],
  [field("text", { max: 2 }), "🙂🙂", { value: "🙂🙂" }],
  [field("text", { min: 3 }), "🙂🙂", { fault: "Use at least 3 characters." }],
  [field("number", { min: 0 }), " 0 ", { value: 0 }],
  [field("number", { max: 1 }), "1.5", { fault: "Enter 1 or less." }],
  [field("number"), "0x10", { fault: "Enter a number, such as 1.5." }],
  [field("number"), "1e999", { fault: "Enter a number, such as 1.5." }],
  [field("integer"), "1.5", { fault: "Enter a whole number." }],
  [field("integer"), "9007199254740993", { fault: "Enter a whole number." }],
  [field("switch"), false, { value: false }],
  [field("one"), "red", { value: "red" }],
  [field("many", { max: 1 }), ["a", "b"], { fault: "Choose at most 1." }],
])("field %# reads what was entered", (field, typed, expected) => {
  expect(read(field, typed)).toEqual(expected);
});

test("a field starts with its default, even a zero", () => {
  const fields = [
    field("integer", { default: 0 }),
    field("switch"),
    field("many", { default: ["a"] }),
  ];
  expect(fields.map(initial)).toEqual(["0", false, ["a"]]);
});

test("a cost is never rounded to nothing, and may be in any unit", () => {
  expect(money({ amount: 1.5, currency: "USD" })).toBe("$1.50");
  expect(money({ amount: 0.00042, currency: "USD" })).toBe("$0.00042");
  expect(money({ amount: 12, currency: "credits" })).toBe("12 credits");
  expect(contextShare({ used: 36, size: 200, cost: null })).toBe("18% of context");
  expect(contextShare({ used: 36, size: 0, cost: null })).toBe("");
});

test("a member that works is the first to take over", () => {
  const agents = [
    agent("alice"),
    agent("bob", { state: "needs_login" }),
    agent("carol"),
    agent("dana"),
  ];
  const channels = [channel(1, "shop", { agents: ["alice", "bob", "dana"] })];
  const found = successors({ author: "alice", channel: "shop" }, { agents, channels });
  expect(found).toEqual(["dana", "carol", "bob"]);
});
