import type { highlight, Span } from "./highlighter";

/** Code beyond this many characters of one block stays plain, which bounds time and elements. */
const LONGEST = 20_000;
/** A line beyond this many is minified or is data, and ends the colouring. */
const WIDEST = 1_000;

let loaded = $state.raw<typeof highlight>();
let loading: Promise<unknown> | undefined;

/** Colours one block of code, which may grow. The highlighter is loaded on first use. */
export class Colours {
  #last: Span[][] = [];

  /** The spans of each line. One without any is plain, and one that is unchanged is the same object. */
  of(lines: string[], language: string): Span[][] {
    if (!language) return [];
    loading ??= import("./highlighter").then(({ highlight }) => (loaded = highlight));
    const fresh = loaded?.(affordable(lines), language) ?? [];
    this.#last = fresh.map((spans, index) => {
      const last = this.#last[index];
      return last && areSame(last, spans) ? last : spans;
    });
    return this.#last;
  }
}

/** The first of `lines`, as far as they are worth colouring. */
export function affordable(lines: string[]): string[] {
  let spent = 0;
  const end = lines.findIndex(({ length }) => length > WIDEST || (spent += length + 1) > LONGEST);
  return end < 0 ? lines : lines.slice(0, end);
}

function areSame(a: Span[], b: Span[]): boolean {
  return (
    a.length === b.length &&
    a.every(({ token, text }, index) => token === b[index]?.token && text === b[index].text)
  );
}
