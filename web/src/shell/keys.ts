/** The key code of any key that an input method has taken. */
const IME_KEY = 229;

/** The keys of the actions in `actions.ts`, by id. `Mod` is Command on a Mac and Control elsewhere. */
export const SHORTCUTS = new Map([
  ["palette", "Mod+K"],
  ["new_channel", "Mod+N"],
  ["channel", "Mod+E"],
  ["inbox", "Mod+I"],
  ["settings", "Mod+,"],
  ["attach", "Mod+O"],
  ["prompts", "Mod+P"],
  ["pin", "Mod+Shift+P"],
  ["detach", "Mod+Shift+D"],
  ["shortcuts", "Mod+/"],
]);

/** The keys that only one part of the page listens for. The shortcut sheet lists these too. */
export const LOCAL_KEYS = {
  page: { previous: "Alt+Up", next: "Alt+Down", close: "Esc" },
  composer: { send: "Enter", newLine: "Shift+Enter", mention: "@", command: "/" },
  message: { copy: "Mod+C", edit: "Enter", remove: "Backspace" },
};

/** How keys are shown: on a Mac, and elsewhere. */
const CAPS: Partial<Record<string, [string, string]>> = {
  Mod: ["⌘", "Ctrl"],
  CmdOrCtrl: ["⌘", "Ctrl"],
  Cmd: ["⌘", "Super"],
  Ctrl: ["⌃", "Ctrl"],
  Alt: ["⌥", "Alt"],
  Shift: ["⇧", "Shift"],
  Enter: ["↩", "Enter"],
  Backspace: ["⌫", "Backspace"],
  Up: ["↑", "↑"],
  Down: ["↓", "↓"],
};

/** What has a use of its own for a typed character. */
const TAKES_CHARACTERS = "textarea, input:not([type]), select, [aria-modal], [role=menu]";

/** Whether shortcuts take Command, and are shown as signs. */
export const isMac = navigator.userAgent.includes("Mac");

/** Whether `event` belongs to an input method. WKWebView ends the composition before its Enter. */
export function isComposing(event: KeyboardEvent): boolean {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- nothing else marks that Enter
  return event.isComposing || event.keyCode === IME_KEY;
}

/** Whether `event` types a character while nothing that takes characters has the focus. */
export function isStrayTyping(event: KeyboardEvent): boolean {
  const isCharacter = /^\S$/u.test(event.key) && !event.metaKey && !event.ctrlKey;
  return (
    isCharacter && !(event.target instanceof Element && event.target.closest(TAKES_CHARACTERS))
  );
}

/** The id of the action that `event` is the shortcut of. */
export function shortcutOf(event: KeyboardEvent): string | undefined {
  if (!(isMac ? event.metaKey : event.ctrlKey) || event.altKey) return undefined;
  // Under a Korean layout, the key that is marked K gives ㅏ.
  const key = /^[ -~]$/.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
  // Some layouts need Shift for a sign such as /.
  const chord = `Mod+${event.shiftKey && /[A-Z]/.test(key) ? "Shift+" : ""}${key}`;
  return [...SHORTCUTS].find(([, keys]) => keys === chord)?.[0];
}

/** Each key of `chord`, as it is marked on this computer. */
export function keyCaps(chord: string): string[] {
  return chord.split("+").map((key) => CAPS[key]?.[isMac ? 0 : 1] ?? key);
}

/** The shortcut of the action `id`, as a menu shows it. */
export function shortcutLabel(id: string): string | undefined {
  const chord = SHORTCUTS.get(id);
  return chord && keyCaps(chord).join(isMac ? "" : "+");
}
