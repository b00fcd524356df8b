<!-- @component Copies a text, and shows that it has. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Copy from "@lucide/svelte/icons/copy";
  import X from "@lucide/svelte/icons/x";
  import { t } from "../text";
  import { Copier } from "./clipboard.svelte";

  const { label, text }: { label: string; text: () => string } = $props();
  const copier = new Copier();
  const Icon = $derived(copier.outcome ? { copied: Check, failed: X }[copier.outcome] : Copy);
  const said = $derived(copier.outcome && t.reading.copying[copier.outcome]);
</script>

<button
  class="icon-button"
  data-action="copy"
  data-outcome={copier.outcome}
  aria-label={label}
  title={said ?? label}
  onclick={() => copier.copy(text())}
>
  <Icon size={13} />
</button>
{#if said}<span class="unseen" role="alert">{said}</span>{/if}

<style>
  button {
    width: 24px;
    height: 24px;
  }
  button[data-outcome="copied"] {
    color: var(--good);
  }
  button[data-outcome="failed"] {
    color: var(--bad);
  }
</style>
