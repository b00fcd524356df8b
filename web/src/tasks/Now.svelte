<!-- @component The steps that agents are taking at this moment. Each leads to its transcript. -->
<script lang="ts">
  import type { TaskDetail } from "../api/types";
  import Phase from "../conversation/Phase.svelte";
  import { getApp } from "../state/context";
  import { named } from "../text/names";
  import { stepName } from "./facts";
  import Row from "./Row.svelte";

  const { task }: { task: TaskDetail } = $props();
  const app = getApp();
  const live = $derived(
    app.live.turns.flatMap((turn) => {
      const step = task.turns.find(({ id }) => id === turn.id);
      return step ? [{ turn, step }] : [];
    }),
  );
</script>

{#if live.length > 0}
  <ul class="rows">
    {#each live as { turn, step } (turn.id)}
      <Row onopen={() => app.tasks.open(task.id, step.part)}>
        <p class="one-line"><strong>{named(step.agent)}</strong> · {stepName(task, step)}</p>
        {#snippet aside()}<Phase {turn} />{/snippet}
      </Row>
    {/each}
  </ul>
{/if}
