/** A ref names one element of one document, for good. */

const refs = new WeakMap<Element, string>();
const elements = new Map<string, WeakRef<Element>>();
const collected = new FinalizationRegistry<string>((ref) => elements.delete(ref));
let documentNumber: number | undefined;
let lastElement = 0;

export function setNumber(number: number): void {
  documentNumber ??= number;
}

export function isNumbered(): boolean {
  return documentNumber !== undefined;
}

export function refOf(element: Element): string {
  const known = refs.get(element);
  if (known) return known;
  const ref = `f${documentNumber ?? 0}e${++lastElement}`;
  refs.set(element, ref);
  elements.set(ref, new WeakRef(element));
  collected.register(element, ref);
  return ref;
}

/** The element, while it is in the page. The ref may come with the brackets that the outline puts around it. */
export function elementOf(ref: string): Element | undefined {
  const element = elements.get(/f\d+e\d+/.exec(ref)?.[0] ?? "")?.deref();
  return element?.isConnected ? element : undefined;
}
