import type { Client } from "../api/client";
import type { Found, Hit, Problem } from "../api/types";

/** Messages asked for at a time. */
const PAGE = 20;

/** The messages that match what is being typed. One request is under way at a time. */
export class Finder {
  /** Newest first. They stay while the next query is being answered. */
  hits = $state.raw<Hit[]>([]);
  /** Where older matches start, if there are any. */
  next = $state<string | null>(null);
  /** The index is being built, so more may turn up. */
  indexing = $state(false);
  problem = $state.raw<Problem | null>(null);
  /** The query that `hits` are for. */
  answered = $state("");

  #client: Client;
  #query = "";
  #busy = false;

  constructor(client: Client) {
    this.#client = client;
  }

  /** Looks for `query` in place of the one before. An empty one ends the looking. */
  async find(query: string): Promise<void> {
    this.#query = query.trim() ? query : "";
    if (!this.#query) this.#show("", { hits: [], next: null, indexing: false });
    if (this.#busy) return;
    this.#busy = true;
    // The runtime takes its time over a search while it is indexing, so this does not spin.
    while (this.#query && (this.#query !== this.answered || this.indexing)) {
      const asked = this.#query;
      const found = await this.#ask(asked);
      if (this.#query) this.#show(asked, found);
    }
    this.#busy = false;
  }

  /** Adds the next page. */
  async more(): Promise<void> {
    const { answered, next } = this;
    if (!next) return;
    const found = await this.#ask(answered, next);
    if (answered !== this.answered || next !== this.next) return;
    this.#show(answered, { ...found, hits: [...this.hits, ...found.hits], indexing: false });
  }

  #show(query: string, { hits, next, indexing }: Found): void {
    [this.answered, this.hits, this.next, this.indexing] = [query, hits, next, indexing];
    if (!query) this.problem = null;
  }

  async #ask(query: string, before?: string): Promise<Found> {
    // Half an emoji would not be JSON that the runtime reads.
    const whole = query.replace(/\p{Surrogate}/gu, "");
    const outcome = await this.#client.call({ type: "search", query: whole, before, limit: PAGE });
    this.problem = outcome.problem ?? null;
    const { reply } = outcome;
    if (typeof reply === "object" && "found" in reply) return reply.found;
    return { hits: [], next: null, indexing: false };
  }
}
