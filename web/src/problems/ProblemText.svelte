<!-- @component What is wrong, what to do, any buttons, and the original text folded. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Problem } from "../api/types";
  import Fold from "../controls/Fold.svelte";
  import { t } from "../text";
  import { wording } from "../text/problems";

  const { problem, children }: { problem: Problem; children?: Snippet } = $props();
  const { title, hint, details, opensWithName } = $derived(wording(problem));
</script>

<div class="problem">
  <p class={["title selectable", { named: opensWithName }]}>{title}</p>
  {#if hint}<p class="selectable">{hint}</p>{/if}
  {#if children}<div class="buttons">{@render children()}</div>{/if}
  {#if details}
    <Fold label={t.problem.details} name={problem.code}>
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <pre class="verbatim selectable" tabindex="0">{details}</pre>
    </Fold>
  {/if}
</div>

<style>
  .problem {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 2px;
    min-width: 0;
  }
  .title {
    font-weight: var(--title-weight, 600);
  }
  .buttons:has(:global(*)) {
    margin: 6px 0 2px;
  }
  pre {
    max-height: 144px;
    margin-top: 4px;
    padding: 6px 8px;
    overflow-y: auto;
    border-radius: 6px;
    background: var(--surface);
    font-size: 11px;
    line-height: 16px;
  }
</style>
