/** Changes what a field holds, in ways that a page's own framework notices. */
import { checkedState, isEditor, isTextField, secretOf, type TextField } from "./elements";
import { shorten } from "./names";
import { optionsOf } from "./outline";
import { click } from "./pointer";
import { tidy } from "./survey";

const ON = ["true", "on", "yes", "checked", "1"];
const OFF = ["false", "off", "no", "unchecked", "0", ""];

/** Says what came of an action once the page has had its turn, or throws if it did not take. */
export type ReadBack = () => string;

/** Checks that `value` can go into `element`, and returns what puts it there. */
export function planFill(element: HTMLElement, value: string): () => Promise<ReadBack> | ReadBack {
  if (element instanceof HTMLSelectElement) return planChoice(element, value);
  if (checkedState(element) !== null) return planToggle(element, value);
  if (!isTextField(element) && !isEditor(element)) {
    throw new Error("That element isn't a field that can be filled. Try click.");
  }
  requireWritable(element);
  if (isTextField(element)) requireFit(element, value);
  return async () => {
    element.focus({ preventScroll: true });
    if (isTextField(element)) setValue(element, value);
    else {
      await selectContents(element, false);
      edit(element, value ? "insertText" : "deleteContentBackward", value);
    }
    return () => holds(element, (now) => isSame(now, value));
  };
}

export function requireWritable(element: Element): void {
  if (isTextField(element) && element.readOnly) throw new Error("That field is read-only.");
}

function requireFit(field: TextField, value: string): void {
  if (field.maxLength >= 0 && value.length > field.maxLength) {
    throw new Error(`That field takes at most ${field.maxLength} characters.`);
  }
  const trial = Object.assign(document.createElement("input"), { type: field.type, value });
  if (value.trim() && !trial.value)
    throw new Error(`A field of the type ${field.type} doesn't take that value.`);
}

/** A framework's own `value` property is in the page's world, so this sets the real one behind its back. */
function setValue(field: TextField, value: string): void {
  field.value = value;
  const inputType = value ? "insertReplacementText" : "deleteContentBackward";
  field.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true, inputType }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Selects all that is in an editor, or puts the caret at its end. */
export async function selectContents(editor: Element, atEnd: boolean): Promise<void> {
  getSelection()?.selectAllChildren(editor);
  if (atEnd) getSelection()?.collapseToEnd();
  // Editors with a model of their own learn of the selection from an event, which comes later.
  await new Promise((resolve) => setTimeout(resolve, 30));
}

const COMMANDS = {
  insertText: "insertText",
  insertParagraph: "insertParagraph",
  insertLineBreak: "insertLineBreak",
  deleteContentBackward: "delete",
  deleteContentForward: "forwardDelete",
} as const;

/** Edits at the selection. An editor that cancels `beforeinput` makes the change itself. */
export function edit(element: Element, inputType: keyof typeof COMMANDS, data = ""): void {
  const init = { inputType, data: data || null, bubbles: true, cancelable: true, composed: true };
  if (!element.dispatchEvent(new InputEvent("beforeinput", init))) return;
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Nothing else edits as typing does, undo included.
  document.execCommand(COMMANDS[inputType], false, data);
}

export function contentOf(element: HTMLElement): string {
  return isTextField(element) ? element.value : element.innerText.trim();
}

/** Reads a field back. A secret's value is never told. */
export function holds(element: HTMLElement, isRight: (content: string) => boolean): string {
  if (!element.isConnected) return "The field has left the page, so it can't be read back.";
  const content = contentOf(element);
  const told = !content
    ? "nothing"
    : secretOf(element)
      ? "a hidden value"
      : JSON.stringify(shorten(content, 500));
  if (!isRight(content))
    throw new Error(`The page didn't keep the value: the field holds ${told}.`);
  return `The field now holds ${told}.`;
}

/** A page may add spaces and punctuation, as to a telephone number. */
function isSame(actual: string, wanted: string): boolean {
  const areNumbers = [actual, wanted].every((it) => it.trim() !== "" && !isNaN(Number(it)));
  if (areNumbers) return Number(actual) === Number(wanted);
  return bare(wanted) ? bare(actual) === bare(wanted) : tidy(actual) === tidy(wanted);
}

export function bare(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

function planToggle(element: HTMLElement, value: string): () => ReadBack {
  const word = value.trim().toLowerCase();
  if (![...ON, ...OFF].includes(word))
    throw new Error("A checkbox or radio button takes true or false.");
  const wanted = ON.includes(word);
  return () => {
    if (checkedState(element) !== wanted) click(element);
    return () => {
      const state = checkedState(element) ? "checked" : "unchecked";
      if (checkedState(element) !== wanted) throw new Error(`It is still ${state}.`);
      return `It is now ${state}.`;
    };
  };
}

function planChoice(select: HTMLSelectElement, value: string): () => ReadBack {
  const options = [...select.options];
  const named = (name: string) =>
    options.find(({ label }) => tidy(label) === tidy(name)) ??
    options.find(({ value }) => value === name) ??
    options.find(({ label }) => tidy(label).toLowerCase() === tidy(name).toLowerCase());
  const names =
    select.multiple && !named(value)
      ? value.split(value.includes("\n") ? "\n" : ",").filter(Boolean)
      : [value];
  const wanted = names.map((name) => {
    const option = named(name);
    if (!option) throw new Error(`There is no such option. The options are ${optionsOf(select)}.`);
    if (option.matches(":disabled")) throw new Error("That option is disabled.");
    return option;
  });
  return () => {
    choose(select, wanted);
    return () => {
      const told = secretOf(select)
        ? "a hidden value"
        : JSON.stringify([...select.selectedOptions].map(({ label }) => label).join(", "));
      if (wanted.some(({ selected }) => !selected))
        throw new Error(`The page didn't keep the choice: it is ${told}.`);
      return `The choice is now ${told}.`;
    };
  };
}

export function choose(select: HTMLSelectElement, wanted: HTMLOptionElement[]): void {
  select.focus({ preventScroll: true });
  select.selectedIndex = -1;
  for (const option of wanted) option.selected = true;
  for (const type of ["input", "change"])
    select.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}
