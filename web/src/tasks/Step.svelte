<!-- @component One step of a transcript: what the agent was asked, and its reply, live or stored. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { TaskDetail, TaskTurn, Turn } from "../api/types";
  import Fold from "../controls/Fold.svelte";
  import Entry from "../conversation/Entry.svelte";
  import Output from "../parts/Output.svelte";
  import { getApp } from "../state/context";
  import { words } from "../state/entries";
  import { t } from "../text";
  import { Exchange } from "./exchange.svelte";
  import { stepName } from "./facts";
  import Pending from "./Pending.svelte";

  const { task, step }: { task: TaskDetail; step: TaskTurn } = $props();
  const app = getApp();
  const exchange = new Exchange(app, () => ({
    channel: task.channel,
    id: step.id,
    next: task.turns.find(({ id }) => id > step.id)?.id ?? null,
  }));
  const live = $derived(app.live.turns.find(({ id }) => id === step.id));
  const isLive = $derived(live !== undefined);
  /** A turn that has ended stays on screen until its message has been read. */
  let lastSeen = $state.raw<Turn>();
  const entry = $derived(exchange.value ?? live ?? lastSeen);

  $effect(() => {
    if (live) lastSeen = live;
  });

  $effect(() => {
    if (app.away) return;
    const hasEnded = !isLive;
    void untrack(() => exchange.refresh()).then(() => {
      if (hasEnded) lastSeen = undefined;
    });
  });
</script>

<div class="step">
  <p class="name muted small">{stepName(task, step)}</p>
  {#if exchange.prompt}
    {const text = $derived(words(exchange.prompt.parts))}
    <Fold label={t.tasks.prompt}>
      <div class="rows"><Output label={t.tasks.prompt} {text} /></div>
    </Fold>
  {/if}
  {#if entry}
    <Entry {entry} />
  {:else if exchange.value === null}
    <p class="muted">{t.tasks.noReply}</p>
  {:else}
    <Pending of={exchange} />
  {/if}
</div>

<style>
  .step {
    display: grid;
    grid-template-columns: 100%;
    gap: 6px;
  }
  .name {
    padding-bottom: 4px;
    border-bottom: 1px solid var(--line);
    font-weight: 500;
  }
  .rows {
    margin: 4px 0;
  }
</style>
