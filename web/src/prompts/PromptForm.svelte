<!-- @component A prompt's name and text. -->
<script lang="ts">
  import type { Problem } from "../api/types";
  import ProblemCard from "../problems/ProblemCard.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import type { Edit } from "./prompts.svelte";

  let { edit = $bindable(), ondone }: { edit: Edit; ondone: () => void } = $props();
  const app = getApp();
  let problem = $state.raw<Problem | null>(null);
  let saving = false;

  async function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    if (saving) return;
    saving = true;
    problem = await app.prompts.save({ name: edit.name, text: edit.text }, edit.replaces);
    saving = false;
    if (!problem) ondone();
  }
</script>

<form {onsubmit} oninput={() => (problem = null)}>
  <label class="muted small" for="prompt-name">{t.prompts.name}</label>
  <input
    id="prompt-name"
    class="input"
    data-autofocus
    placeholder={t.prompts.example}
    autocomplete="off"
    spellcheck="false"
    bind:value={edit.name}
    {@attach (field: HTMLElement) => field.focus()}
  />
  <label class="muted small" for="prompt-text">{t.prompts.text}</label>
  <textarea id="prompt-text" class="input" dir="auto" bind:value={edit.text}></textarea>
  {#if problem}<div role="alert"><ProblemCard {problem} /></div>{/if}
  <div class="buttons">
    <button type="button" class="button" onclick={ondone}>{t.action.cancel}</button>
    <button class="button primary" disabled={!edit.name.trim() || !edit.text.trim()}>
      {t.prompts.save}
    </button>
  </div>
</form>

<style>
  form {
    display: grid;
    gap: 4px;
    padding: 12px 16px;
    overflow-y: auto;
  }
  .input {
    margin-bottom: 8px;
  }
  textarea.input {
    height: 132px;
    padding: 6px 10px;
    resize: none;
  }
  .buttons {
    justify-content: flex-end;
    margin-top: 4px;
  }
</style>
