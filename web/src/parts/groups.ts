import type { Part } from "../api/types";

/** A tool call, or a command that ran in a terminal. */
export type Tool = Extract<Part, { type: "tool" | "terminal" }>;

/** A part, or tool calls that share one box. */
export type Group = Exclude<Part, Tool> | { type: "tools"; tools: Tool[] };

/** Joins neighbouring tool calls, and leaves out parts with nothing to show. */
export function groupParts(parts: Part[]): Group[] {
  const groups: Group[] = [];
  for (const part of withoutQueryCalls(parts)) {
    const last = groups.at(-1);
    if (part.type !== "tool" && part.type !== "terminal") {
      if (!isBlank(part)) groups.push(part);
    } else if (last?.type === "tools") last.tools.push(part);
    else groups.push({ type: "tools", tools: [part] });
  }
  return groups;
}

/** A query's card takes the place of the agent's own row for that call. */
function withoutQueryCalls(parts: Part[]): Part[] {
  const kept: Part[] = [];
  for (const part of parts) {
    if (part.type === "query") {
      const call = kept.findLastIndex((it) => it.type === "tool" && it.title.includes("run_sql"));
      if (call >= 0) kept.splice(call, 1);
    }
    kept.push(part);
  }
  return kept;
}

function isBlank(part: Part): boolean {
  return "text" in part ? !/\S/.test(part.text) : part.type === "plan" && part.steps.length === 0;
}
