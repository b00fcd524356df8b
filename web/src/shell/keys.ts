import type { Panel } from "../state/app.svelte";

/** The key code of any key that an input method has taken. */
const IME_KEY = 229;
/** The letters that open a panel, with Command on a Mac and Control elsewhere. */
const SHORTCUTS: [string, Panel][] = [
  ["k", "channels"],
  ["n", "new_channel"],
  ["e", "channel"],
  ["i", "inbox"],
  [",", "settings"],
];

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

/** The panel that `event` is the shortcut of. */
export function shortcutPanel(event: KeyboardEvent): Panel | undefined {
  if (!(isMac ? event.metaKey : event.ctrlKey) || event.altKey || event.shiftKey) return undefined;
  return SHORTCUTS.find(([key]) => key === event.key.toLowerCase())?.[1];
}

/** The shortcut of `panel`, as a menu shows it. */
export function shortcutLabel(panel: Panel): string | undefined {
  const key = SHORTCUTS.find(([, opened]) => opened === panel)?.[0];
  return key && (isMac ? "⌘" : "Ctrl+") + key.toUpperCase();
}
