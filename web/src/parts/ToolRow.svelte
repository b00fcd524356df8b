<!-- @component One line with a status, which opens if there is more to see. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import Minus from "@lucide/svelte/icons/minus";
  import Pause from "@lucide/svelte/icons/pause";
  import X from "@lucide/svelte/icons/x";
  import type { Snippet } from "svelte";
  import type { ToolStatus } from "../api/types";
  import { Kept } from "../controls/kept.svelte";
  import Spinner from "../controls/Spinner.svelte";
  import { t } from "../text";

  const ICONS = { done: Check, failed: X, unfinished: Minus, waiting: Pause };

  interface Props {
    title: string;
    /** Tells it from the other rows of its message. */
    name: string;
    isCode?: boolean;
    status: ToolStatus | "waiting";
    /** Said in place of the status's own word. */
    verdict?: string | undefined;
    /** Whether it is open until the person says otherwise. */
    opened?: boolean;
    /** A quiet second line. */
    detail?: string;
    summary?: Snippet;
    body: Snippet | undefined;
  }

  const {
    title,
    name,
    isCode = false,
    status,
    verdict,
    opened = false,
    detail,
    summary,
    body,
  }: Props = $props();
  const toggled = new Kept<boolean | null>(() => name, null);
  const open = $derived(toggled.value ?? opened);
</script>

{#snippet line()}
  <span class="icon">
    {#if status === "running"}
      <Spinner />
    {:else}
      {const Icon = $derived(ICONS[status])}
      <Icon size={14} />
    {/if}
  </span>
  <span class={["title one-line", { code: isCode }]} {title}>{title}</span>
  {@render summary?.()}
  <span class={status === "done" || status === "running" ? "unseen" : "status small"}>
    {verdict ?? t.conversation.tool[status]}
  </span>
{/snippet}

<li data-tool={status}>
  {#if body}
    <button class="line" aria-expanded={open} onclick={() => (toggled.value = !open)}>
      {@render line()}<ChevronRight size={13} class="chevron muted" />
    </button>
    {#if detail}<p class="detail muted small one-line" title={detail}>{detail}</p>{/if}
    {#if open}<div class="body">{@render body()}</div>{/if}
  {:else}
    <div class="line selectable">{@render line()}</div>
  {/if}
</li>

<style>
  li {
    --tone: var(--muted);
  }
  [data-tool="done"] {
    --tone: var(--good);
  }
  [data-tool="failed"] {
    --tone: var(--bad);
  }
  .line {
    position: relative;
    display: flex;
    align-items: center;
    gap: 8px;
    width: 100%;
    height: 30px;
    padding: 0 8px;
    outline-offset: -2px;
    text-align: left;
  }
  button:hover {
    background: var(--sunken);
  }
  button:focus-visible {
    border-radius: 7px;
  }
  [aria-expanded="true"] :global(.chevron) {
    transform: rotate(90deg);
  }
  .icon,
  .status {
    display: grid;
    flex: none;
    place-items: center;
    min-width: 14px;
    color: var(--tone);
  }
  .title {
    flex: 1;
  }
  .code {
    font: 12px / 18px var(--mono);
  }
  .detail {
    padding: 0 12px 8px 34px;
  }
  .body > :global(*) {
    border-top: 1px solid var(--line);
  }
</style>
