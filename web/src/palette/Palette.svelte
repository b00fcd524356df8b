<!-- @component Reaches every channel, agent and action, and finds messages as the person types. -->
<script lang="ts">
  import { onDestroy, untrack } from "svelte";
  import Dialog from "../controls/Dialog.svelte";
  import { Highlight } from "../controls/highlight.svelte";
  import Options from "../controls/Options.svelte";
  import SearchField from "../controls/SearchField.svelte";
  import Spinner from "../controls/Spinner.svelte";
  import ProblemCard from "../problems/ProblemCard.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { Finder } from "./finder.svelte";
  import { creation, named, writeTo, type Item } from "./items";
  import Row from "./Row.svelte";

  const { oncreate }: { oncreate: (name: string) => void } = $props();
  const app = getApp();
  const finder = new Finder(app.client);
  let query = $state("");
  /** Enter came before the messages did, and may be meant for the first of them. */
  let entered = $state(false);

  const names = $derived(named(app, query));
  const isAnswered = $derived(!query.trim() || finder.answered === query);
  // Messages arrive later, and so come after the names, where they move nothing.
  const items = $derived<Item[]>([
    ...names,
    ...finder.hits.map((hit) => ({ group: "messages" as const, hit })),
    ...(finder.next ? [{ group: "messages" as const, hit: "more" as const }] : []),
    ...creation(app, query),
  ]);
  const highlight = new Highlight(() => Math.max(items.length, 1));
  const isEmpty = $derived(
    finder.answered && !finder.problem && names.length + finder.hits.length === 0,
  );

  $effect(() => {
    if (!entered || !isAnswered) return;
    entered = false;
    pick(items[highlight.index]);
  });

  const likely = $derived.by(() => {
    const item = items[highlight.index];
    return item?.group === "channels" ? item.channel.id : undefined;
  });
  $effect(() => {
    const channel = likely;
    if (channel !== undefined) return untrack(() => app.readAhead(channel));
  });

  onDestroy(() => void finder.find(""));

  function oninput() {
    [highlight.index, entered] = [0, false];
    void finder.find(query);
  }

  function onenter() {
    if (highlight.index < names.length) pick(items[highlight.index]);
    else entered = true;
  }

  function pick(item: Item | undefined) {
    if (!item) return;
    if (item.group === "channels") app.open(item.channel.name);
    else if (item.group === "agents") writeTo(app, item.agent);
    else if (item.group === "create") oncreate(item.name);
    else if (item.group === "actions") {
      app.panel = null;
      item.action.run();
    } else if (item.hit === "more") void finder.more();
    else app.reveal(item.hit.message.channel, item.hit.message.id);
  }

  const heading = ({ group }: Item) => (group === "create" ? "" : t.palette.groups[group]);
</script>

<Dialog kind="bare" title={t.palette.title} onclose={() => (app.panel = null)}>
  <SearchField
    list="palette"
    label={t.palette.find}
    {highlight}
    isExpanded={items.length > 0}
    bind:value={query}
    {oninput}
    {onenter}
  />
  <div role="status">
    {#if finder.problem}
      <div class="note"><ProblemCard problem={finder.problem} /></div>
    {:else if finder.indexing}
      <p class="note muted small"><Spinner />{t.palette.indexing}</p>
    {:else if isEmpty}
      <p class="note muted">{t.palette.nothing}</p>
    {:else if finder.answered}
      <p class="unseen">{t.palette.count(names.length + finder.hits.length)}</p>
    {/if}
  </div>
  {#if items.length > 0}
    <Options id="palette" label={t.palette.title} {items} {highlight} {heading} onpick={pick}>
      {#snippet children(item: Item)}<Row {item} />{/snippet}
    </Options>
  {/if}
</Dialog>

<style>
  [role="status"] {
    flex: none;
  }
  .note {
    padding: 12px 12px 4px;
  }
  p.note {
    display: flex;
    align-items: center;
    gap: 8px;
  }
  [role="status"]:last-child .note {
    padding-bottom: 12px;
  }
</style>
