<!-- @component The messages that wait for an agent to finish. Each can still be taken back. -->
<script lang="ts">
  import Clock from "@lucide/svelte/icons/clock";
  import X from "@lucide/svelte/icons/x";
  import { attachmentsIn } from "../attachments/unsent.svelte";
  import { getApp } from "../state/context";
  import { words } from "../state/entries";
  import { t } from "../text";
  import { named } from "../text/names";

  /** More than fits a line, and enough for a tooltip. */
  const SHOWN = 500;

  const app = getApp();
  const id = $props.id();
</script>

{#if app.queue.length > 0}
  <ul class="rows" aria-label={t.composer.queue}>
    {#each app.queue as { message, turns } (message.id)}
      {const files = $derived(attachmentsIn(message.parts).map(({ name }) => name))}
      {const said = $derived(words(message.parts).slice(0, SHOWN))}
      {const text = $derived([said, ...files].filter(Boolean).join(" · "))}
      <li>
        <Clock size={13} class="muted" />
        <span id="{id}-{message.id}" class="text one-line selectable" dir="auto" title={text}>
          {text}
        </span>
        <span class="for muted small one-line">
          {t.composer.queuedFor(turns.map(({ agent }) => named(agent)).join(", "))}
        </span>
        <button
          class="icon-button"
          aria-label={t.composer.unqueue}
          aria-describedby="{id}-{message.id}"
          title={t.composer.unqueue}
          disabled={app.away !== null}
          onmousedown={(event) => event.preventDefault()}
          onclick={(event) => event.detail < 2 && app.unqueue(message)}
        >
          <X size={13} />
        </button>
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    max-height: 116px;
    overflow-y: auto;
    border-radius: 10px;
    background: var(--sunken);
  }
  li {
    display: flex;
    align-items: center;
    gap: 8px;
    height: 32px;
    padding: 0 8px 0 12px;
  }
  .text {
    flex: 1;
  }
  .for {
    max-width: 40%;
  }
  button {
    width: 26px;
    height: 24px;
    margin-left: -4px;
  }
</style>
