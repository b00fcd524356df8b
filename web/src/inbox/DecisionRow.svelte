<!-- @component One decision: what was asked, by whom, and who settled it how. It opens to the exact call. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { Decision } from "../api/types";
  import Output from "../parts/Output.svelte";
  import { exactly } from "../questions/exactly";
  import { placeName } from "../tasks/place.svelte";
  import { t } from "../text";
  import { named } from "../text/names";
  import { moment } from "../text/time";

  const { decision }: { decision: Decision } = $props();
  const { title, detail, outcome, by, agent, channel, folder, at } = $derived(decision);
  let open = $state(false);
</script>

<li>
  <button aria-expanded={open} onclick={() => (open = !open)}>
    <span class="words">
      <span class={{ "one-line": !open }}>{exactly(title)}</span>
      <span class="muted small">
        <span data-outcome={outcome}>{t.inbox.outcome[outcome]}</span>
        {t.inbox.by[by]} · {t.inbox.place(named(agent), placeName(channel))} · {moment(at)}
      </span>
    </span>
    <ChevronRight size={13} class="muted" />
  </button>
  {#if open}
    {#if detail}<Output label={t.parts.input} text={exactly(detail)} />{/if}
    <Output label={t.question.folder} text="{t.question.folder}: {exactly(folder)}" quiet />
  {/if}
</li>

<style>
  button {
    display: flex;
    align-items: center;
    gap: 8px;
    width: 100%;
    padding: 6px 8px 8px;
    outline-offset: -2px;
    text-align: left;
  }
  button:hover {
    background: var(--sunken);
  }
  [aria-expanded="true"] :global(svg) {
    transform: rotate(90deg);
  }
  .words {
    display: grid;
    flex: 1;
  }
  [data-outcome] {
    font-weight: 500;
  }
  [data-outcome^="allowed"] {
    color: var(--good);
  }
  [data-outcome="denied"] {
    color: var(--bad);
  }
</style>
