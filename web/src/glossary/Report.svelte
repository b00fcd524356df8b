<!-- @component How the person's latest action on the glossary went. -->
<script lang="ts">
  import Note from "../problems/Note.svelte";
  import ProblemCard from "../problems/ProblemCard.svelte";
  import { getApp } from "../state/context";
  import { glossaryOf } from "./glossary.svelte";

  const glossary = glossaryOf(getApp());
  const reveal = (element: HTMLElement) => element.scrollIntoView({ block: "nearest" });
</script>

{#if glossary.problem}
  <div role="alert" {@attach reveal}>
    <ProblemCard problem={glossary.problem} ondismiss={() => glossary.clear()} />
  </div>
{:else if glossary.report}
  <div class="report" role="status" {@attach reveal}>
    <p>{glossary.report.text}</p>
    {#each glossary.report.warnings as problem, index (index)}<Note {problem} />{/each}
  </div>
{/if}

<style>
  div {
    scroll-margin: 16px;
  }
  .report {
    display: grid;
    gap: 4px;
    padding: 8px 12px;
    border-radius: 8px;
    background: var(--hover);
  }
</style>
