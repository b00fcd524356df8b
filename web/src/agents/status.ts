import type { AgentState, AgentStatus, Question, Snapshot, Turn } from "../api/types";

/** An agent's state, sharpened by what else the page knows. */
export type Presence = AgentState | "waiting" | "still_running" | "unknown";

/** What to tell the person about `agent`. */
export function presence(agent: AgentStatus, questions: Question[]): Presence {
  const asked = questions.find((question) => question.agent === agent.name && !question.term);
  if (asked) return asked.asks.type === "login" ? "needs_login" : "waiting";
  return isStillRunning(agent) ? "still_running" : agent.state;
}

/** Whether `agent` ignored a Stop, which calls for Force restart. */
export function isStillRunning(agent: AgentStatus): boolean {
  return agent.problem?.code === "agent_still_running";
}

/** Who could take over from `author`: agents that work before those that do not, members first. */
export function successors(
  { author, channel }: { author: string; channel: string },
  { agents, channels }: Pick<Snapshot, "agents" | "channels">,
): string[] {
  const members = channels.find(({ name }) => name === channel)?.agents ?? [];
  const rank = ({ name, state }: AgentStatus) =>
    (state === "failed" || state === "needs_login" ? 2 : 0) + (members.includes(name) ? 0 : 1);
  const others = agents.filter(({ name }) => name !== author);
  return others.sort((a, b) => rank(a) - rank(b)).map(({ name }) => name);
}

/** The turns that a restart of `agent` would put at stake. */
export function turnsOf(agent: string, turns: Turn[]): Turn[] {
  return turns.filter((turn) => turn.agent === agent && turn.phase.type !== "queued");
}
