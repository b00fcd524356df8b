<!-- @component One item of the list: a message, under the dividers that it opens. -->
<script lang="ts">
  import Spinner from "../controls/Spinner.svelte";
  import { getApp } from "../state/context";
  import type { Entry as Item } from "../state/entries";
  import type { History } from "../state/history.svelte";
  import { t } from "../text";
  import { dayName, opensDay } from "./days";
  import Entry from "./Entry.svelte";

  interface Props {
    entry: Item;
    previous: Item | undefined;
    history: History;
  }

  const { entry, previous, history }: Props = $props();
  const app = getApp();
  const isCut = $derived(!previous && history.more);
  // The unread marker is mark enough.
  const isRevealed = $derived(history.revealed?.id === entry.id && history.unread !== entry.id);
  const isUnread = $derived.by(() => {
    const { unread } = history;
    return unread !== null && entry.id >= unread && (previous ? previous.id < unread : !isCut);
  });
</script>

<div class="row" data-row={entry.id}>
  {#if isCut}
    {#if !history.problem && !app.away}
      <p class="older muted small" data-unanchored><Spinner />{t.conversation.loadingOlder}</p>
    {/if}
  {:else if opensDay(entry, previous, app.today)}
    <p class="line muted small" data-day data-unanchored>
      {dayName(entry.at, app.today, t.locale)}
    </p>
  {/if}
  {#if isUnread}<p class="line unread small" data-unanchored>{t.reading.unread}</p>{/if}
  <div class="entry" aria-current={isRevealed || undefined}><Entry {entry} /></div>
</div>

<style>
  .row {
    /* The list turns this off while it scrolls, which it does all through a stream. */
    pointer-events: auto;
  }
  .entry {
    display: flex;
    flex-direction: column;
    padding: 7px 16px;
  }
  [aria-current] {
    background: var(--warn-fill);
    box-shadow: inset 2px 0 var(--warn);
  }
  p {
    display: flex;
    align-items: center;
    justify-content: center;
    gap: 8px;
    padding: 7px 16px;
  }
  .line {
    font-weight: 500;
  }
  .line::before,
  .line::after {
    content: "";
    flex: 1;
    border-top: 1px solid var(--rule, var(--line));
  }
  .unread {
    --rule: var(--accent-text);
    color: var(--accent-text);
  }
</style>
