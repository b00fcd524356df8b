import type { Part } from "../api/types";
import type { Entry } from "../state/entries";

/** Pixels that a message takes at least, and that each line and each paragraph of it adds. */
const [PADDING, LINE, GAP] = [28, 20, 8];
/** Of a longer text, this much already fills any window. */
const MEASURED = 4_000;

/** Whether `next` is `last` with items added or removed at its start, and its end unchanged. */
export function changedAtStart(last: Entry[], next: Entry[]): boolean {
  return last[0]?.id !== next[0]?.id && last.at(-1)?.id === next.at(-1)?.id;
}

/** The indexes of enough of the last `entries` to fill `height`, judged before any is laid out. */
export function tail(entries: Entry[], height: number): number[] {
  const indexes = [];
  for (let index = entries.length - 1, left = height; index >= 0 && left > 0; index--) {
    indexes.push(index);
    left -= (entries[index]?.parts ?? []).reduce((sum, part) => sum + roughHeight(part), PADDING);
  }
  return indexes;
}

function roughHeight(part: Part): number {
  if (part.type !== "text") return LINE;
  const count = (pattern: RegExp) => part.text.slice(0, MEASURED).match(pattern)?.length ?? 0;
  return LINE * count(/.{1,80}/g) + GAP * count(/\n\n/g);
}
