import type { Message, MessageId, Problem } from "../api/types";
import type { App } from "../state/app.svelte";

/** Messages asked for at a time. Steps that run side by side have theirs in between. */
const PAGE = 6;

/** One step's prompt and stored reply, read from a task's channel. */
export class Exchange {
  /** `null` if there is no such reply, as when it is still being written. */
  value = $state.raw<Message | null>();
  prompt = $state.raw<Message>();
  problem = $state.raw<Problem>();

  #app: App;
  #where: () => { channel: string; id: MessageId; next: MessageId | null };
  #reads = 0;

  /** `next` is the id of the reply after it, which saves reading back from the end. */
  constructor(app: App, where: () => { channel: string; id: MessageId; next: MessageId | null }) {
    this.#app = app;
    this.#where = where;
  }

  async refresh(): Promise<void> {
    const read = ++this.#reads;
    const { channel, id, next } = this.#where();
    const live = this.#app.live.turns.find((turn) => turn.id === id);
    let seen: Message[] = [];
    for (;;) {
      const before = seen[0]?.id ?? next;
      const outcome = await this.#app.client.call({
        type: "history",
        channel,
        before,
        limit: PAGE,
      });
      if (read !== this.#reads) return;
      this.problem = outcome.problem;
      if (typeof outcome.reply !== "object" || !("history" in outcome.reply)) return;
      const { messages, more } = outcome.reply.history;
      seen = [...messages, ...seen];
      const reply = seen.find((message) => message.id === id);
      const oldest = reply?.reply_to ?? live?.chain ?? id;
      if (more && (messages[0]?.id ?? oldest) > oldest) continue;
      this.prompt = seen.find((message) => message.id === oldest && message.role === "user");
      this.value = reply ?? null;
      return;
    }
  }
}
