/** An action in three steps: describing its target for the card, doing it, and telling what came of it. */
import { isWebPage, type Answer, type Deed } from "../library/messages";
import { planFill, type ReadBack } from "./editing";
import {
  checkedState,
  focusedElement,
  isDisabled,
  linkAround,
  outwards,
  secretOf,
} from "./elements";
import { defaultButton, focus, planTyping, press, strokeOf } from "./keys";
import { describe, describeInContext, shorten } from "./names";
import { outline } from "./outline";
import { click, reach } from "./pointer";
import { refOf } from "./refs";
import { lineage, survey, type Seen, type Survey } from "./survey";

const MAX_NEWS = 1500;
const BOXES = 'form, dialog, [role$="dialog"], tr, [role="row"], li';

interface Done {
  readBack: ReadBack;
  open?: string | null;
}

/** The outline before the latest action, and how to read that action back. */
let latest: { lines: string[]; readBack: ReadBack } | undefined;

/** Fails now, before the person is asked, if the deed could not be done. */
export function aim(page: Survey, ref: string, deed: Deed): Answer<"aim"> {
  const seen = page.named(ref);
  plan(page, seen.element, deed);
  return target(page, seen, deed);
}

export async function act(
  { ref, fingerprint }: { ref: string; fingerprint: string },
  deed: Deed,
): Promise<Answer<"act">> {
  const page = survey();
  const seen = page.named(ref);
  if (target(page, seen, deed).fingerprint !== fingerprint) {
    throw new Error("The element has changed since this was proposed, so nothing was done.");
  }
  const run = plan(page, seen.element, deed);
  const { lines } = outline(page, null);
  const { readBack, open = null } = await run();
  latest = { lines, readBack };
  return { open };
}

export function expectEffect(page: Survey, readBack: ReadBack): void {
  latest = { lines: outline(page, null).lines, readBack };
}

export function effect(): Answer<"effect"> {
  if (!latest) throw new Error("The page has changed. Read it again.");
  const [said, { lines }] = [latest.readBack(), outline(survey(), null)];
  const [added, removed] = [without(lines, latest.lines), without(latest.lines, lines)];
  const news =
    added.length > 0
      ? `New or changed:\n${shorten(added.join("\n"), MAX_NEWS)}`
      : removed.length > 0
        ? `No longer shown:\n${shorten(removed.join("\n"), MAX_NEWS)}`
        : "Nothing else has visibly changed.";
  return { text: `${said}\n${news}`, changed: added.length + removed.length > 0 };
}

function without(lines: string[], others: string[]): string[] {
  const left = new Map<string, number>();
  for (const line of others) left.set(line, (left.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const count = left.get(line) ?? 0;
    left.set(line, count - 1);
    return count <= 0;
  });
}

function target(page: Survey, seen: Seen, deed: Deed): Answer<"aim"> {
  const plain = describe(page, seen);
  const isEqual = (other: Seen) =>
    other !== seen && other.role === seen.role && describe(page, other) === plain;
  const description =
    seen.role && [...page.all.values()].some(isEqual) ? describeInContext(page, seen) : plain;
  const [leads_to, secret] = [destination(seen.element, deed), secretOf(seen.element)];
  const around = deed.action === "fill" ? null : surroundings(page, seen);
  const fingerprint = JSON.stringify([description, leads_to, secret, location.href, around]);
  return { description, fingerprint, origin, leads_to, secret };
}

/** What a button does depends on the form or row around it, which a page may reuse for something else. */
function surroundings(page: Survey, seen: Seen): string[] | null {
  const box = lineage(seen).find(({ element }) => element.matches(BOXES));
  const lines = box ? outline(page, refOf(box.element)).lines : null;
  return lines?.map((line) => line.replace(/\[ref=\w+\]/g, "")) ?? null;
}

/** Where the link or the form that the deed sets off would go. */
function destination(element: Element, { action, value }: Deed): string | null {
  const key =
    action === "press"
      ? strokeOf(value).key
      : action === "type" && /[\r\n]/.test(value)
        ? "Enter"
        : null;
  if (action !== "click" && action !== "double_click" && key !== "Enter" && key !== " ")
    return null;
  const link = linkAround(element)?.href;
  if (link && !isWebPage(link) && !/^(javascript|blob):/.test(link))
    throw new Error("That link leads to no http or https page.");
  if (isWebPage(link)) return link;

  const control = [...outwards(element)]
    .map((it) => (it instanceof HTMLLabelElement ? it.control : it))
    .find((it) => it instanceof HTMLButtonElement || it instanceof HTMLInputElement);
  if (!control?.form) return null;
  const isSubmit = ["submit", "image"].includes(control.type);
  if (!isSubmit && key !== "Enter") return null;
  const button = isSubmit ? control : defaultButton(control.form);
  // A field that is named "action" or "getAttribute" takes that property's place on its form.
  const address =
    button?.getAttribute("formaction") ??
    Element.prototype.getAttribute.call(control.form, "action");
  return address ? new URL(address, document.baseURI).href : null;
}

/** Checks the deed, and returns what does it. */
function plan(page: Survey, element: Element, { action, value }: Deed): () => Promise<Done> | Done {
  if (isDisabled(element)) throw new Error("That element is disabled.");
  if (action !== "press" || element !== focusedElement()) reach(element);
  if (action === "click" || action === "double_click") {
    const said = `${action === "click" ? "Clicked" : "Double-clicked"}.`;
    return () => ({
      open: click(element, action === "click" ? 1 : 2),
      readBack: () => said + remarks(element),
    });
  }
  if (!(element instanceof HTMLElement)) throw new Error("That element takes no keys or values.");
  if (action === "press") {
    const stroke = strokeOf(value);
    return async () => {
      await focus(element);
      return {
        open: press(page, element, stroke),
        readBack: () => `Pressed. ${whereFocusIs()}${remarks(element)}`,
      };
    };
  }
  const run = action === "fill" ? planFill(element, value) : planTyping(page, element, value);
  return async () => ({ readBack: await run() });
}

function whereFocusIs(): string {
  const page = survey();
  const seen = page.all.get(focusedElement());
  return seen ? `The focus is on ${describe(page, seen)}.` : "";
}

/** What the outline would not show: the browser's own bubble on a form that it refused to send. */
function remarks(element: Element): string {
  const checked = checkedState(element);
  if (checked !== null) return ` It is now ${checked ? "checked" : "unchecked"}.`;
  const field = focusedElement();
  const { form, validationMessage } = field as Partial<HTMLInputElement>;
  const isBeside = field !== element && form === (element as Partial<HTMLInputElement>).form;
  if (!isBeside || !validationMessage || secretOf(field)) return "";
  return ` The focused field is not valid yet: ${validationMessage}`;
}
