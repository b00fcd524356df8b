<!-- @component The messages in a virtual list, which reads more of them as the reader nears an end. -->
<script lang="ts">
  import { onMount, tick, untrack, type Snippet } from "svelte";
  import { Virtualizer } from "virtua/svelte";
  import { keepValues } from "../controls/kept.svelte";
  import { setOpening } from "../controls/opening";
  import { afterPaint } from "../shell/paint";
  import { getApp } from "../state/context";
  import type { Entry } from "../state/entries";
  import type { History } from "../state/history.svelte";
  import { t } from "../text";
  import { actionOf, stepOf } from "./keys";
  import Row from "./Row.svelte";
  import { changedAtStart, tail } from "./rows";
  import type { ScrollKeeper } from "./scroll.svelte";

  /** Pixels that are drawn beyond the view. */
  const BUFFER = 200;
  /** Pixels that a row and the view are taken to have until they are measured. */
  const [ROW, VIEW] = [160, 450];

  interface Props {
    history: History;
    keeper: ScrollKeeper;
    /** The keyboard has left the last message. */
    onleave: () => void;
    /** What stands above the messages, and what follows them. */
    head: Snippet;
    foot: Snippet;
  }

  const { history, keeper, onleave, head, foot }: Props = $props();
  const app = getApp();
  let viewport: HTMLElement;
  let end: HTMLElement;
  let focused = $state<string>();
  /** Until the messages have been drawn once, only those in sight are. */
  let isOpen = $state(false);
  let virtualizer = $state.raw<{ getViewportSize(): number }>();
  let drawn: Entry[] = [];
  keepValues();
  setOpening(() => !isOpen);

  const list = $derived({ entries: app.entries, shift: changedAtStart(drawn, app.entries) });
  // The last rows are there from the first frame, before the list knows its own size.
  const keepMounted = $derived.by(() => {
    const { entries } = list;
    const held = [keeper.held, focused].map((held) => entries.findIndex(({ id }) => id === held));
    const height = reach();
    const last = keeper.following ? untrack(() => tail(entries, height)) : [];
    return [...held.filter((index) => index >= 0), ...last];
  });

  // Two frames, since rows that the first has measured may show only in the second.
  $effect(() => {
    if (!history.loaded || isOpen) return;
    let cancel = afterPaint(() => (cancel = afterPaint(() => (isOpen = true))));
    return () => cancel();
  });

  onMount(() => keeper.watch(viewport, end));

  $effect.pre(() => {
    drawn = list.entries;
    untrack(() => keeper.expectChange());
  });

  /** The pixels that the last rows have to fill. */
  function reach(): number {
    return (virtualizer?.getViewportSize() || VIEW) + (isOpen ? BUFFER : 0);
  }

  async function step(event: KeyboardEvent) {
    const by = stepOf(event);
    if (!by) return;
    event.preventDefault();
    const inSight = keeper.rowsInSight();
    const from = list.entries.findIndex(({ id }) => id === focused);
    const nearest = inSight.at(by < 0 ? -1 : 0)?.dataset.row;
    const id = from < 0 ? nearest : list.entries[Math.max(from + by, 0)]?.id;
    if (!id) return onleave();
    const { top = -1 } = inSight.find((it) => it.dataset.row === id)?.getBoundingClientRect() ?? {};
    const view = viewport.getBoundingClientRect();
    if (top < view.top || top > view.bottom - 40) keeper.show(id);
    focused = id;
    await tick();
    focusWhenDrawn(id);
  }

  /** A row cannot take the keyboard until the list has measured it. */
  function focusWhenDrawn(id: string) {
    const message = viewport.querySelector<HTMLElement>(`[data-message="${id}"]`);
    message?.focus({ preventScroll: true });
    if (!message || document.activeElement === message) return;
    requestAnimationFrame(() => focused === id && focusWhenDrawn(id));
  }

  function onkeydown(event: KeyboardEvent) {
    const button = actionOf(event);
    if (!button) return;
    event.preventDefault();
    button.click();
  }

  function noteFocus({ target }: FocusEvent) {
    const row = target instanceof Element ? target.closest<HTMLElement>("[data-row]") : null;
    // A field that takes the keyboard as it is drawn does so in the middle of an update.
    untrack(() => (focused = row?.dataset.row));
  }
</script>

<svelte:window onkeydown={step} onfocusin={noteFocus} />

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  class="viewport"
  role="log"
  aria-live="off"
  aria-label={t.conversation.label(app.channelName)}
  tabindex="0"
  bind:this={viewport}
  {onkeydown}
>
  <div class="head">{@render head()}</div>
  <Virtualizer
    data={list.entries}
    shift={list.shift}
    getKey={({ id }: Entry) => id}
    itemSize={ROW}
    bufferSize={isOpen ? BUFFER : 0}
    bind:this={virtualizer}
    {keepMounted}
    onresize={() => keeper.expectChange()}
  >
    {#snippet children(entry, index)}
      <Row {entry} previous={list.entries[index - 1]} {history} />
    {/snippet}
  </Virtualizer>
  <div class="foot" bind:this={end}>{@render foot()}</div>
</div>

<style>
  .viewport {
    position: relative;
    display: flex;
    flex-direction: column;
    height: 100%;
    overflow: hidden auto;
    overflow-anchor: none;
    outline-offset: -2px;
  }
  /* It takes the room that a short conversation leaves, which so sits at the bottom. */
  .head {
    display: flex;
    flex: 1 0 auto;
    flex-direction: column;
    min-height: 5px;
  }
  .foot {
    flex: none;
    padding: 0 16px 5px;
  }
</style>
