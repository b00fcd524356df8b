// The runtime decides who answers (src/channels/mentions.rs). These are its rules, so that the
// composer can say who will before anything is sent.

import type { Channel } from "../api/types";
import { blankCode } from "./code";

/** Mentions everyone in the channel. */
export const ALL = "all";

/** A mention of `name`, which takes up the text from `start`, its `@`, to `end`. */
export interface Mention {
  name: string;
  start: number;
  end: number;
}

/** Before an `@`, it makes an address. Scripts without letter case put no space around a name. */
const JOINED_BEFORE = /[\p{N}\p{Lowercase}\p{Uppercase}_@/\\=]/u;
/** `@alice.com`, `@alice/package` and `@alice-2` name something else. */
const GOES_ON = /^[./@-]?[\p{N}\p{Lowercase}\p{Uppercase}_]/u;
/** What may stand between the mentions that open a message. */
const JOINER = /^[\s,&+、，]*(and[\s,&+、，]*)?$/;

/** The mentions of `names` in `text`, in any letter case and outside code. The longest name wins. */
export function findMentions(text: string, names: string[]): Mention[] {
  const longestFirst = [...names].sort((a, b) => b.length - a.length);
  const prose = blankCode(text);
  return [...prose.matchAll(/@/g)].flatMap(({ index: start }) => {
    if (JOINED_BEFORE.test(text.charAt(start - 1))) return [];
    const name = longestFirst.find((name) => standsAt(text, start + 1, name));
    return name ? { name, start, end: start + 1 + name.length } : [];
  });
}

function standsAt(text: string, index: number, name: string): boolean {
  const end = index + name.length;
  const matches = text.slice(index, end).toLowerCase() === name.toLowerCase();
  return matches && !GOES_ON.test(text.slice(end, end + 3));
}

/**
 * Whom `text` asks: the mentions that open it, else any member that it mentions, else whoever was
 * last addressed. Opening with one of `agents` who is no member makes the runtime refuse it.
 */
export function recipients(
  text: string,
  { agents: members, addressed }: Pick<Channel, "agents" | "addressed">,
  agents: string[],
): string[] {
  const mentions = text.includes("@") ? findMentions(text, [...agents, ALL]) : [];
  const firstLater = mentions.findIndex(({ start }, index) => {
    return !JOINER.test(text.slice(mentions[index - 1]?.end ?? 0, start));
  });
  const expand = (some: Mention[]) => [
    ...new Set(some.flatMap(({ name }) => (name === ALL ? members : name))),
  ];
  const opening = expand(firstLater < 0 ? mentions : mentions.slice(0, firstLater));
  const anywhere = expand(mentions).filter((name) => members.includes(name));
  return [opening, anywhere].find((names) => names.length > 0) ?? addressed;
}

/** The unfinished `/command` before the caret, if only mentions come before it. */
export function commandAt(
  text: string,
  caret: number,
  agents: string[],
): { start: number; typed: string } | null {
  const start = text.lastIndexOf("/", caret - 1);
  if (caret === 0 || start < 0 || /\S/.test(text.charAt(caret))) return null;
  const [before, typed] = [text.slice(0, start), text.slice(start + 1, caret)];
  if (/\s/.test(typed) || /\S/.test(before.slice(-1))) return null;
  const mentions = findMentions(before, [...agents, ALL]);
  const gaps = [...mentions, { start }].map((next, index) =>
    before.slice(mentions[index - 1]?.end ?? 0, next.start),
  );
  return gaps.every((gap) => JOINER.test(gap)) ? { start, typed } : null;
}

/** The unfinished mention before the caret: where its `@` is, and the names that it may become. */
export function completions(
  text: string,
  caret: number,
  names: string[],
): { start: number; names: string[] } | null {
  const start = text.lastIndexOf("@", caret - 1);
  if (caret === 0 || start < 0 || JOINED_BEFORE.test(text.charAt(start - 1))) return null;
  if (GOES_ON.test(text.slice(caret, caret + 3))) return null;
  const typed = text.slice(start + 1, caret).toLowerCase();
  const matching = names.filter((name) => name.toLowerCase().startsWith(typed));
  const isTyped = (name: string) => name.toLowerCase() === typed;
  // A name that is complete needs no offer, and Enter after it should send.
  if (matching.every(isTyped)) return null;
  return { start, names: matching.sort((a, b) => Number(isTyped(b)) - Number(isTyped(a))) };
}

/** The word that ends at the caret and begins with an `@`, whatever it may name. */
export function wordAfterAt(text: string, caret: number): { start: number; typed: string } | null {
  const start = text.lastIndexOf("@", caret - 1);
  if (caret === 0 || start < 0 || JOINED_BEFORE.test(text.charAt(start - 1))) return null;
  const typed = text.slice(start + 1, caret);
  return /[\s`]/.test(typed) || /\S/.test(text.charAt(caret)) ? null : { start, typed };
}
