<!-- @component The person's message, open for changes before it is sent again. -->
<script lang="ts">
  import { getApp } from "../state/context";
  import type { Entry } from "../state/entries";
  import { t } from "../text";

  /** More than enough to fill the field at its tallest. */
  const MEASURED = 4_000;

  const { entry }: { entry: Entry } = $props();
  const id = $props.id();
  const { actions } = getApp();
  const text = $derived(actions.edits.get(entry.id) ?? "");
  let field: HTMLTextAreaElement;
  let sending = $state(false);

  $effect(() => {
    if (actions.opening !== entry.id) return;
    actions.opening = null;
    field.focus();
    field.setSelectionRange(field.value.length, field.value.length);
  });

  async function send() {
    if (sending) return;
    sending = true;
    await actions.resend(entry);
    sending = false;
  }

  function cancel() {
    field.closest("article")?.focus({ preventScroll: true });
    actions.edits.delete(entry.id);
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key === "Escape") cancel();
    else if (event.key === "Enter" && !event.shiftKey && event.target === field) void send();
    else return;
    event.preventDefault();
  }
</script>

<!-- svelte-ignore a11y_no_static_element_interactions -->
<div class="editor" {onkeydown}>
  <div class="field" data-text={text.slice(0, MEASURED)}>
    <textarea
      dir="auto"
      aria-label={t.reading.edit}
      aria-describedby={id}
      bind:this={field}
      bind:value={() => text, (text) => actions.edits.set(entry.id, text)}></textarea>
  </div>
  <p class="muted small" {id}>{t.reading.editHint}</p>
  <div class="buttons">
    <button class="button" onclick={cancel}>{t.action.cancel}</button>
    <button class="button primary" onclick={send}>{t.reading.resend}</button>
  </div>
</div>

<style>
  .editor {
    display: grid;
    grid-template-columns: 100%;
    gap: 8px;
    padding: 8px 12px 12px;
    border: 1px solid var(--line-strong);
    border-radius: 14px;
    background: var(--raised);
  }
  .editor:has(textarea:focus) {
    border-color: var(--accent-text);
  }
  /* An unseen copy of the text gives the field its height. */
  .field {
    position: relative;
  }
  .field::after {
    content: attr(data-text) " ";
    display: block;
    max-height: 200px;
    overflow: hidden;
    white-space: pre-wrap;
    visibility: hidden;
  }
  textarea {
    position: absolute;
    inset: 0;
    width: 100%;
    outline: 0;
    resize: none;
  }
  .buttons {
    justify-content: flex-end;
  }
</style>
