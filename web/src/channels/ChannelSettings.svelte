<!-- @component Renames a channel, gives it a folder, archives it or deletes it. -->
<script lang="ts">
  import Folder from "@lucide/svelte/icons/folder";
  import type { Channel } from "../api/types";
  import Confirm from "../controls/Confirm.svelte";
  import Dialog from "../controls/Dialog.svelte";
  import Failure from "../problems/Failure.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { bareName } from "./search";

  const { channel }: { channel: Channel } = $props();
  const app = getApp();
  /** The name being typed. */
  let edited = $state<string | null>(null);
  let deleting = $state(false);
  const name = $derived(edited ?? channel.name);
  const isNew = $derived(![channel.name, ""].includes(bareName(name)));

  const close = () => (app.panel = null);
  const useOwnFolder = () => app.run({ type: "set_folder", channel: channel.name, folder: null });

  async function rename(event: SubmitEvent) {
    event.preventDefault();
    if (await app.run({ type: "rename_channel", channel: channel.name, name })) close();
  }

  async function archive() {
    const archived = !channel.archived;
    if (await app.run({ type: "archive_channel", channel: channel.name, archived })) close();
  }

  async function remove() {
    const { id, name } = channel;
    // Left open, this would become the settings of the channel that takes its place.
    close();
    if (await app.run({ type: "delete_channel", channel: name })) app.drafts.set(id, "");
  }
</script>

<Dialog title={t.channels.settingsOf(channel.name)} onclose={close}>
  <div class="body">
    <Failure />
    <form onsubmit={rename}>
      <label class="muted small" for="channel-name">{t.channels.name}</label>
      <div class="line">
        <input
          id="channel-name"
          class="input"
          data-autofocus
          autocomplete="off"
          autocapitalize="off"
          spellcheck="false"
          bind:value={() => name, (typed) => (edited = typed)}
        />
        <button class="button" disabled={!isNew}>{t.channels.rename}</button>
      </div>
    </form>
    <div role="group" aria-labelledby="channel-folder">
      <p id="channel-folder" class="muted small">{t.channels.folder}</p>
      <div class="line">
        <Folder size={14} class="muted" />
        <p class="folder selectable">{channel.cwd ?? t.channels.ownFolder}</p>
        {#if !app.window.isPanel}<button class="button" onclick={() => app.pickFolder()}>
            {t.channels.chooseFolder}
          </button>{/if}
      </div>
      {#if channel.cwd}
        <button class="text-button small" onclick={useOwnFolder}>{t.channels.useOwnFolder}</button>
      {/if}
    </div>
  </div>
  <div class="buttons">
    <button class="button" onclick={archive}>
      {channel.archived ? t.channels.bringBack : t.channels.archive}
    </button>
    <button class="button cautious" onclick={() => (deleting = true)}>
      {t.channels.askDelete}
    </button>
  </div>
</Dialog>

{#if deleting}
  <Confirm
    title={t.channels.confirmDelete(channel.name)}
    text={t.channels.deleteEnds}
    action={t.channels.delete}
    onconfirm={remove}
    oncancel={() => (deleting = false)}
  />
{/if}

<style>
  .body {
    display: grid;
    grid-template-columns: 100%;
    gap: 16px;
    padding: 12px 16px 16px;
    overflow-y: auto;
  }
  .line {
    display: flex;
    align-items: center;
    gap: 8px;
    margin-top: 4px;
  }
  .line .button {
    justify-content: center;
    min-width: 88px;
    height: 32px;
  }
  .folder {
    flex: 1;
  }
  .text-button {
    height: 24px;
  }
  .buttons {
    justify-content: space-between;
    padding: 12px 16px;
    border-top: 1px solid var(--line);
  }
</style>
