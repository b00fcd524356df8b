import { setImmediate } from "node:timers/promises";
import type { Transport } from "../../src/api/transport";
import type {
  Command,
  Event,
  FromPage,
  Message,
  Problem,
  Reply,
  Request,
  Snapshot,
  ToPage,
} from "../../src/api/types";
import { App } from "../../src/state/app.svelte";
import { emptySnapshot } from "../../src/state/live";
import { channel } from "./samples";

/** The ids of the two channels. */
export const [GENERAL, SHOP] = [1, 2];

/** Stands where the window does, and answers only when a test says so, to try each order. */
export class Host implements Transport {
  /** The messages that `history` is answered from, oldest first. */
  stored: Message[] = [];
  /** The requests that have had no answer yet. */
  readonly waiting: Request[] = [];
  readonly answered: Command[] = [];
  readonly app: App;
  #receive: ((batch: ToPage[]) => void) | undefined;

  constructor() {
    this.app = new App(this);
  }

  /** A page that is connected and has read the channel `general`. */
  static async open(stored: Message[] = [], live: Partial<Snapshot> = {}): Promise<Host> {
    const host = new Host();
    host.stored = stored;
    host.give("connected");
    host.snapshot(live);
    await host.answerAll();
    return host;
  }

  send(message: FromPage): void {
    if (typeof message === "object" && "request" in message) this.waiting.push(message.request);
  }

  listen(receive: (batch: ToPage[]) => void): void {
    this.#receive = receive;
  }

  give(...batch: ToPage[]): void {
    this.#receive?.(batch);
  }

  publish(event: Event): void {
    this.give({ frame: { event } });
  }

  snapshot(live: Partial<Snapshot> = {}): void {
    const channels = [channel(GENERAL, "general"), channel(SHOP, "shop")];
    this.publish({
      snapshot: { ...emptySnapshot(), channels, default_channel: "general", ...live },
    });
  }

  /** Answers the oldest request, with `problem` if there is one. */
  async answer(problem?: Problem): Promise<void> {
    const request = this.waiting.shift();
    if (!request) throw new Error("no request is waiting");
    const { id, command } = request;
    this.answered.push(command);
    const reply = this.#replyTo(command);
    this.give({ frame: problem ? { failed: { id, problem } } : { reply: { id, reply } } });
    await setImmediate();
  }

  async answerAll(): Promise<void> {
    while (this.waiting.length > 0) await this.answer();
  }

  /** The conversation on screen, as the numbers that its ids were made from. */
  shown(): number[] {
    return this.app.entries.map(({ id }) => Number(id));
  }

  #replyTo(command: Command): Reply {
    if (command.type === "history_from") {
      const { channel, from, limit } = command;
      const later = this.stored.filter((it) => it.channel === channel && it.id >= from);
      const next = later[limit]?.id ?? null;
      return { history_from: { messages: structuredClone(later.slice(0, limit)), next } };
    }
    if (command.type !== "history") return "done";
    const { channel, before, limit } = command;
    const older = this.stored.filter((it) => it.channel === channel && (!before || it.id < before));
    return {
      history: { messages: structuredClone(older.slice(-limit)), more: older.length > limit },
    };
  }
}
