<!-- @component A fact's words, and where it holds. -->
<script lang="ts">
  import Select from "../controls/Select.svelte";
  import ProblemCard from "../problems/ProblemCard.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { facts, type Edit } from "./facts.svelte";

  let { edit = $bindable(), ondone }: { edit: Edit; ondone: () => void } = $props();
  const app = getApp();
  const choices = $derived([
    { value: "", name: t.memory.everywhere },
    ...app.live.channels.map(({ name }) => ({ value: name, name: `#${name}` })),
  ]);

  async function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    if (await facts.change(app, { type: "save", ...edit, channel: edit.channel || null })) ondone();
  }
</script>

<form {onsubmit} oninput={() => (facts.problem = null)}>
  <label class="muted small" for="fact-text">{t.memory.text}</label>
  <textarea
    id="fact-text"
    class="input"
    dir="auto"
    data-autofocus
    placeholder={t.memory.example}
    bind:value={edit.text}
    {@attach (field: HTMLElement) => field.focus()}></textarea>
  <label class="muted small" for="fact-place">{t.memory.where}</label>
  <Select id="fact-place" {choices} bind:value={edit.channel} />
  <label class="pin"><input type="checkbox" bind:checked={edit.pinned} />{t.memory.pin}</label>
  {#if facts.problem}<div role="alert"><ProblemCard problem={facts.problem} /></div>{/if}
  <div class="buttons">
    <button type="button" class="button" onclick={ondone}>{t.action.cancel}</button>
    <button class="button primary" disabled={!edit.text.trim()}>{t.memory.save}</button>
  </div>
</form>

<style>
  form {
    display: grid;
    padding: 12px 16px;
    gap: 4px;
    overflow-y: auto;
  }
  textarea.input {
    height: 88px;
    margin-bottom: 8px;
    padding: 6px 10px;
    resize: none;
  }
  .pin {
    display: flex;
    align-items: center;
    margin: 8px 0;
    gap: 8px;
  }
  .buttons {
    justify-content: flex-end;
    margin-top: 4px;
  }
</style>
