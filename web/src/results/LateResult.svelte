<!-- @component A query's card, whose code loads with the first one. Later ones have their height at once. -->
<script lang="ts" module>
  let loaded = $state.raw<typeof import("./Result.svelte")>();
</script>

<script lang="ts">
  import type { QueryResult } from "../api/types";

  const { result, name }: { result: QueryResult; name: string } = $props();
  void import("./Result.svelte").then((module) => (loaded = module));
</script>

{#if loaded}<loaded.default {result} {name} />{/if}
