<!-- @component Takes the files that are pasted or dropped anywhere on the page. -->
<script lang="ts">
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import { getApp } from "../state/context";
  import { t } from "../text";

  const app = getApp();
  /** Entering a child is reported before leaving its parent, so only leaving this one counts. */
  let under = $state.raw<EventTarget | null>(null);

  const hasFiles = (event: DragEvent) =>
    app.window.hasDrag || (event.dataTransfer?.types.includes("Files") ?? false);

  function accept(event: DragEvent) {
    if (!hasFiles(event) || !event.dataTransfer) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = "copy";
    if (!app.window.hasDrag) under = event.target;
  }

  function ondragleave({ target }: DragEvent) {
    if (target === under) under = null;
  }

  function ondrop({ dataTransfer }: DragEvent) {
    under = null;
    app.unsent.add([...(dataTransfer?.files ?? [])]);
  }

  function onpaste(event: ClipboardEvent) {
    const data = event.clipboardData;
    if (!data || app.panel) return;
    const text = data.getData("text/plain");
    // Word processors and spreadsheets put a picture of the text beside it.
    if (text && data.types.includes("text/html")) return;
    if (data.files.length > 0) app.unsent.add([...data.files]);
    else if (!text || /^file:/m.test(data.getData("text/uri-list"))) app.tell("paste_files");
    else return;
    event.preventDefault();
  }

  // The window takes over a drag of files that it can name, and the page may never hear of its end.
  $effect(() => {
    if (app.window.hasDrag || !app.showing) under = null;
  });
</script>

<svelte:window ondragenter={accept} ondragover={accept} {ondragleave} {ondrop} {onpaste} />

{#if app.window.hasDrag || under}
  <div role="status"><Paperclip size={20} />{t.writing.drop}</div>
{/if}

<style>
  div {
    position: fixed;
    z-index: 4;
    inset: 8px;
    display: grid;
    place-content: center;
    justify-items: center;
    gap: 8px;
    border: 2px dashed var(--accent-text);
    border-radius: 12px;
    background: var(--surface);
    color: var(--accent-text);
    font-weight: 500;
    pointer-events: none;
  }
</style>
