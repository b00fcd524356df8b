import { SvelteMap } from "svelte/reactivity";
import type { Message, MessageId } from "../api/types";
import type { App } from "./app.svelte";
import { words, type Entry } from "./entries";

/** What the person does with a message. It is kept here, since a message's row comes and goes. */
export class MessageActions {
  /** The new words of each message that is being edited. */
  readonly edits = new SvelteMap<MessageId, string>();
  /** The message that the person is asked about before it is deleted. */
  deleting = $state.raw<Message | null>(null);
  /** Counts the replies that were asked for here, so that the list can go to them. */
  asked = $state(0);
  /** The message whose editor is yet to take the keyboard. */
  opening: MessageId | null = null;

  #app: App;

  constructor(app: App) {
    this.#app = app;
  }

  /** Whether `entry` is of the open channel, and not of a transcript that is only shown. */
  isAtHand({ channel }: Entry): boolean {
    return channel === this.#app.channelName;
  }

  /** Whether a new reply can be asked for where `entry` is. */
  canAnswer(entry: Entry): boolean {
    return this.isAtHand(entry) && !this.#app.channel?.archived;
  }

  edit({ id, parts }: Message): void {
    this.opening = id;
    this.edits.set(id, words(parts));
  }

  /** The edit stays unless the runtime has stored it. */
  async resend({ channel, id }: Entry): Promise<void> {
    const text = this.edits.get(id)?.trimEnd() ?? "";
    if (!(await this.#app.run({ type: "resend", channel, id, text }))) return;
    this.edits.delete(id);
    this.asked++;
  }

  async retry({ channel, id }: Message): Promise<boolean> {
    const began = await this.#app.run({ type: "retry", channel, id });
    if (began) this.asked++;
    return began;
  }

  async delete({ channel, id }: Message): Promise<void> {
    this.deleting = null;
    await this.#app.run({ type: "delete_message", channel, id });
  }
}
