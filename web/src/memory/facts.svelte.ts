import type { Fact, MemoryRequest, Problem } from "../api/types";
import type { App } from "../state/app.svelte";

/** A fact being written. Without an id it is new, and without a channel it holds everywhere. */
export interface Edit {
  id: string | null;
  text: string;
  channel: string;
  pinned: boolean;
}

/** The remembered facts, as the runtime last listed them. */
class Facts {
  /** `null` until they have been read. */
  all = $state.raw<Fact[] | null>(null);
  /** Why the last request failed. */
  problem = $state.raw<Problem | null>(null);
  /** What is in the form. It outlasts the dialog, which hiding the popover closes. */
  edit = $state<Edit | null>(null);

  async read(app: App): Promise<void> {
    this.all = (await this.#request(app, { type: "list", channel: null })) ?? this.all;
  }

  /** Whether the change was made. */
  async change(app: App, request: MemoryRequest): Promise<boolean> {
    const isMade = (await this.#request(app, request)) !== null;
    if (isMade) await this.read(app);
    return isMade;
  }

  async #request({ client }: App, request: MemoryRequest): Promise<Fact[] | null> {
    const { reply, problem } = await client.call({ type: "memory", request });
    this.problem = problem ?? null;
    return typeof reply === "object" && "facts" in reply ? reply.facts : null;
  }
}

export const facts = new Facts();
