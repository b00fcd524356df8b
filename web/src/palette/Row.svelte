<!-- @component What one row of the palette shows. -->
<script lang="ts">
  import Archive from "@lucide/svelte/icons/archive";
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import Hash from "@lucide/svelte/icons/hash";
  import MessageSquare from "@lucide/svelte/icons/message-square";
  import Plus from "@lucide/svelte/icons/plus";
  import Avatar from "../agents/Avatar.svelte";
  import { shortcutLabel } from "../shell/keys";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { named } from "../text/names";
  import { moment } from "../text/time";
  import type { Item } from "./items";

  const { item }: { item: Item } = $props();
  const app = getApp();
</script>

{#if item.group === "channels"}
  {const { name, archived, unread, agents } = $derived(item.channel)}
  <span class="icon">
    {#if archived}<Archive size={14} />{:else}<Hash size={14} />{/if}
  </span>
  <span class="name one-line">{name}</span>
  <span class="rest muted small one-line">
    {archived ? t.channels.archived : agents.join(", ")}
  </span>
  {#if unread > 0}<span class="unread small">{t.channels.unread(unread)}</span>{/if}
{:else if item.group === "agents"}
  <span class="icon"><Avatar name={item.agent} /></span>
  <span class="name one-line">{named(item.agent)}</span>
  <span class="rest muted small one-line">{t.agents.state[app.presence(item.agent)]}</span>
{:else if item.group === "actions"}
  {const { id, label, icon: Icon } = $derived(item.action)}
  <span class="icon"><Icon size={14} /></span>
  <span class="rest one-line">{label}</span>
  {#if shortcutLabel(id)}<kbd class="muted small">{shortcutLabel(id)}</kbd>{/if}
{:else if item.group === "create"}
  <span class="icon"><Plus size={14} /></span>
  <span class="one-line">{t.channels.newNamed(item.name)}</span>
{:else if item.hit === "more"}
  <span class="icon"><ChevronDown size={14} /></span>
  <span class="one-line">{t.palette.older}</span>
{:else}
  {const { author, role, channel, at } = $derived(item.hit.message)}
  <span class="icon top">
    {#if role === "agent"}<Avatar name={author} />{:else}<MessageSquare size={14} />{/if}
  </span>
  <span class="rest message">
    <span class="about small">
      <span class="name one-line">{author === "you" ? t.palette.you : named(author)}</span>
      <span class="rest muted one-line">#{channel}</span>
      <time class="muted" datetime={at}>{moment(at)}</time>
    </span>
    <span class="snippet" dir="auto">
      {#each item.hit.snippet as { text, matches }, index (index)}
        {#if matches}<mark>{text}</mark>{:else}{text}{/if}
      {/each}
    </span>
  </span>
{/if}

<style>
  .icon {
    --avatar: 16px;
    display: grid;
    flex: none;
    place-items: center;
    width: 16px;
    height: 16px;
    color: var(--muted);
  }
  .top {
    align-self: start;
    margin-top: 8px;
  }
  .name {
    font-weight: 500;
  }
  .rest {
    flex: 1;
    min-width: 0;
  }
  .unread {
    flex: none;
    color: var(--accent-text);
    font-weight: 500;
  }
  kbd,
  time {
    flex: none;
    font-family: inherit;
  }
  .message {
    padding: 8px 0 6px;
  }
  .about {
    display: flex;
    gap: 6px;
  }
  .snippet {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  mark {
    border-radius: 3px;
    background: color-mix(in srgb, var(--accent-text) 20%, transparent);
    color: inherit;
    font-weight: 600;
  }
</style>
