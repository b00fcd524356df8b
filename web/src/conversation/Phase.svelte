<!-- @component What a turn is doing. Only real work turns the spinner. -->
<script lang="ts">
  import type { Turn } from "../api/types";
  import Spinner from "../controls/Spinner.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { moment } from "../text/time";

  const { turn }: { turn: Turn } = $props();
  const app = getApp();
  const phase = $derived(app.away ? ({ type: "unknown" } as const) : turn.phase);
  // Stop takes a whole chain, so it is offered here only while that ends nothing under way.
  const canCancel = $derived(
    turn.channel === app.channelName &&
      app.turns.every(({ chain, phase }) => chain !== turn.chain || phase.type === "queued"),
  );
</script>

<span class="phase muted small" data-phase={phase.type}>
  {#if phase.type === "silent"}
    {t.conversation.silentSince(moment(phase.since, app.today))}
  {:else}
    {t.conversation.phase[phase.type]}
  {/if}
  {#if ["starting", "working", "stopping"].includes(phase.type)}<Spinner />{/if}
</span>
{#if phase.type === "queued" && canCancel}
  <button class="text-button small" onclick={() => app.run({ type: "stop", chains: [turn.chain] })}>
    {t.action.cancel}
  </button>
{/if}

<style>
  .phase {
    display: flex;
    flex: none;
    align-items: center;
    gap: 6px;
  }
  [data-phase="silent"] {
    color: var(--warn);
  }
</style>
