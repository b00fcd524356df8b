import type { Event, SessionInfo, Snapshot } from "../api/types";

/** The state before the first snapshot. */
export function emptySnapshot(): Snapshot {
  return {
    agents: [],
    channels: [],
    default_channel: null,
    turns: [],
    chains: [],
    sessions: [],
    questions: [],
    rules: [],
    problems: [],
    preferences: { hotkey: null, language: "auto", theme: "system", retention_days: null },
    setup: { first_run: false, installing: null },
    tasks: [],
    sources: [],
    browser: { connected: [], shared: [], automations: [] },
  };
}

/** Brings `live` up to date with `event`, as `Snapshot::apply` does in Rust. */
export function apply(live: Snapshot, event: Exclude<Event, "quit">): void {
  if ("snapshot" in event) Object.assign(live, event.snapshot);
  else if ("agents" in event) live.agents = event.agents;
  else if ("channels" in event) {
    live.channels = event.channels.channels;
    live.default_channel = event.channels.default;
  } else if ("questions" in event) live.questions = event.questions;
  else if ("rules" in event) live.rules = event.rules;
  else if ("session" in event) live.sessions = [...sessionsBut(live, event.session), event.session];
  else if ("session_closed" in event) live.sessions = sessionsBut(live, event.session_closed);
  else if ("chain_started" in event) live.chains.push(event.chain_started);
  else if ("chain_ended" in event)
    live.chains = live.chains.filter((id) => id !== event.chain_ended);
  else if ("removed" in event)
    live.turns = live.turns.filter(({ id }) => !event.removed.includes(id));
  else if ("problems" in event) live.problems = event.problems;
  else if ("preferences" in event) live.preferences = event.preferences;
  else if ("sources" in event) live.sources = event.sources;
  else if ("setup" in event) live.setup = event.setup;
  else if ("browser" in event) live.browser = event.browser;
  else if ("task" in event) putTask(live, event.task);
  else if ("message" in event) live.turns = live.turns.filter(({ id }) => id !== event.message.id);
  else applyToTurns(live, event);
}

function putTask({ tasks }: Snapshot, task: Snapshot["tasks"][number]): void {
  const index = tasks.findIndex(({ id }) => id === task.id);
  tasks[index < 0 ? tasks.length : index] = task;
}

function sessionsBut({ sessions }: Snapshot, gone: Pick<SessionInfo, "channel" | "agent">) {
  return sessions.filter(({ channel, agent }) => channel !== gone.channel || agent !== gone.agent);
}

function applyToTurns({ turns }: Snapshot, event: Exclude<Event, "quit">): void {
  const find = (id: string) => turns.find((turn) => turn.id === id);
  if ("turn_added" in event) {
    turns.push(event.turn_added);
  } else if ("turn_phase" in event) {
    const turn = find(event.turn_phase.turn);
    if (turn) turn.phase = event.turn_phase.phase;
  } else if ("turn_part" in event) {
    const { turn, index, part } = event.turn_part;
    const parts = find(turn)?.parts;
    if (parts) parts[Math.min(index, parts.length)] = part;
  } else if ("turn_text" in event) {
    const part = find(event.turn_text.turn)?.parts.at(-1);
    if (part?.type === "text" || part?.type === "thought") part.text += event.turn_text.text;
  }
}
