<!-- @component One attachment: a thumbnail, or its name and size. A click opens it. -->
<script lang="ts">
  import FileIcon from "@lucide/svelte/icons/file";
  import FileText from "@lucide/svelte/icons/file-text";
  import ImageIcon from "@lucide/svelte/icons/image";
  import type { Component } from "svelte";
  import type { Attachment } from "../api/types";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { bytes } from "../text/usage";
  import { hasThumbnail, thumbnail } from "./thumbnails";

  interface Props {
    attachment: Attachment;
    /** The small button in its corner. */
    action?: { label: string; Icon: Component<{ size: number }>; run: () => void };
  }

  const { attachment, action }: Props = $props();
  const app = getApp();
  const isPicture = $derived(hasThumbnail(attachment));
  const Kind = $derived.by(() => {
    if (attachment.mime.startsWith("image/")) return ImageIcon;
    return attachment.mime === "application/octet-stream" ? FileIcon : FileText;
  });
  const size = $derived(bytes(Math.max(attachment.size, 1000)));
  let picture = $state<string | null>(null);

  $effect(() => {
    if (!isPicture || app.away) return;
    void thumbnail(app.client, attachment).then((url) => (picture = url));
  });
</script>

<li class={{ isPicture }}>
  <button
    class="open"
    aria-label={t.writing.open(attachment.name, size)}
    title="{attachment.name} · {size}"
    onclick={() => app.tell({ open_attachment: attachment })}
  >
    {#if picture}<img src={picture} alt="" />{:else}<Kind size={16} class="muted" />{/if}
    {#if !isPicture}
      <span class="words small">
        <span class="name one-line">{attachment.name}</span>
        <span class="muted">{size}</span>
      </span>
    {/if}
  </button>
  {#if action}
    <button class="action" aria-label={action.label} title={action.label} onclick={action.run}>
      <action.Icon size={12} />
    </button>
  {/if}
</li>

<style>
  li {
    position: relative;
    min-width: 0;
    max-width: 176px;
  }
  .open {
    display: flex;
    align-items: center;
    gap: 8px;
    width: 100%;
    height: 48px;
    padding: 0 28px 0 12px;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--sunken);
    text-align: left;
  }
  .open:hover {
    border-color: var(--line-strong);
  }
  .isPicture .open {
    justify-content: center;
    width: var(--tile, 48px);
    height: var(--tile, 48px);
    padding: 0;
  }
  img {
    width: 100%;
    height: 100%;
  }
  .words {
    display: grid;
  }
  .name {
    font-weight: 500;
  }
  /* It is drawn smaller than it takes a click. */
  .action {
    position: absolute;
    top: 0;
    right: 0;
    display: grid;
    place-items: center;
    width: 24px;
    height: 24px;
    border: 3px solid transparent;
    border-radius: 50%;
    background: var(--raised) padding-box;
    color: var(--muted);
    opacity: var(--resting, 1);
  }
  .action:hover {
    color: var(--text);
  }
  li:is(:hover, :focus-within) .action {
    opacity: 1;
  }
</style>
