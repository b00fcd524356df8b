import type { Code, Problem } from "../api/types";
import { t } from ".";

/** What is wrong, what to do, and the original text. The last two may be empty. */
export interface Wording {
  title: string;
  hint: string;
  details: string;
  /** The title opens with an agent's name, which the style sheet capitalises. */
  opensWithName: boolean;
}

type Sentences = Pick<Wording, "title" | "hint">;

/** These parameters are English prose. A translation leaves them out, and they join the details. */
const UNTRANSLATED = ["reason", "suggestion"];

function table(): Partial<Record<Code, Sentences>> {
  return t.messages.problems satisfies Record<Exclude<Code, "other">, Sentences>;
}

/** The sentences for `problem`. One that the table does not know is shown as it is. */
export function wording({ code, params, details }: Problem): Wording {
  const entry = table()[code];
  if (!entry) {
    return { title: details || t.problem.unknown, hint: "", details: "", opensWithName: false };
  }
  const unsaid = UNTRANSLATED.filter((name) => !(entry.title + entry.hint).includes(`{${name}}`))
    .map((name) => params[name] ?? "")
    .filter((prose) => !details.includes(prose));
  return {
    title: fill(entry.title, params),
    hint: fill(entry.hint, params),
    details: [...unsaid, details].filter(Boolean).join("\n"),
    opensWithName: entry.title.startsWith("{agent}"),
  };
}

/** Whether the way out of `problem` leads through the configuration file. */
export function isFixedInConfiguration({ code }: Problem): boolean {
  return code.startsWith("config_") || CONFIGURED.includes(code);
}

/** Whether `problem` keeps the configuration file from being read. */
export function breaksConfiguration({ code }: Problem): boolean {
  return code === "config_invalid" || code === "config_unreadable";
}

const CONFIGURED: Code[] = ["agent_bad_folder", "agent_limit"];

/** One pass, so that braces in a value stay text. */
function fill(template: string, params: Problem["params"]): string {
  return template.replace(/\{(\w+)\}/g, (_, name: string) => params[name] ?? "?");
}
