import { getContext, setContext } from "svelte";

const KEY = Symbol("opening");

/** Has the components inside this one leave out what can wait, for as long as `isOpening` holds. */
export function setOpening(isOpening: () => boolean): void {
  setContext(KEY, isOpening);
}

/** Whether the list around this component has yet to be drawn once. */
export function getOpening(): () => boolean {
  return getContext<(() => boolean) | undefined>(KEY) ?? (() => false);
}
