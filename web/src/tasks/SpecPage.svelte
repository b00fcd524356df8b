<!-- @component A task's spec, to read or to edit. An edit is kept until it is saved or cancelled. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { TaskDetail } from "../api/types";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import Commands from "./Commands.svelte";
  import { isOpen } from "./place.svelte";
  import Prose from "./Prose.svelte";
  import type { Actor } from "./requests.svelte";
  import Sheet from "./Sheet.svelte";
  import { Unsent } from "./unsent.svelte";

  const { task, actor }: { task: TaskDetail; actor: Actor } = $props();
  const app = getApp();
  const edit = new Unsent(() => `${task.trace_id}:spec`);
  const isApproved = $derived(task.state !== "spec_review");
  let text = $state(untrack(() => edit.text || task.spec));
  let isEditing = $state(untrack(() => isOpen(task) && (!isApproved || edit.text !== "")));

  function type(typed: string) {
    text = typed;
    edit.text = typed === task.spec ? "" : typed;
  }

  function begin() {
    [text, isEditing] = [task.spec, true];
  }

  function leave() {
    edit.text = "";
    app.tasks.back();
  }

  async function save() {
    if (await actor.act({ type: "edit_spec", id: task.id, spec: text })) leave();
  }
</script>

{#snippet foot()}
  {#if isEditing && isApproved}<p class="muted small">{t.tasks.editWarning}</p>{/if}
  <div class="buttons">
    {#if isEditing}
      <button class="button" onclick={leave}>{t.action.cancel}</button>
      <button
        class="button primary"
        disabled={actor.isBlocked || !text.trim() || text === task.spec}
        onclick={save}
      >
        {t.tasks.save}
      </button>
    {:else}
      <button class="button" onclick={begin}>{t.tasks.edit}</button>
    {/if}
  </div>
{/snippet}

{#key isEditing}
  <Sheet title={t.tasks.spec} back={t.tasks.toTask} foot={isOpen(task) ? foot : undefined}>
    {#if isEditing}
      <textarea
        class="input"
        dir="auto"
        data-autofocus
        aria-label={t.tasks.specText}
        bind:value={() => text, type}></textarea>
    {:else}
      <Prose text={task.spec} />
      <Commands {task} />
    {/if}
  </Sheet>
{/key}

<style>
  /* Fills the part that scrolls, so that only the text does. */
  textarea {
    position: absolute;
    inset: 4px 16px 16px;
    width: calc(100% - 32px);
    height: calc(100% - 20px);
    padding: 8px 10px;
    font: 12px / 18px var(--mono);
    resize: none;
  }
  .buttons {
    justify-content: flex-end;
  }
</style>
