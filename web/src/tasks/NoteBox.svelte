<!-- @component A note for a task's next step, or for the next step of one part. -->
<script lang="ts">
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import type { TaskDetail, TaskPart } from "../api/types";
  import { t } from "../text";
  import type { Actor } from "./requests.svelte";
  import { Unsent } from "./unsent.svelte";

  /** `meant` is the part that it is for until the person chooses another. */
  const { task, actor, meant }: { task: TaskDetail; actor: Actor; meant?: TaskPart } = $props();
  const note = new Unsent(() => `${task.trace_id}:note`);
  let part = $derived<TaskPart | null>(meant ?? null);
  let wasSent = $state(false);

  async function send() {
    const { text } = note;
    if (!text.trim()) return;
    wasSent = await actor.act({ type: "note", id: task.id, text: text.trim(), part });
    if (wasSent && note.text.startsWith(text)) note.text = note.text.slice(text.length);
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    void send();
  }
</script>

<div class="box">
  <textarea
    rows={Math.min(note.text.split("\n").length + Math.floor(note.text.length / 48), 5)}
    dir="auto"
    aria-label={t.tasks.note}
    placeholder={t.tasks.note}
    bind:value={note.text}
    oninput={() => (wasSent = false)}
    {onkeydown}></textarea>
  <div class="bar muted small">
    <span class="whom">
      <span aria-hidden="true">{part ? t.tasks.part[part] : t.tasks.anyPart}</span>
      <ChevronDown size={12} />
      <select aria-label={t.tasks.noteFor} bind:value={part}>
        <option value={null}>{t.tasks.anyPart}</option>
        {#each task.cast as { part } (part)}<option value={part}>
            {t.tasks.part[part]}
          </option>{/each}
      </select>
    </span>
    <span class="sent" role="status">{wasSent ? t.tasks.noteSent : ""}</span>
    <button
      aria-label={t.tasks.sendNote}
      disabled={!note.text.trim() || actor.isBlocked}
      onmousedown={(event) => event.preventDefault()}
      onclick={send}
    >
      <ArrowUp size={14} strokeWidth={2.25} />
    </button>
  </div>
</div>

<style>
  .box {
    margin: 0 -4px;
    border: 1px solid var(--line);
    border-radius: 14px;
    background: var(--raised);
    box-shadow: var(--shadow-low);
  }
  .box:has(textarea:focus) {
    border-color: var(--line-strong);
  }
  textarea {
    display: block;
    width: 100%;
    margin-top: 8px;
    padding: 0 12px;
    outline: 0;
    resize: none;
  }
  .bar {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 0 8px 6px;
  }
  .whom {
    position: relative;
    display: flex;
    align-items: center;
    gap: 2px;
    padding: 4px;
    border-radius: 6px;
  }
  .whom:hover {
    background: var(--hover);
  }
  .whom:has(:focus-visible) {
    outline: 2px solid var(--accent-text);
  }
  /* The system's own list, under a label that is only as wide as its words. */
  select {
    position: absolute;
    inset: 0;
    width: 100%;
    opacity: 0;
  }
  .sent {
    flex: 1;
    text-align: right;
  }
  button {
    display: grid;
    place-items: center;
    width: 26px;
    height: 26px;
    border-radius: 50%;
    background: var(--accent);
    color: #fff;
  }
  button:disabled {
    background: var(--hover);
    color: var(--muted);
  }
</style>
