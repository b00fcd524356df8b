<!-- @component One row of a section. It leads to a page, or unfolds, or only says something. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import { untrack, type Snippet } from "svelte";
  import { t } from "../text";
  import type { Mark as Standing } from "./facts";
  import Mark from "./Mark.svelte";

  interface Props {
    mark?: Standing | undefined;
    icon?: Snippet;
    aside?: string | Snippet | undefined;
    onopen?: (() => void) | undefined;
    body?: Snippet | undefined;
    /** Whether it starts unfolded. */
    opened?: boolean;
    children: Snippet;
  }

  const { mark, icon, aside, onopen, body, opened = false, children }: Props = $props();
  let open = $state(untrack(() => opened));
</script>

{#snippet line()}
  {#if mark}<Mark {mark} /><span class="unseen">{t.tasks.mark[mark]}</span>{/if}
  {#if icon}<span class="side muted">{@render icon()}</span>{/if}
  <div class="words">{@render children()}</div>
  {#if aside}
    <span class="side muted small">
      {#if typeof aside === "string"}{aside}{:else}{@render aside()}{/if}
    </span>
  {/if}
{/snippet}

<li>
  {#if onopen ?? body}
    <button
      class="line"
      aria-expanded={body ? open : undefined}
      onclick={onopen ?? (() => (open = !open))}
    >
      {@render line()}<span class="side chevron muted"><ChevronRight size={13} /></span>
    </button>
    {#if body && open}<div class="body">{@render body()}</div>{/if}
  {:else}
    <div class="line selectable">{@render line()}</div>
  {/if}
</li>

<style>
  .line {
    position: relative;
    display: flex;
    align-items: flex-start;
    gap: 8px;
    width: 100%;
    padding: 6px 8px;
    outline-offset: -2px;
    text-align: left;
  }
  button:hover {
    background: var(--sunken);
  }
  button:focus-visible {
    border-radius: 7px;
  }
  .words {
    flex: 1;
    min-width: 0;
  }
  .side {
    display: flex;
    flex: none;
    align-items: center;
    gap: 6px;
    max-width: 50%;
    min-height: 20px;
    font-variant-numeric: tabular-nums;
  }
  [aria-expanded="true"] .chevron {
    transform: rotate(90deg);
  }
  .body > :global(*) {
    border-top: 1px solid var(--line);
  }
</style>
