<!-- @component How many lines some diffs add and remove. -->
<script lang="ts">
  import type { Diff } from "../api/types";
  import { t } from "../text";

  const { diffs }: { diffs: Pick<Diff, "added" | "removed">[] } = $props();
  const added = $derived(diffs.reduce((sum, diff) => sum + diff.added, 0));
  const removed = $derived(diffs.reduce((sum, diff) => sum + diff.removed, 0));
</script>

<span class="changes small" role="img" aria-label={t.parts.changes(added, removed)}>
  <span class="added">+{added}</span>
  <span class="removed">−{removed}</span>
</span>

<style>
  .changes {
    flex: none;
    font-variant-numeric: tabular-nums;
  }
  .added {
    color: var(--good);
  }
  .removed {
    color: var(--bad);
  }
</style>
