/** Milliseconds for which the outcome of copying is shown. */
const SHOWN = 1_500;

/** Copies text, and says for a moment how that went. */
export class Copier {
  outcome = $state<"copied" | "failed" | null>(null);
  #timer: ReturnType<typeof setTimeout> | undefined;

  async copy(text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      this.outcome = "copied";
    } catch {
      this.outcome = copyByCommand(text) ? "copied" : "failed";
    }
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (this.outcome = null), SHOWN);
  }
}

/** A web view that does not count the page's scheme as secure has no `navigator.clipboard`. */
function copyByCommand(text: string): boolean {
  const focused = document.activeElement;
  const field = Object.assign(document.createElement("textarea"), { value: text });
  field.className = "unseen";
  document.body.append(field);
  field.select();
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- the only other way
  const copied = document.execCommand("copy");
  field.remove();
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  return copied;
}
