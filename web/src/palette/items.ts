import type { Channel, Hit } from "../api/types";
import { bareName } from "../channels/search";
import { available, taskOpeners, type Action } from "../shell/actions";
import type { App } from "../state/app.svelte";

/** One row of the palette. */
export type Item =
  | { group: "channels"; channel: Channel }
  | { group: "agents"; agent: string }
  | { group: "actions"; action: Action }
  | { group: "messages"; hit: Hit | "more" }
  | { group: "create"; name: string };

/** Before anything is typed, the actions should be in sight however many channels there are. */
const AT_FIRST = 5;
const LONGEST_NAME = 64;

/** Without case and accents. Hangul stays decomposed, so that half a syllable matches too. */
function plain(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

/** Those whose name holds every word of `query`: the one that it is, those that it starts, the rest. */
export function matching<T>(all: T[], query: string, nameOf: (one: T) => string): T[] {
  const wanted = plain(query).trim();
  const words = wanted.split(/\s+/);
  const rank = (name: string) => (name === wanted ? 0 : name.startsWith(wanted) ? 1 : 2);
  return all
    .map((one) => ({ one, name: plain(nameOf(one)) }))
    .filter(({ name }) => words.every((word) => name.includes(word)))
    .sort((a, b) => rank(a.name) - rank(b.name))
    .map(({ one }) => one);
}

/** The channels, agents and actions that `query` names. `#` asks for channels, and `@` for agents. */
export function named(app: App, query: string): Item[] {
  const typed = query.trim();
  const sign = /^[#@]/.exec(typed)?.[0];
  const words = typed.slice(sign?.length);
  const most = typed ? undefined : AT_FIRST;
  const byUse = app.live.channels.toSorted(
    (a, b) => Number(a.archived) - Number(b.archived) || Math.sign(b.unread) - Math.sign(a.unread),
  );
  const channels = sign === "@" ? [] : matching(byUse, words, ({ name }) => name);
  const agents = sign === "#" ? [] : matching(app.agentNames, words, (name) => name);
  const offered = sign ? [] : available(app).filter(({ id }) => id !== "palette");
  const actions = matching(
    typed && !sign ? [...offered, ...taskOpeners(app)] : offered,
    words,
    ({ label }) => label,
  );
  return [
    ...channels.slice(0, most).map((channel) => ({ group: "channels" as const, channel })),
    ...agents.slice(0, most).map((agent) => ({ group: "agents" as const, agent })),
    ...actions.map((action) => ({ group: "actions" as const, action })),
  ];
}

/** The offer of a new channel, if `query` is one word that no channel has for its name. */
export function creation(app: App, query: string): Item[] {
  const name = bareName(query);
  const isTaken = app.live.channels.some((it) => it.name.toLowerCase() === name.toLowerCase());
  const fits = /^[^\s@#]\S*$/u.test(name) && name.length <= LONGEST_NAME;
  return fits && !isTaken ? [{ group: "create", name }] : [];
}

/** Starts a message to `agent`, here or in a channel that has it. One that is in none is shown. */
export function writeTo(app: App, agent: string): void {
  const channel = [app.channel, ...app.live.channels].find(
    (it) => it && !it.archived && it.agents.includes(agent),
  );
  if (!channel) {
    app.panel = { settings: { page: "agent", name: agent } };
    return;
  }
  const [mention, draft] = [`@${agent} `, app.drafts.get(channel.id)];
  if (!draft.startsWith(mention)) app.drafts.set(channel.id, mention + draft);
  app.open(channel.name);
}
