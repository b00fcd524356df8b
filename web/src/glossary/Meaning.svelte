<!-- @component A definition's words, SQL and synonyms. -->
<script lang="ts">
  import type { Definition } from "../api/types";
  import { t } from "../text";

  const { meaning }: { meaning: Definition } = $props();
</script>

<p class="verbatim selectable" dir="auto">{meaning.definition}</p>
{#if meaning.sql}<pre class="verbatim selectable">{meaning.sql}</pre>{/if}
{#if meaning.synonyms.length > 0}
  <p class="muted small">{t.glossary.also(meaning.synonyms.join(", "))}</p>
{/if}

<style>
  pre {
    padding: 4px 8px;
    border-radius: 6px;
    background: var(--hover);
  }
</style>
