<!-- @component The saved prompts: use one, add one, change one, delete one. -->
<script lang="ts">
  import Pencil from "@lucide/svelte/icons/pencil";
  import Trash from "@lucide/svelte/icons/trash";
  import { tick } from "svelte";
  import type { Problem, SavedPrompt } from "../api/types";
  import Confirm from "../controls/Confirm.svelte";
  import Dialog from "../controls/Dialog.svelte";
  import Spinner from "../controls/Spinner.svelte";
  import ProblemCard from "../problems/ProblemCard.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import PromptForm from "./PromptForm.svelte";

  /** More than fits a line. */
  const SHOWN = 200;

  const app = getApp();
  const draft = $derived(app.drafts.get(app.channelId));
  let problem = $state.raw<Problem | null>(null);
  let doomed = $state<string | null>(null);
  let add = $state<HTMLElement>();

  void app.prompts.read().then((refusal) => (problem = refusal));

  const close = () => (app.panel = null);

  function use({ text }: SavedPrompt) {
    app.drafts.set(app.channelId, /\S$/.test(draft) ? `${draft} ${text}` : draft + text);
    close();
  }

  function edit(prompt: SavedPrompt) {
    app.prompts.edit = { ...prompt, replaces: prompt.name || null };
  }

  async function backToList() {
    [app.prompts.edit, doomed] = [null, null];
    await tick();
    add?.focus();
  }

  async function remove(name: string) {
    problem = await app.prompts.delete(name);
    await backToList();
  }
</script>

<Dialog title={t.prompts.title} onclose={close}>
  {#if app.prompts.edit}
    <PromptForm bind:edit={app.prompts.edit} ondone={backToList} />
  {:else}
    {#if problem}<div class="note" role="alert"><ProblemCard {problem} /></div>{/if}
    {#if app.prompts.all?.length}
      <ul>
        {#each app.prompts.all as prompt (prompt.name)}
          <li>
            <button class="use" onclick={() => use(prompt)}>
              <strong class="one-line">/{prompt.name}</strong>
              <span class="muted small one-line">{prompt.text.slice(0, SHOWN)}</span>
            </button>
            {const [change, drop] = $derived([
              t.prompts.edit(prompt.name),
              t.prompts.remove(prompt.name),
            ])}
            <button
              class="icon-button"
              aria-label={change}
              title={change}
              onclick={() => edit(prompt)}
            >
              <Pencil size={14} />
            </button>
            <button
              class="icon-button"
              aria-label={drop}
              title={drop}
              onclick={() => (doomed = prompt.name)}
            >
              <Trash size={14} />
            </button>
          </li>
        {/each}
      </ul>
    {:else if app.prompts.all}
      <p class="note muted">{t.prompts.none}</p>
    {:else if !problem}
      <p class="note muted" role="status"><Spinner />{t.prompts.loading}</p>
    {/if}
    <div class="buttons">
      <button
        class="button"
        data-autofocus
        bind:this={add}
        onclick={() => edit({ name: "", text: draft.trim() })}
      >
        {draft.trim() ? t.prompts.fromDraft : t.prompts.add}
      </button>
    </div>
  {/if}
</Dialog>
{#if doomed !== null}
  {const name = $derived(doomed)}
  <Confirm
    title={t.prompts.confirm(name)}
    text={t.prompts.forGood}
    action={t.prompts.delete}
    onconfirm={() => remove(name)}
    oncancel={backToList}
  />
{/if}

<style>
  ul {
    padding: 4px 8px 4px 4px;
    overflow-y: auto;
    list-style: none;
  }
  li {
    display: flex;
    align-items: center;
  }
  .use {
    display: grid;
    flex: 1;
    margin-right: 4px;
    padding: 6px 12px;
    border-radius: 8px;
    text-align: left;
  }
  .use:hover {
    background: var(--hover);
  }
  .note {
    padding: 16px;
  }
  p.note {
    display: flex;
    align-items: center;
    gap: 8px;
  }
  .buttons {
    justify-content: flex-end;
    padding: 12px 16px;
    border-top: 1px solid var(--line);
  }
</style>
