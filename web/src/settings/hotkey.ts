type Press = Pick<KeyboardEvent, "code" | "key" | "ctrlKey" | "altKey" | "metaKey" | "shiftKey">;

/** The hotkey that a press spells, or why it cannot be one. */
export type Recorded = { hotkey: string } | { flaw: "bare" | "common" };

const MODIFIER = /^(Control|Alt|Meta|OS|Shift|CapsLock|Fn)/;
const SIGNS: Record<string, string> = { Ctrl: "⌃", Alt: "⌥", Shift: "⇧", Cmd: "⌘", CmdOrCtrl: "⌘" };
const WORDS: Record<string, string> = { Cmd: "Super", CmdOrCtrl: "Ctrl" };

/** What `press` would make of the hotkey. Nothing while only modifiers are down. */
export function record(press: Press, isMac: boolean): Recorded | undefined {
  if (!press.code || MODIFIER.test(press.code)) return undefined;
  const down = {
    Ctrl: press.ctrlKey,
    Alt: press.altKey,
    Cmd: press.metaKey,
    Shift: press.shiftKey,
  };
  const held = Object.entries(down).flatMap(([name, isDown]) => (isDown ? name : []));
  // A Mac takes a hotkey by the key's place, and X11 by the letter that the layout gives it.
  const letter = !isMac && /^[a-z]$/i.test(press.key) && press.key.toUpperCase();
  const key = letter || press.code.replace(/^(Key|Digit|Arrow)/, "");
  if (held.every((name) => name === "Shift") && !/^F\d+$/.test(key)) return { flaw: "bare" };
  // Copy, Paste, Quit and their like would stop working in every app.
  if (held.join() === (isMac ? "Cmd" : "Ctrl") && /^(.|Comma)$/.test(key))
    return { flaw: "common" };
  return { hotkey: [...held, key].join("+") };
}

/** The keys of `hotkey`, as they are printed on the keyboard. */
export function caps(hotkey: string, isMac: boolean): string[] {
  return hotkey.split("+").map((key) => (isMac ? SIGNS : WORDS)[key] ?? key);
}
