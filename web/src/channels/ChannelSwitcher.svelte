<!-- @component Finds a channel by any part of its name, or starts a new one. -->
<script lang="ts">
  import Archive from "@lucide/svelte/icons/archive";
  import Check from "@lucide/svelte/icons/check";
  import Hash from "@lucide/svelte/icons/hash";
  import ListChecks from "@lucide/svelte/icons/list-checks";
  import Plus from "@lucide/svelte/icons/plus";
  import { untrack } from "svelte";
  import type { Channel, TaskSummary } from "../api/types";
  import Dialog from "../controls/Dialog.svelte";
  import { Highlight } from "../controls/highlight.svelte";
  import Options from "../controls/Options.svelte";
  import SearchField from "../controls/SearchField.svelte";
  import { getApp } from "../state/context";
  import { standing } from "../tasks/facts";
  import { isOpen } from "../tasks/place.svelte";
  import { t } from "../text";
  import { bareName, matchChannels } from "./search";

  type Item = Channel | TaskSummary | "new" | "tasks";

  const { oncreate }: { oncreate: (name: string) => void } = $props();
  const app = getApp();
  let query = $state("");
  const found = $derived(matchChannels(app.live.channels, query));
  const newName = $derived(
    found[0]?.name.toLowerCase() === bareName(query).toLowerCase() ? "" : bareName(query),
  );
  const isAsked = (name: string) => name.toLowerCase().includes(query.trim().toLowerCase());
  const tasks = $derived(
    app.live.tasks.filter((task) => isOpen(task) && isAsked(`${task.id} ${task.title}`)).reverse(),
  );
  const items = $derived<Item[]>([
    ...found,
    ...tasks,
    ...(app.live.tasks.length > 0 && isAsked(t.tasks.all) ? (["tasks"] as const) : []),
    "new",
  ]);
  const highlight = new Highlight(() => items.length);
  highlight.index = Math.max(
    untrack(() => items.findIndex((it) => typeof it === "object" && channelOf(it) === app.viewing)),
    0,
  );

  function channelOf(item: Channel | TaskSummary): string {
    return "channel" in item ? item.channel : item.name;
  }

  function pick(item: Item | undefined) {
    if (item === "new") oncreate(newName);
    else if (item === "tasks") app.tasks.show("list");
    else if (item) app.open(channelOf(item));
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
    {#snippet children(item: Item)}
      {#if item === "new"}
        <Plus size={14} class="muted" />
        <span class="one-line">{newName ? t.channels.newNamed(newName) : t.channels.new}</span>
      {:else if item === "tasks"}
        <ListChecks size={14} class="muted" />
        <span class="one-line">{t.tasks.all}</span>
      {:else if "channel" in item}
        {const { mark, label } = $derived(standing(item, app.live.questions))}
        <ListChecks size={14} class="muted" />
        <span class="name members one-line">{item.title}</span>
        <span class={["state small", mark === "waiting" ? "waiting" : "muted"]}>{label}</span>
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
        {:else if item.name === app.viewing}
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
  .state {
    flex: none;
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
