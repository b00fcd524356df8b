<!-- @component The files of a sent message. -->
<script lang="ts">
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import type { Part } from "../api/types";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import Chip from "./Chip.svelte";
  import { attachmentsIn } from "./unsent.svelte";

  const { parts }: { parts: Part[] } = $props();
  const app = getApp();
  const attachments = $derived(attachmentsIn(parts));
</script>

{#if attachments.length > 0}
  <ul aria-label={t.writing.attachments}>
    {#each attachments as attachment, index (index)}
      {const run = () => app.tell({ reveal_attachment: attachment })}
      {const label = $derived(t.writing.reveal(attachment.name))}
      <Chip
        {attachment}
        action={app.window.isPanel ? undefined : { label, Icon: FolderOpen, run }}
      />
    {/each}
  </ul>
{/if}

<style>
  ul {
    --tile: 96px;
    --resting: 0;
    --sunken: var(--raised);
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
    padding: 4px 0;
    list-style: none;
  }
  /* Beside a taller picture, a file would leave a ragged gap. */
  ul :global(li:not(.isPicture)) {
    flex-basis: 100%;
    max-width: 100%;
  }
</style>
