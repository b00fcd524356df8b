import { onDestroy } from "svelte";

/** What has been typed into a form, and the entry of the file that it began with. */
export class Editing<Entry, Form> {
  /** None for a new one. */
  opened: Entry | undefined;
  form: Form;
  #began: string;

  constructor(opened: Entry | undefined, form: Form) {
    this.opened = $state.raw(opened);
    this.#began = JSON.stringify(form);
    this.form = $state(structuredClone(form));
  }

  get isChanged(): boolean {
    return JSON.stringify(this.form) !== this.#began;
  }

  /** Marks it as saved or given up, so that it is not kept. */
  settle(): void {
    this.#began = JSON.stringify(this.form);
  }
}

/** Forms that were left with changes, so that a stray Esc or click loses nothing. */
export class Unfinished<Entry, Form> {
  #kept: Record<string, Editing<Entry, Form> | undefined> = {};

  /** The form left under `key`, or else a new one. Call it as a component starts. */
  resume(key: string, opened: Entry | undefined, form: Form): Editing<Entry, Form> {
    const kept = this.#kept[key];
    const editing = kept?.isChanged ? kept : new Editing(opened, form);
    this.#kept[key] = editing;
    onDestroy(() => {
      if (!editing.isChanged && this.#kept[key] === editing) this.#kept[key] = undefined;
    });
    return editing;
  }
}
