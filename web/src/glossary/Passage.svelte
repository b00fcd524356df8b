<!-- @component The words that a proposal rests on, and whether the document really has them. -->
<script lang="ts">
  import type { TermProposal } from "../api/types";
  import { t } from "../text";

  const { proposal }: { proposal: TermProposal } = $props();
  const { passage, document, found } = $derived(proposal);
</script>

{#if passage ?? document}
  <figure class={["small", { doubtful: found === false }]}>
    {#if passage}<blockquote class="muted selectable" dir="auto">{passage}</blockquote>{/if}
    <figcaption class={{ muted: found !== false }}>
      {#if !document}
        {t.glossary.unchecked}
      {:else}
        {found ? t.glossary.from(document) : t.glossary.notIn(document)}
      {/if}
    </figcaption>
  </figure>
{/if}

<style>
  figure {
    display: grid;
    gap: 4px;
    margin: 4px 0;
    padding-left: 8px;
    border-left: 2px solid var(--line-strong);
  }
  blockquote {
    font-style: italic;
  }
  .doubtful {
    border-color: var(--warn);
    color: var(--warn);
  }
</style>
