import type { Client } from "../api/client";
import type { Command, Message, MessageId, Problem, Reply, Turn } from "../api/types";
import { inOrder } from "./entries";

/** Messages asked for at a time. */
export const PAGE = 30;
/** With more new messages than this, a refresh starts afresh instead of joining up with the old. */
const LONGEST_GAP = 10 * PAGE;
/** With more messages than this, those far from the reader are let go. */
const MOST = 4 * PAGE;

interface Page {
  messages: Message[];
  more: boolean;
}

interface ForwardPage {
  messages: Message[];
  next: MessageId | null;
}

/** The part of one channel's stored messages that the page holds. */
export class History {
  /** The channel's id. */
  readonly channel: number;
  /** Oldest first. */
  messages = $state.raw<Message[]>([]);
  /** Turns that ended unseen. They stay on screen until their messages have been read. */
  ended = $state.raw<Turn[]>([]);
  loaded = $state(false);
  /** Whether the store has older messages. */
  more = $state(false);
  /** The first of the newer messages that are not held. `null` when the channel's end is held. */
  next = $state<MessageId | null>(null);
  /** The message that the person was brought to. Each time makes a new object. */
  revealed = $state.raw<{ id: MessageId } | null>(null);
  /** The first reply that came while the person was not looking. */
  unread = $state<MessageId | null>(null);
  /** Why the last read failed. */
  problem = $state.raw<Problem | null>(null);

  #client: Client;
  #name: () => string;
  /** No message is missing from this id on. A slow reply that ends may be held from before it. */
  #start: MessageId | null = null;
  /** Counts the reads, so that only the latest takes effect. */
  #reads = 0;
  #reading = false;
  #stale = true;
  /** Older messages were asked for during a refresh, or their read gave way to one. */
  #olderWanted = false;
  /** A message to reveal once it has been read. */
  #sought: MessageId | null = null;
  /** The channel's last messages, while `messages` ends before them. */
  #latest = $state.raw<Message[]>([]);

  /** `name` gives the channel's name, which may change. */
  constructor(client: Client, channel: number, name: () => string) {
    this.#name = name;
    this.#client = client;
    this.channel = channel;
  }

  /** The channel's last messages, wherever the reader is. */
  get latest(): Message[] {
    return this.next ? this.#latest : this.messages;
  }

  /** Whether `id` is before the point where the messages held end. */
  reaches(id: MessageId): boolean {
    return !this.next || id < this.next;
  }

