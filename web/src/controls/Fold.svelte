<!-- @component A line that opens. What is inside costs nothing until then. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { Snippet } from "svelte";
  import { Kept } from "./kept.svelte";

  /** `name` tells it from the other folds of its message. */
  const { label, name, children }: { label: string; name?: string; children: Snippet } = $props();
  const kept = new Kept(() => name, false);
  const open = $derived(kept.value);
</script>

<div>
  <button
    type="button"
    class="muted small"
    aria-expanded={open}
    onclick={() => (kept.value = !open)}
  >
    <ChevronRight size={12} />{label}
  </button>
  {#if open}{@render children()}{/if}
</div>

<style>
  button {
    display: flex;
    align-items: center;
    gap: 4px;
    height: 20px;
    margin-left: -2px;
    border-radius: 4px;
  }
  button:hover {
    color: var(--text);
  }
  button[aria-expanded="true"] :global(svg) {
    transform: rotate(90deg);
  }
</style>
