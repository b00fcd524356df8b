<!-- @component Shows a text of any size a portion at a time, so that the page stays quick. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { t } from "../text";
  import { Kept } from "./kept.svelte";

  const PORTION = 100_000;

  interface Props {
    text: string;
    /** Tells it from the other texts of its message. */
    name?: string;
    children: Snippet<[string]>;
  }

  const { text, name, children }: Props = $props();
  const kept = new Kept(() => name, PORTION);
  const limit = $derived(kept.value);
  const shown = $derived(text.slice(0, limit));
</script>

{@render children(shown)}
{#if text.length > limit}
  <button class="text-button" aria-expanded="false" onclick={() => (kept.value += PORTION)}>
    {t.conversation.showMore((text.length - limit).toLocaleString(t.locale))}
  </button>
{/if}
