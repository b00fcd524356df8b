import type { SavedPrompt, SlashCommand } from "../api/types";
import { ALL, commandAt, completions, wordAfterAt } from "../mentions/mentions";

/** Something that a typed word may become. */
export interface Completion extends Partial<SlashCommand> {
  kind: "member" | "file" | "command" | "prompt";
  name: string;
  /** What takes the place of the word and its sign. */
  text: string;
}

/** What the word before the caret may become. */
export interface Offer {
  sign: "@" | "/";
  /** Where the sign is. */
  start: number;
  /** Nothing but a `/` has been typed, so that even having no commands is worth saying. */
  bare: boolean;
  items: Completion[];
}

/** What is on offer beside members and commands. */
export interface Extras {
  /** The files that fit `fileQueryAt`. */
  paths: string[];
  prompts: SavedPrompt[];
}

/** The completions for `text` at `caret`. A sign is an offer even while nothing fits. */
export function offerAt(
  text: string,
  caret: number,
  members: string[],
  commands: SlashCommand[],
  { paths, prompts }: Extras = { paths: [], prompts: [] },
): Offer | null {
  const command = commandAt(text, caret, members);
  if (command) {
    const items = afterSlash(commands, prompts, command.typed.toLowerCase());
    return { sign: "/", start: command.start, bare: !command.typed, items };
  }
  const mention = completions(text, caret, members.length > 1 ? [...members, ALL] : members);
  const file = fileQueryAt(text, caret, members);
  const start = (mention ?? file)?.start;
  if (start === undefined) return null;
  const items: Completion[] = [
    ...(mention?.names ?? []).map((name) => ({ kind: "member" as const, name, text: `@${name} ` })),
    ...(file ? paths : []).map((name) => ({ kind: "file" as const, name, text: `${code(name)} ` })),
  ];
  return { sign: "@", start, bare: false, items };
}

/** The word after an `@` that may be part of a file's path. A whole mention is not: Enter sends it. */
export function fileQueryAt(text: string, caret: number, members: string[]) {
  const word = wordAfterAt(text, caret);
  const name = word?.typed.toLowerCase().replace(/\p{P}+$/u, (end) => (end === "/" ? end : ""));
  return [...members, ALL].some((it) => it.toLowerCase() === name) ? null : word;
}

/** As Markdown's code, in which spaces do not end it and an `@` mentions nobody. */
function code(path: string): string {
  const runs = path.match(/`+/g) ?? [];
  const fence = "`".repeat(Math.max(0, ...runs.map((run) => run.length)) + 1);
  return runs.length > 0 ? `${fence} ${path} ${fence}` : fence + path + fence;
}

/** The whole name first, then those that `typed` starts, then those that hold it. */
function afterSlash(commands: SlashCommand[], prompts: SavedPrompt[], typed: string): Completion[] {
  const all: Completion[] = [
    ...prompts.map((prompt) => ({ ...prompt, kind: "prompt" as const })),
    ...commands.map((command) => ({
      ...command,
      kind: "command" as const,
      text: `/${command.name} `,
    })),
  ];
  const isTyped = ({ name }: { name: string }) => name.toLowerCase() === typed;
  // A whole command needs no offer: Enter sends it.
  if (commands.some(isTyped)) return all.filter((it) => it.kind === "prompt" && isTyped(it));
  const at = ({ name }: Completion) => name.toLowerCase().indexOf(typed);
  const place = (it: Completion) => (isTyped(it) ? -1 : Math.min(at(it), 1));
  return all.filter((it) => at(it) >= 0).sort((a, b) => place(a) - place(b));
}
