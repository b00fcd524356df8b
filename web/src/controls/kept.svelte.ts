import { getContext, setContext } from "svelte";

const [SHELF, OWNER] = [Symbol("shelf"), Symbol("owner")];

/** Has this component keep the `Kept` values of those inside it, which may come and go. */
export function keepValues(): void {
  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- each value is reactive by itself
  setContext(SHELF, new Map<string, unknown>());
}

/** Sets the names of the values inside this component apart from all others. */
export function keepUnder(owner: () => string): void {
  setContext(OWNER, owner);
}

/** State that outlives its component, if it has a name and is inside `keepValues` and `keepUnder`. */
export class Kept<T> {
  #shelf = getContext<Map<string, unknown> | undefined>(SHELF);
  #key: string | undefined;
  #value: T;

  constructor(name: () => string | undefined, initial: T) {
    const [owner, own] = [getContext<(() => string) | undefined>(OWNER)?.(), name()];
    const key = owner && own && `${owner} ${own}`;
    this.#key = key;
    this.#value = $state.raw(key && this.#shelf?.has(key) ? (this.#shelf.get(key) as T) : initial);
  }

  get value(): T {
    return this.#value;
  }

  set value(value: T) {
    this.#value = value;
    if (this.#key) this.#shelf?.set(this.#key, value);
  }
}
