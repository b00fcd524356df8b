<!-- @component Finds a channel by any part of its name, or starts a new one. -->
<script lang="ts">
  import Archive from "@lucide/svelte/icons/archive";
  import Check from "@lucide/svelte/icons/check";
  import Hash from "@lucide/svelte/icons/hash";
  import Plus from "@lucide/svelte/icons/plus";
  import type { Channel } from "../api/types";
  import Dialog from "../controls/Dialog.svelte";
  import { Highlight } from "../controls/highlight.svelte";
  import Options from "../controls/Options.svelte";
  import SearchField from "../controls/SearchField.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { bareName, matchChannels } from "./search";

  const { oncreate }: { oncreate: (name: string) => void } = $props();
  const app = getApp();
  let query = $state("");
  const found = $derived(matchChannels(app.live.channels, query));
  const newName = $derived(
    found[0]?.name.toLowerCase() === bareName(query).toLowerCase() ? "" : bareName(query),
  );
  const items = $derived<(Channel | "new")[]>([...found, "new"]);
  const highlight = new Highlight(() => items.length);
  highlight.index = Math.max(
    matchChannels(app.live.channels, "").findIndex(({ id }) => id === app.channelId),
    0,
  );

  function pick(item: Channel | "new" | undefined) {
    if (item === "new") oncreate(newName);
    else if (item) app.open(item.name);
  }
</script>

<Dialog kind="bare" title={t.channels.title} onclose={() => (app.panel = null)}>
  <SearchField
    list="channels"
    label={t.channels.find}
    {highlight}
    bind:value={query}
    oninput={() => (highlight.index = 0)}
    onenter={() => pick(items[highlight.index])}
  />
  <Options id="channels" label={t.channels.title} {items} {highlight} onpick={pick}>
    {#snippet children(item: Channel | "new")}
      {#if item === "new"}
        <Plus size={14} class="muted" />
        <span class="one-line">{newName ? t.channels.newNamed(newName) : t.channels.new}</span>
      {:else}
        {const Icon = $derived(item.archived ? Archive : Hash)}
        <Icon size={14} class="muted" />
        <span class={["name one-line", { unread: item.unread > 0 }]}>{item.name}</span>
        <span class="members muted small one-line">
          {item.archived ? t.channels.archived : item.agents.join(", ")}
        </span>
        {#if app.live.questions.some(({ channel }) => channel === item.name)}
          <span class="waiting small">{t.channels.waiting}</span>
        {/if}
        {#if item.unread > 0}
          <span class="count" role="img" aria-label={t.channels.unread(item.unread)}>
            {item.unread}
          </span>
        {:else if item.name === app.channel?.name}
          <Check size={14} class="muted" />
        {/if}
      {/if}
    {/snippet}
  </Options>
</Dialog>

<style>
  .name {
    font-weight: 500;
  }
  .unread {
    font-weight: 650;
  }
  .members {
    flex: 1;
  }
  .waiting {
    flex: none;
    color: var(--warn);
    font-weight: 500;
  }
  .count {
    flex: none;
    min-width: 18px;
    padding: 0 5px;
    border-radius: 9px;
    background: var(--accent);
    color: #fff;
    font-size: 11px;
    font-weight: 600;
    line-height: 18px;
    text-align: center;
  }
</style>
