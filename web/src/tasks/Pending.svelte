<!-- @component Stands in for an answer that has not come, or says why it will not. -->
<script lang="ts">
  import type { Problem } from "../api/types";
  import Spinner from "../controls/Spinner.svelte";
  import ProblemCard from "../problems/ProblemCard.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";

  interface Props {
    of: { value: unknown; problem: Problem | undefined; refresh(): Promise<void> };
  }

  const { of }: Props = $props();
  const app = getApp();
</script>

{#if app.away}
  <!-- A lost runtime has its own banner. -->
{:else if of.problem}
  <div role="alert">
    <ProblemCard problem={of.problem}>
      <button class="button" onclick={() => of.refresh()}>{t.action.tryAgain}</button>
    </ProblemCard>
  </div>
{:else if of.value === undefined}
  <p class="muted" role="status"><Spinner />{t.tasks.loading}</p>
{/if}

<style>
  p {
    display: flex;
    align-items: center;
    justify-content: center;
    gap: 8px;
    padding: 24px 0;
  }
</style>
