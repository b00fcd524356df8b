<!-- @component The files of the draft, over its text. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import type { Attachment } from "../api/types";
  import Spinner from "../controls/Spinner.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import Chip from "./Chip.svelte";

  const { onremoved }: { onremoved: () => void } = $props();
  const app = getApp();

  function remove(attachment: Attachment) {
    app.unsent.remove(app.channelId, attachment);
    onremoved();
  }
</script>

<div aria-live="polite">
  {#if app.unsent.count(app.channelId) > 0}
    <ul aria-label={t.writing.attachments}>
      {#each app.unsent.of(app.channelId) as attachment (attachment.id)}
        {const label = $derived(t.writing.remove(attachment.name))}
        <Chip {attachment} action={{ label, Icon: X, run: () => remove(attachment) }} />
      {/each}
      {#each app.unsent.arriving(app.channelId) as file (file)}
        <li class="arriving muted small">
          <Spinner /><span class="one-line">{t.writing.attaching(file.name)}</span>
        </li>
      {/each}
    </ul>
  {/if}
</div>

<style>
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
    max-height: 136px;
    padding: 8px 8px 0;
    overflow-y: auto;
    list-style: none;
  }
  .arriving {
    display: flex;
    align-items: center;
    gap: 8px;
    max-width: 176px;
    height: 48px;
    padding: 0 12px;
    border: 1px dashed var(--line-strong);
    border-radius: 8px;
  }
</style>
