<!-- @component The glossary's definitions that a query used, as they were then. -->
<script lang="ts">
  import type { Definition } from "../api/types";
  import Fold from "../controls/Fold.svelte";
  import Meaning from "../glossary/Meaning.svelte";
  import { scopeName } from "../glossary/scopes";
  import { t } from "../text";

  const { definitions, name }: { definitions: Definition[]; name: string } = $props();
</script>

<div class="used">
  {#each definitions as meaning, index (index)}
    <Fold
      label={t.glossary.uses(meaning.term, scopeName(meaning.scope))}
      name="{name} term {index}"
    >
      <div class="meaning"><Meaning {meaning} /></div>
    </Fold>
  {/each}
</div>

<style>
  .used {
    padding: 4px 12px;
    border-top: 1px solid var(--line);
  }
  .used :global(button) {
    height: auto;
    min-height: 24px;
    text-align: start;
  }
  .meaning {
    display: grid;
    grid-template-columns: 100%;
    gap: 4px;
    padding: 0 0 8px 14px;
  }
</style>
