<!-- @component One line of code in its colours. -->
<script lang="ts">
  import type { Span } from "./highlighter";

  const { spans }: { spans: Span[] } = $props();
</script>

{#each spans as { token, text }, index (index)}<span data-token={token}>{text}</span>{/each}

<style>
  [data-token="keyword"] {
    color: var(--keyword);
  }
  [data-token="string"] {
    color: var(--good);
  }
  [data-token="class"] {
    color: var(--warn);
  }
  [data-token="property"],
  [data-token="entity"] {
    color: var(--accent-text);
  }
  [data-token="comment"] {
    color: var(--muted);
  }
</style>
