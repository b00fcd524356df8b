/** What elements are called, for a model and on a card. */
import { isEditor, isTextField, labelsOf } from "./elements";
import { lineage, textOf, tidy, type Seen, type Survey } from "./survey";

export const MAX_NAME = 80;

export function shorten(text: string, most = MAX_NAME): string {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

/** All that it goes by, the best first. Visible words come before those that only a screen reader gets. */
export function namesOf(page: Survey, seen: Seen): string[] {
  const { element } = seen;
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const wordsOf = (elements: (Element | null)[]) =>
    elements
      .map((it) => it && page.all.get(it))
      .map((it) => (it ? textOf(it) : ""))
      .join(" ");
  const isInput = element instanceof HTMLInputElement;
  const picture = element.querySelector("img[alt]");
  const names = [
    isEditor(element) ? "" : textOf(seen),
    isInput && seen.role === "button" ? element.value : "",
    wordsOf(labelsOf(element)),
    wordsOf(ids.map((id) => root.getElementById(id))),
    ...["aria-label", "placeholder", "title", "alt"].map((name) => element.getAttribute(name)),
    picture && page.all.has(picture) ? picture.getAttribute("alt") : "",
    isTextField(element) || element instanceof HTMLSelectElement ? element.name || element.id : "",
    isInput && element.type === "submit" ? "Submit" : "",
  ];
  return names.map((name) => tidy(name ?? "")).filter(Boolean);
}

/** Such as `button "Save"`. */
export function describe(page: Survey, seen: Seen): string {
  if (seen.element.localName === "body") return "the page";
  const [name] = namesOf(page, seen);
  const role = seen.role ?? seen.element.localName;
  return name ? `${role} ${JSON.stringify(shorten(name))}` : role;
}

/** The same, with the words around it that tell it from its equals. */
export function describeInContext(page: Survey, seen: Seen): string {
  const own = textOf(seen);
  const around = lineage(seen).find((it) => textOf(it) !== own);
  return `${describe(page, seen)}${around ? ` in ${JSON.stringify(shorten(textOf(around)))}` : ""}`;
}
