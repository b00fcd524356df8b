<!-- @component Rows in a box, under a heading. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  const { title, children }: { title: string; children: Snippet } = $props();
</script>

<section aria-label={title}>
  <h3 class="muted small">{title}</h3>
  <ul class="rows">{@render children()}</ul>
</section>

<style>
  h3 {
    margin-bottom: 4px;
    font-weight: 500;
  }
</style>
