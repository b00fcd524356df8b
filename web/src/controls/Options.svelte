<!-- @component The list of a text field, whose `aria-activedescendant` is `{id}-{index}`. -->
<script lang="ts" generics="Item">
  import type { Snippet } from "svelte";
  import type { Highlight } from "./highlight.svelte";

  interface Props {
    id: string;
    label: string;
    items: Item[];
    highlight: Highlight;
    /** Names an item's group. It is shown above the first of each. */
    heading?: (item: Item) => string;
    onpick: (item: Item) => void;
    children: Snippet<[Item]>;
  }

  const { id, label, items, highlight, heading, onpick, children }: Props = $props();
  const headings = $derived(items.map((item) => heading?.(item)));

  $effect(() => {
    document.getElementById(`${id}-${highlight.index}`)?.scrollIntoView({ block: "nearest" });
  });
</script>

<div {id} class="options" role="listbox" aria-label={label}>
  {#each items as item, index (index)}
    {#if headings[index] && headings[index] !== headings[index - 1]}
      <p class="muted small" aria-hidden="true">{headings[index]}</p>
    {/if}
    <button
      id="{id}-{index}"
      class="choice"
      role="option"
      tabindex="-1"
      aria-selected={index === highlight.index}
      onpointermove={() => (highlight.index = index)}
      onmousedown={(event) => event.preventDefault()}
      onclick={() => onpick(item)}
    >
      {@render children(item)}
    </button>
  {/each}
</div>

<style>
  .options {
    max-height: inherit;
    padding: 4px;
    overflow-y: auto;
    scroll-padding: 4px;
  }
  button {
    width: 100%;
    height: auto;
    min-height: 32px;
    text-align: left;
  }
  p {
    padding: 8px 8px 4px;
    font-weight: 500;
  }
  p + button {
    scroll-margin-top: 28px;
  }
</style>
