<!-- @component An agent's reply: who, what it is doing or when it wrote, and how it ended. -->
<script lang="ts">
  import Avatar from "../agents/Avatar.svelte";
  import Parts from "../parts/Parts.svelte";
  import { getApp } from "../state/context";
  import { isTurn, type Entry } from "../state/entries";
  import { moment } from "../text/time";
  import { contextShare, contextTokens, money } from "../text/usage";
  import Actions from "./Actions.svelte";
  import Ending from "./Ending.svelte";
  import Phase from "./Phase.svelte";

  const { entry }: { entry: Entry } = $props();
  const app = getApp();
  const name = $derived(isTurn(entry) ? entry.agent : entry.author);
  const handOver = $derived({ channel: entry.channel, from: entry.id, author: name });
</script>

<div class="head">
  <Avatar {name} />
  <h2 class="named one-line">{name}</h2>
  {#if isTurn(entry)}
    <Phase turn={entry} />
  {:else}
    <time class="muted small" datetime={entry.at}>{moment(entry.at, app.today)}</time>
    {#if entry.usage}
      <span class="usage muted small one-line" title={contextTokens(entry.usage)}>
        {#if entry.usage.cost?.amount}{money(entry.usage.cost)}{/if}
        <span class="context">{contextShare(entry.usage)}</span>
      </span>
    {/if}
  {/if}
  <Actions {entry} />
</div>
<div class="body">
  <Parts parts={entry.parts} phase={isTurn(entry) && !app.away ? entry.phase : null} />
  {#if !isTurn(entry)}<Ending reply={entry} {handOver} />{/if}
</div>

<style>
  .head {
    position: relative;
    display: flex;
    align-items: center;
    gap: 8px;
  }
  time {
    flex: none;
  }
  .usage {
    display: flex;
    flex: 1;
    gap: 8px;
  }
  :global(article:not(:hover, :focus-within)) .context {
    opacity: 0;
  }
  .body {
    display: flex;
    flex-direction: column;
    gap: 8px;
    padding: 4px 0 0 28px;
  }
</style>
