<!-- @component Every remembered fact: find one, add one, change one, forget one. -->
<script lang="ts">
  import { tick, untrack } from "svelte";
  import type { Fact } from "../api/types";
  import Confirm from "../controls/Confirm.svelte";
  import Dialog from "../controls/Dialog.svelte";
  import Spinner from "../controls/Spinner.svelte";
  import ProblemCard from "../problems/ProblemCard.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import FactForm from "./FactForm.svelte";
  import FactRow from "./FactRow.svelte";
  import { facts } from "./facts.svelte";

  const MOST_SHOWN = 200;
  /** With more facts than this, the list has a filter. */
  const AT_A_GLANCE = 6;

  const app = getApp();
  let filter = $state("");
  let doomed = $state.raw<Fact | null>(null);
  let add = $state<HTMLElement>();
  const found = $derived.by(() => {
    const wanted = filter.trim().toLowerCase();
    const has = ({ text, channel }: Fact) =>
      `${text} #${channel ?? ""}`.toLowerCase().includes(wanted);
    return facts.all?.filter(has) ?? [];
  });

  // A reply that ends behind the dialog may have added a fact.
  const replying = $derived(app.live.turns.length);
  let readAt: number | undefined;
  $effect(() => {
    if (replying !== readAt) untrack(() => void facts.read(app));
    readAt = replying;
  });

  function edit({ id, text, channel, pinned }: Partial<Fact>) {
    facts.edit = {
      id: id ?? null,
      text: text ?? "",
      channel: channel ?? "",
      pinned: pinned ?? false,
    };
  }

  async function backToList() {
    [facts.edit, doomed] = [null, null];
    await tick();
    add?.focus();
  }

  async function forget({ id }: Fact) {
    await facts.change(app, { type: "forget", id });
    await backToList();
  }
</script>

<Dialog title={t.memory.title} onclose={() => (app.panel = null)}>
  {#if facts.edit}
    <FactForm bind:edit={facts.edit} ondone={backToList} />
  {:else}
    {#if facts.problem}<div class="note" role="alert">
        <ProblemCard problem={facts.problem} />
      </div>{/if}
    {#if found.length > 0}
      <ul>
        {#each found.slice(0, MOST_SHOWN) as fact (fact.id)}
          <FactRow {fact} onedit={() => edit(fact)} onremove={() => (doomed = fact)} />
        {/each}
        {#if found.length > MOST_SHOWN}
          <li class="note muted">{t.memory.more(found.length - MOST_SHOWN)}</li>
        {/if}
      </ul>
    {:else if facts.all}
      <p class="note muted" role="status">{filter ? t.memory.noMatch : t.memory.none}</p>
    {:else if !facts.problem}
      <p class="note muted" role="status"><Spinner /> {t.memory.loading}</p>
    {/if}
    <div class="foot">
      {#if filter || (facts.all?.length ?? 0) > AT_A_GLANCE}
        <input
          class="input"
          aria-label={t.memory.filter}
          placeholder={t.memory.filter}
          bind:value={filter}
        />
      {/if}
      <button class="button" data-autofocus bind:this={add} onclick={() => edit({})}>
        {t.memory.add}
      </button>
    </div>
  {/if}
</Dialog>
{#if doomed}
  {const fact = $derived(doomed)}
  <Confirm
    title={t.memory.confirm}
    text={fact.text}
    action={t.memory.forget}
    onconfirm={() => forget(fact)}
    oncancel={backToList}
  />
{/if}

<style>
  ul {
    padding: 4px 0;
    overflow-y: auto;
    list-style: none;
  }
  .note {
    padding: 16px;
  }
  .foot {
    display: flex;
    justify-content: flex-end;
    gap: 8px;
    padding: 12px 16px;
    border-top: 1px solid var(--line);
  }
  .foot .input {
    height: 28px;
  }
</style>
