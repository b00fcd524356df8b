/** Key presses. A made-up key event does nothing by itself, so what the browser would do is done here. */
import {
  bare,
  choose,
  contentOf,
  edit,
  holds,
  requireWritable,
  selectContents,
  type ReadBack,
} from "./editing";
import {
  focusedElement,
  isDisabled,
  isEditor,
  isTextField,
  isToggle,
  takesTyping,
} from "./elements";
import { catchingNewTab } from "./pointer";
import { scrollerAround } from "./scroll";
import type { Survey } from "./survey";

const CODES: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Escape: 27,
  " ": 32,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Delete: 46,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};
const NICKNAMES = new Map([
  ["return", "enter"],
  ["\n", "enter"],
  ["esc", "escape"],
  ["space", " "],
  ["del", "delete"],
]);
const MODIFIERS = {
  ctrlKey: /^(ctrl|control)$/i,
  metaKey: /^(meta|cmd|command)$/i,
  altKey: /^(alt|option)$/i,
  shiftKey: /^shift$/i,
};
/** Where each key takes the caret. */
const MOVES: Partial<Record<string, [direction: string, by: string]>> = {
  ArrowLeft: ["backward", "character"],
  ArrowRight: ["forward", "character"],
  ArrowUp: ["backward", "line"],
  ArrowDown: ["forward", "line"],
  Home: ["backward", "lineboundary"],
  End: ["forward", "lineboundary"],
};
/** How many screens each key scrolls. */
const SCROLLS: Partial<Record<string, number>> = {
  ArrowUp: -0.1,
  ArrowDown: 0.1,
  PageUp: -0.9,
  PageDown: 0.9,
  " ": 0.9,
  Home: -1e4,
  End: 1e4,
};

export type Stroke = { key: string } & Partial<Record<keyof typeof MODIFIERS, boolean>>;

/** Reads such as `Enter` or `Control+A`. */
export function strokeOf(text: string): Stroke {
  const words = text.split(/\+(?=.)/);
  const last = words.pop() ?? "";
  const name = NICKNAMES.get(last.toLowerCase()) ?? last.toLowerCase();
  const named = Object.keys(CODES).find((key) =>
    [name, `arrow${name}`].includes(key.toLowerCase()),
  );
  const key = named ?? (isCharacter(last) ? last : undefined);
  const held = words.map(
    (word) => Object.entries(MODIFIERS).find(([, names]) => names.test(word))?.[0],
  );
  if (!key || held.includes(undefined))
    throw new Error("That isn't a key. Use such as Enter, Tab, ArrowDown, a or Control+A.");
  const stroke: Stroke = { key, ...Object.fromEntries(held.map((flag) => [String(flag), true])) };
  return !named && held.length > 0 && !stroke.shiftKey ? { ...stroke, key: name } : stroke;
}

function isCharacter(key: string): boolean {
  return /^.$/su.test(key);
}

/** Gives it the keyboard. A field that did not have it gets the caret at its end. */
export async function focus(element: HTMLElement): Promise<void> {
  if (focusedElement() === element) return;
  element.focus({ preventScroll: true });
  if (isEditor(element)) await selectContents(element, true);
  else if (isTextField(element) && focusedElement() === element)
    getSelection()?.modify("move", "forward", "documentboundary");
}

export function planTyping(
  page: Survey,
  element: HTMLElement,
  text: string,
): () => Promise<ReadBack> {
  if (!takesTyping(element))
    throw new Error("That takes no typing. Name a text field, or click one first.");
  requireWritable(element);
  return async () => {
    await focus(element);
    const before = contentOf(element);
    const characters = Array.from(text.replace(/\r\n?/g, "\n"));
    for (const [index, character] of characters.entries()) {
      // What was approved is this field, and not the one that the page moves on to.
      if (focusedElement() !== element)
        throw new Error(`The focus left the field after ${index} characters.`);
      press(page, element, { key: character === "\n" ? "Enter" : character });
    }
    // Enter may have sent the text away, which empties the field.
    const isTyped = (content: string) =>
      (content !== before || !text.trim() || content === text) &&
      bare(content).includes(bare(text));
    return () => holds(element, (content) => text.includes("\n") || isTyped(content));
  };
}

