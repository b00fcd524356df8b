/** The button of the focused message that `event` stands for. */
export function actionOf(event: KeyboardEvent): HTMLElement | null {
  const { target, key, metaKey, ctrlKey, altKey, shiftKey } = event;
  if (!(target instanceof HTMLElement) || !target.matches("[data-message]")) return null;
  const button = (action: string) =>
    target.querySelector<HTMLElement>(`.actions [data-action="${action}"]`);
  if (altKey || shiftKey) return null;
  if (metaKey || ctrlKey)
    return key === "c" && getSelection()?.type !== "Range" ? button("copy") : null;
  if (key === "Enter") return button("edit");
  return key === "Delete" || key === "Backspace" ? button("delete") : null;
}

/** 1 or -1 if `event` asks for the next or the previous message. A field with text keeps its keys. */
export function stepOf({ key, altKey, target, defaultPrevented }: KeyboardEvent): number {
  if (!altKey || defaultPrevented || !(target instanceof Element)) return 0;
  if (target.closest("input, select, [aria-modal], [role=menu]")) return 0;
  if (target instanceof HTMLTextAreaElement && target.value) return 0;
  return key === "ArrowDown" ? 1 : key === "ArrowUp" ? -1 : 0;
}