  /** Gives the messages held their channel's present name, which is what acting on one sends. */
  followName(): void {
    const channel = this.#name();
    const renamed = (held: Message[]) =>
      held.every((it) => it.channel === channel) ? held : held.map((it) => ({ ...it, channel }));
    [this.messages, this.#latest] = [renamed(this.messages), renamed(this.#latest)];
  }

  /** Takes in a message that was just stored. */
  add(message: Message): void {
    if (this.next) this.#latest = inOrder(this.#latest, [message]).slice(-PAGE);
    if (this.reaches(message.id)) this.messages = inOrder(this.messages, [message]);
  }

  /** Lets go of messages that were deleted or taken back. */
  remove(ids: MessageId[]): void {
    this.messages = this.messages.filter(({ id }) => !ids.includes(id));
    this.#latest = this.#latest.filter(({ id }) => !ids.includes(id));
  }

  /** Brings the reader to the message `id` or, if that is gone, to where it was. */
  async reveal(id: MessageId): Promise<void> {
    const isHeld = this.loaded && !this.#sought && this.messages.some((it) => it.id === id);
    if (isHeld) this.revealed = { id };
    else {
      this.#sought = id;
      await this.refresh();
    }
  }

  /** Returns to the channel's last messages. */
  toEnd(): void {
    this.revealed = null;
    if (!this.next && !this.#sought) return;
    this.messages = this.latest.slice(-PAGE);
    [this.next, this.#sought, this.more] = [null, null, true];
    this.#start = this.messages[0]?.id ?? null;
    void this.refresh();
  }

  /** Reads everything again, from the newest message back to the oldest that is held. */
  async refresh(ended: Turn[] = []): Promise<void> {
    this.ended = inOrder(this.ended, ended);
    this.#stale = true;
    if (this.next || this.#sought) {
      const latest = await this.#readBack(null);
      if (!latest) return;
      this.#latest = latest.messages;
    }
    if (this.#sought) return this.#readAround(this.#sought);
    const start = this.#start ?? this.messages[0]?.id;
    const before = this.messages;
    const fresh = await this.#readBackTo(start);
    if (!fresh) return;

    // What is older than the start would only push the conversation down.
    const startsAt = this.loaded ? fresh.messages.findIndex(({ id }) => id === start) : 0;
    const wanted = fresh.messages.slice(Math.max(startsAt, 0));
    // A held message wins, since the same object costs no drawing. One that is not stored goes:
    // it was another configuration's.
    const stored = wanted.map((message) => before.find(({ id }) => id === message.id) ?? message);
    const arrived = this.messages.filter((message) => !before.includes(message));
    this.messages = inOrder(stored, arrived);
    this.#start = wanted[0]?.id ?? null;
    this.more = fresh.more || wanted.length < fresh.messages.length;
    this.#refreshed();
    if (this.#olderWanted) await this.older();
  }

  /** Reads the page before the oldest message held. */
  async older(): Promise<void> {
    this.#olderWanted = this.more;
    if (!this.more || this.#reading || this.#stale) return;
    const page = await this.#readBack(this.#start);
    if (!page) return;
    this.#olderWanted = false;
    this.messages = inOrder(page.messages, this.messages);
    this.#start = page.messages[0]?.id ?? this.#start;
    this.more = page.more;
  }

  /** Reads the page after the newest message held. */
  async newer(): Promise<void> {
    if (!this.next || this.#reading || this.#stale) return;
    const page = await this.#readOn(this.next);
    if (page) this.#extend(page);
  }

  /** Repeats the read that failed. */
  retry(): Promise<void> {
    if (this.#stale) return this.refresh();
    return this.#olderWanted ? this.older() : this.newer();
  }

  /** Lets go of old messages once there are many, for a reader who is at the end. */
  trim(): void {
    if (this.messages.length > MOST && !this.#reading) this.#dropBefore(-2 * PAGE);
  }

  /** Likewise for a reader at `id`: lets go of the side that has more. */
  trimAround(id: MessageId): void {
    const { messages } = this;
    if (messages.length <= MOST || this.#reading) return;
    const place = messages.filter((it) => it.id < id).length;
    if (place > messages.length / 2) return this.#dropBefore(place - 1.5 * PAGE);
    const end = place + 1.5 * PAGE;
    this.#latest = this.latest.slice(-PAGE);
    this.next = messages[end]?.id ?? this.next;
    this.messages = messages.slice(0, end);
  }

  #dropBefore(index: number): void {
    this.messages = this.messages.slice(index);
    this.#start = this.messages[0]?.id ?? null;
    this.more = true;
  }

  #refreshed(): void {
    this.ended = [];
    this.loaded = true;
    this.#stale = false;
  }

  /** A reply that was stored during the read is among the latest messages. */
  #extend({ messages, next }: ForwardPage): void {
    const from = this.next ?? "";
    const arrived = this.#latest.filter(({ id }) => id >= from && (!next || id < next));
    this.messages = inOrder(arrived, messages, this.messages);
    this.next = next;
  }

  async #readAround(id: MessageId): Promise<void> {
    const before = await this.#readBack(id);
    const after = before && (await this.#readOn(id));
    if (!before || !after) return;
    [this.messages, this.more, this.next] = [before.messages, before.more, id];
    this.#extend(after);
    this.#start = this.messages[0]?.id ?? null;
    [this.revealed, this.#sought] = [{ id }, null];
    this.#refreshed();
  }

  async #readBackTo(start: MessageId | undefined): Promise<Page | null> {
    const most = this.messages.length + LONGEST_GAP;
    let messages: Message[] = [];
    for (;;) {
      const page = await this.#readBack(messages[0]?.id ?? this.next);
      if (!page) return null;
      messages = [...page.messages, ...messages];
      const reached = !start || (page.messages[0]?.id ?? start) <= start;
      if (reached || !page.more || messages.length >= most) return { messages, more: page.more };
    }
  }

  async #readBack(before: MessageId | null): Promise<Page | null> {
    const reply = await this.#read({ type: "history", channel: this.#name(), before, limit: PAGE });
    return reply && "history" in reply ? reply.history : null;
  }

  async #readOn(from: MessageId): Promise<ForwardPage | null> {
    const channel = this.#name();
    const reply = await this.#read({ type: "history_from", channel, from, limit: PAGE });
    return reply && "history_from" in reply ? reply.history_from : null;
  }

  /** `null` if the read failed, or a later one has taken its place. */
  async #read(command: Command): Promise<Exclude<Reply, string> | null> {
    const read = ++this.#reads;
    this.#reading = true;
    const outcome = await this.#client.call(command);
    if (read !== this.#reads) return null;
    this.#reading = false;
    this.problem = outcome.problem ?? null;
    const { reply } = outcome;
    if (typeof reply === "object") return reply;
    this.ended = [];
    return null;
  }
}
