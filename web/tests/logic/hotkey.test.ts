import { expect, test } from "vitest";
import { caps, record } from "../../src/settings/hotkey";

function press(held: string, code: string, key = "") {
  const [ctrlKey, altKey] = [held.includes("⌃"), held.includes("⌥")];
  return { code, key, ctrlKey, altKey, metaKey: held.includes("⌘"), shiftKey: held.includes("⇧") };
}

test.each([
  [press("⌥⇧", "Space"), true, { hotkey: "Alt+Shift+Space" }],
  [press("⌥⌘", "KeyK", "˚"), true, { hotkey: "Alt+Cmd+K" }],
  [press("⌃", "ArrowUp"), true, { hotkey: "Ctrl+Up" }],
  [press("", "F13"), true, { hotkey: "F13" }],
  [press("⌥", "KeyQ", "a"), true, { hotkey: "Alt+Q" }],
  [press("⌥", "KeyQ", "a"), false, { hotkey: "Alt+A" }],
  [press("⌥", "KeyK", "ㅏ"), false, { hotkey: "Alt+K" }],
  [press("⌘", "KeyC"), true, { flaw: "common" }],
  [press("⌃", "KeyC"), false, { flaw: "common" }],
  [press("⇧", "Digit1"), true, { flaw: "bare" }],
  [press("⌥", "AltLeft"), true, undefined],
])("a press is recorded as the configuration spells it: %#", (pressed, isMac, recorded) => {
  expect(record(pressed, isMac)).toEqual(recorded);
});

test("a hotkey is shown as the keyboard prints it", () => {
  expect(caps("Alt+Cmd+K", true)).toEqual(["⌥", "⌘", "K"]);
  expect(caps("Alt+Cmd+K", false)).toEqual(["Alt", "Super", "K"]);
});
