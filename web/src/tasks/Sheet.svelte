<!-- @component The frame of each task view: a way back, what scrolls, and what stays at the foot. -->
<script lang="ts">
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import { tick, type Snippet } from "svelte";
  import Failure from "../problems/Failure.svelte";
  import { getApp } from "../state/context";

  interface Props {
    title: string;
    /** Names what Esc goes back to. */
    back: string;
    /** Names content that is shown from its end, and followed as it grows until the reader scrolls away. */
    follows?: string;
    /** Names what is at the top. When it changes, the top is brought back into sight. */
    news?: string;
    /** Stands under the title, and does not scroll. */
    head?: Snippet | undefined;
    foot?: Snippet | undefined;
    children: Snippet;
  }

  /** Closer to the end than this, in pixels, counts as being there. */
  const AT_END = 24;

  const { title, back, follows, news, head, foot, children }: Props = $props();
  const app = getApp();
  let viewport = $state<HTMLElement>();
  let content = $state<HTMLElement>();
  const followed = $derived(follows);
  const latest = $derived(news);

  // On each showing, and when a panel has let go of the focus.
  $effect(() => {
    if (!app.showing || app.panel) return;
    void tick().then(() => {
      if (app.panel || document.activeElement?.matches("main :is(input, textarea)")) return;
      (content?.querySelector<HTMLElement>("[data-autofocus]") ?? content)?.focus({
        preventScroll: true,
      });
    });
  });

  $effect(() => {
    if (!latest) return;
    viewport?.scrollTo({ top: 0 });
    // The button that brought the change about may have gone, and the focus with it.
    const { activeElement } = document;
    if (activeElement?.matches("body, :disabled")) content?.focus({ preventScroll: true });
  });

  $effect(() => {
    const box = viewport;
    if (!followed || !box || !content) return;
    let height = 0;
    const observer = new ResizeObserver(() => {
      if (box.scrollTop + box.clientHeight >= height - AT_END) box.scrollTop = box.scrollHeight;
      height = box.scrollHeight;
    });
    observer.observe(content);
    return () => observer.disconnect();
  });
</script>

<div class="head">
  <div class="title">
    <button class="icon-button" aria-label={back} title={back} onclick={() => app.tasks.back()}>
      <ChevronLeft size={16} />
    </button>
    <h2 class="selectable" {title}>{title}</h2>
  </div>
  {@render head?.()}
</div>
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div class="viewport" role="region" aria-label={title} tabindex="0" bind:this={viewport}>
  <div class="content" tabindex="-1" bind:this={content}>{@render children()}</div>
</div>
<div class="foot">
  {#if !app.panel || app.panel === "menu"}<Failure />{/if}
  {@render foot?.()}
</div>

<style>
  .head,
  .content,
  .foot {
    display: grid;
    flex: none;
    grid-template-columns: 100%;
    gap: 8px;
  }
  .head {
    padding: 12px 16px 8px;
  }
  .title {
    display: flex;
    gap: 2px;
    margin-left: -8px;
  }
  h2 {
    display: -webkit-box;
    margin-top: 4px;
    overflow: hidden;
    font-size: 15px;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  .viewport {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: hidden auto;
    outline-offset: -2px;
  }
  .content {
    gap: 16px;
    padding: 4px 16px 16px;
    outline: 0;
  }
  .foot:has(> :global(*)) {
    padding: 12px 16px;
    border-top: 1px solid var(--line);
  }
</style>
