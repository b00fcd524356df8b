<!-- @component A message's buttons, in sight while it is pointed at or has the keyboard. -->
<script lang="ts">
  import Forward from "@lucide/svelte/icons/forward";
  import Pencil from "@lucide/svelte/icons/pencil";
  import RotateCcw from "@lucide/svelte/icons/rotate-ccw";
  import Trash from "@lucide/svelte/icons/trash-2";
  import CopyButton from "../controls/CopyButton.svelte";
  import { getOpening } from "../controls/opening";
  import { getApp } from "../state/context";
  import { isTurn, words, type Entry } from "../state/entries";
  import { t } from "../text";

  const { entry }: { entry: Entry } = $props();
  const app = getApp();
  const { actions } = app;
  const isOpening = getOpening();
  const message = $derived(isTurn(entry) ? null : entry);
  const author = $derived(isTurn(entry) ? entry.agent : entry.author);
  const isOwn = $derived(message?.role === "user");
  const canAnswer = $derived(actions.canAnswer(entry));
  // The second click of a double click would ask a second time.
  const once = (act: () => unknown) => (event: MouseEvent) => event.detail < 2 && act();
</script>

{#snippet button(action: string, Icon: typeof Pencil, label: string, act: () => unknown)}
  <button
    class="icon-button"
    data-action={action}
    aria-label={label}
    title={label}
    onclick={once(act)}
  >
    <Icon size={13} />
  </button>
{/snippet}

<div class={["actions", { isOwn }]}>
  {#if !isOpening()}{@render buttons()}{/if}
</div>

{#snippet buttons()}
  {#if message?.parts.some(({ type }) => type === "text")}
    <CopyButton label={t.reading.copy} text={() => words(entry.parts)} />
  {/if}
  {#if message && canAnswer && isOwn}
    {@render button("edit", Pencil, t.reading.edit, () => actions.edit(message))}
  {:else if message?.reply_to && canAnswer}
    {@render button("retry", RotateCcw, t.reading.askAgain, () => actions.retry(message))}
  {/if}
  {#if canAnswer && !isOwn && app.agentNames.some((agent) => agent !== author)}
    <button
      class="icon-button"
      aria-haspopup="dialog"
      aria-label={t.handOver.from(author)}
      title={t.handOver.title}
      onclick={() => (app.panel = { handOver: { channel: entry.channel, from: entry.id, author } })}
    >
      <Forward size={14} />
    </button>
  {/if}
  {#if message && actions.isAtHand(entry)}
    {@render button("delete", Trash, t.reading.delete, () => (actions.deleting = message))}
  {/if}
{/snippet}

<style>
  .actions {
    display: flex;
    flex: none;
    height: 24px;
    margin: -2px 0 -2px auto;
  }
  /* In the margin that the person's messages leave free. */
  .isOwn {
    position: absolute;
    top: 5px;
    right: 100%;
    margin: 0;
    padding-right: 4px;
  }
  .icon-button {
    width: 24px;
    height: 24px;
  }
  :global(article:not(:hover, :focus-within)) .actions {
    opacity: 0;
  }
</style>
