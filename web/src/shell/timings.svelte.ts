import type { Timing } from "../api/types";
import type { App } from "../state/app.svelte";
import { afterPaint } from "./paint";

/** Tells the window how long each input takes to show, from the time that the system gave it. */
export function reportTimings(app: App): void {
  let inputAt: number | null = null;
  const report = (what: Timing, from: number, to: number) => {
    app.tell({ timed: { what, micros: Math.max(0, Math.round(1000 * (to - from))) } });
  };
  const noteInput = ({ timeStamp }: Event) => (inputAt = timeStamp);
  window.addEventListener("keydown", noteInput, { capture: true });
  window.addEventListener("click", noteInput, { capture: true });
  window.addEventListener("input", ({ target }) => {
    const from = inputAt;
    if (from === null || target !== document.getElementById("composer")) return;
    afterPaint(() => report("keystroke", from, performance.now()));
  });

  $effect.root(() => {
    // Ahead of the list, whose work for the second frame would otherwise count towards the first.
    $effect.pre(() => {
      const [history, from] = [app.history, inputAt];
      if (!history || from === null) return;
      const look = () => {
        const now = performance.now();
        if (history.loaded && isFilled(app)) report("channel", from, now);
        else stop = afterPaint(look);
      };
      let stop = afterPaint(look);
      return () => stop();
    });
  });
}

/** Whether the list shows the last message, and messages from there up to its top. */
function isFilled({ entries }: App): boolean {
  const view = document.querySelector("[role=log]")?.getBoundingClientRect();
  for (const { id } of entries.toReversed()) {
    const row = document.querySelector(`[data-row="${id}"]`);
    if (!view || !row || getComputedStyle(row).visibility === "hidden") return false;
    const { top, bottom } = row.getBoundingClientRect();
    if (bottom > view.bottom + 1) return false;
    if (top <= view.top) break;
  }
  return true;
}
