import { SvelteMap } from "svelte/reactivity";
import { recall, remember } from "./storage";

/** Stands for a channel's id until there is a channel. */
export const NO_CHANNEL = -1;

/** Sends `text`, and says whether the runtime has stored it. */
type Deliver = (channel: number, text: string) => Promise<boolean>;

/** The unsent text, by channel id. Text leaves a draft only once the runtime has stored it. */
export class Drafts {
  #texts = new SvelteMap<number, string>();
  /** For each channel with a message under way, the pieces of its draft that are to be sent. */
  #queues = new SvelteMap<number, string[]>();
  #deliver: Deliver;

  constructor(deliver: Deliver) {
    this.#deliver = deliver;
  }

  get(channel: number): string {
    return this.#texts.get(channel) ?? recall(`draft:${channel}`) ?? "";
  }

  set(channel: number, text: string): void {
    this.#texts.set(channel, text);
    remember(`draft:${channel}`, text);
  }

  /** Moves what was typed before any channel was known into the draft of `channel`. */
  adopt(channel: number): void {
    const early = this.get(NO_CHANNEL);
    if (!early) return;
    this.set(channel, [this.get(channel), early].filter(Boolean).join("\n"));
    this.set(NO_CHANNEL, "");
  }

  /** Sends the draft, or what was typed after the part under way. One that `hasFiles` needs no words. */
  async send(channel: number, hasFiles = false): Promise<void> {
    const queue = this.#queues.get(channel) ?? [];
    const piece = without(queue.join(""), this.get(channel));
    if (!piece.trim() && (!hasFiles || queue.length > 0)) return;
    queue.push(piece);
    if (this.#queues.has(channel)) return;
    this.#queues.set(channel, queue);
    for (let next = queue[0]; next !== undefined; next = queue[0]) {
      if (!(await this.#deliver(channel, next.trimEnd()))) break;
      this.set(channel, without(next, this.get(channel)));
      queue.shift();
    }
    this.#queues.delete(channel);
  }
}

function without(start: string, text: string): string {
  return text.startsWith(start) ? text.slice(start.length) : text;
}
