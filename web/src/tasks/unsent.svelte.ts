import { SvelteMap } from "svelte/reactivity";
import { recall, remember } from "../state/storage";

const texts = new SvelteMap<string, string>();

/** Words that the person has typed and the runtime does not have yet. They outlast the view and the page. */
export class Unsent {
  #key: () => string;

  constructor(key: () => string) {
    this.#key = () => `task:${key()}`;
  }

  get text(): string {
    return texts.get(this.#key()) ?? recall(this.#key()) ?? "";
  }

  set text(text: string) {
    texts.set(this.#key(), text);
    remember(this.#key(), text);
  }
}