/** Presses and releases a key. Returns the address of a link that asks for a new tab. */
export function press(page: Survey, element: HTMLElement, stroke: Stroke): string | null {
  const { key } = stroke;
  const keyCode = CODES[key] ?? key.toUpperCase().charCodeAt(0);
  const code =
    key === " "
      ? "Space"
      : /^[a-z]$/i.test(key)
        ? `Key${key.toUpperCase()}`
        : /^\d$/.test(key)
          ? `Digit${key}`
          : key;
  const init = {
    ...stroke,
    code,
    keyCode,
    which: keyCode,
    bubbles: true,
    cancelable: true,
    composed: true,
    view: window,
  };
  const send = (type: string, more?: object) =>
    element.dispatchEvent(new KeyboardEvent(type, { ...init, ...more }));
  const writes = !isChord(stroke) && (isCharacter(key) || key === "Enter");
  const charCode = key === "Enter" ? keyCode : key.charCodeAt(0);
  return catchingNewTab(element, () => {
    if (send("keydown") && (!writes || send("keypress", { charCode, keyCode: charCode })))
      byDefault(page, element, stroke);
    send("keyup");
  });
}

function isChord({ ctrlKey, metaKey, altKey }: Stroke): boolean {
  return [ctrlKey, metaKey, altKey].includes(true);
}

function byDefault(page: Survey, element: HTMLElement, stroke: Stroke): void {
  const { key } = stroke;
  if (key === "Tab") return moveFocus(page, element, stroke.shiftKey ? -1 : 1);
  if (key === "Escape") return document.querySelector<HTMLDialogElement>("dialog:modal")?.close();
  if (takesTyping(element) && focusedElement() === element) return inField(element, stroke);
  const isButton = element.matches(
    'button, summary, input:is([type="button"], [type="submit"], [type="reset"])',
  );
  if (key === "Enter" && (isButton || element.matches("a[href]"))) return element.click();
  if (key === " " && (isButton || isToggle(element))) return element.click();
  if (key === "Enter" && element instanceof HTMLInputElement) return submit(element);
  if (element instanceof HTMLSelectElement && /^Arrow(Up|Down)$/.test(key)) {
    const next = element.options[element.selectedIndex + (key === "ArrowUp" ? -1 : 1)];
    return next && !next.disabled ? choose(element, [next]) : undefined;
  }
  const screens = SCROLLS[key];
  if (screens)
    scrollerAround(page, element).scrollBy({ top: screens * innerHeight, behavior: "instant" });
}

function inField(field: HTMLElement, stroke: Stroke): void {
  const { key, shiftKey } = stroke;
  const move = MOVES[key];
  if (move) getSelection()?.modify(shiftKey ? "extend" : "move", ...move);
  else if (isChord(stroke)) {
    if (key !== "a") return;
    if (isTextField(field)) field.select();
    else getSelection()?.selectAllChildren(field);
  } else if (key === "Enter" && field instanceof HTMLInputElement) submit(field);
  else if (key === "Enter")
    edit(field, shiftKey || isTextField(field) ? "insertLineBreak" : "insertParagraph");
  else if (key === "Backspace") edit(field, "deleteContentBackward");
  else if (key === "Delete") edit(field, "deleteContentForward");
  else if (isCharacter(key)) edit(field, "insertText", key);
}

/** The button that Enter in a field of `form` presses. */
export function defaultButton(
  form: HTMLFormElement,
): HTMLButtonElement | HTMLInputElement | undefined {
  const root = form.getRootNode() as Document | ShadowRoot;
  const buttons = [...root.querySelectorAll<HTMLButtonElement | HTMLInputElement>("button, input")];
  return buttons.find((it) => it.form === form && ["submit", "image"].includes(it.type));
}

function submit({ form }: HTMLInputElement): void {
  const button = form && defaultButton(form);
  if (button) button.click();
  else if (form) HTMLFormElement.prototype.requestSubmit.call(form);
}

function moveFocus(page: Survey, from: HTMLElement, step: number): void {
  const stops = [...page.all.keys()].filter(
    (it) =>
      it === from ||
      (it instanceof HTMLElement && (it.tabIndex >= 0 || isEditor(it)) && !isDisabled(it)),
  );
  const next = stops.at((stops.indexOf(from) + step) % stops.length);
  if (isTextField(from) && contentOf(from) !== from.defaultValue)
    from.dispatchEvent(new Event("change", { bubbles: true }));
  if (next instanceof HTMLElement) next.focus();
}
