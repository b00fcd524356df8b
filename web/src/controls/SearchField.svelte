<!-- @component The field at the top of a dialog, whose arrow keys move through the `Options` called `list`. -->
<script lang="ts">
  import Search from "@lucide/svelte/icons/search";
  import type { Highlight } from "./highlight.svelte";

  interface Props {
    list: string;
    label: string;
    highlight: Highlight;
    /** Whether the list is there. */
    isExpanded?: boolean;
    value: string;
    oninput: () => void;
    onenter: () => void;
  }

  let {
    list,
    label,
    highlight,
    isExpanded = true,
    value = $bindable(),
    oninput,
    onenter,
  }: Props = $props();

  function onkeydown(event: KeyboardEvent) {
    if (highlight.move(event) || event.key !== "Enter") return;
    event.preventDefault();
    onenter();
  }
</script>

<div class="search">
  <Search size={14} class="muted" />
  <input
    data-autofocus
    role="combobox"
    aria-label={label}
    aria-expanded={isExpanded}
    aria-controls={isExpanded ? list : undefined}
    aria-activedescendant={isExpanded ? `${list}-${highlight.index}` : undefined}
    placeholder={label}
    autocomplete="off"
    autocapitalize="off"
    spellcheck="false"
    bind:value
    {oninput}
    {onkeydown}
  />
</div>

<style>
  .search {
    display: flex;
    flex: none;
    align-items: center;
    gap: 8px;
    padding: 0 12px;
    border-bottom: 1px solid var(--line);
  }
  input {
    flex: 1;
    min-width: 0;
    height: 44px;
    outline: 0;
    font-size: 14px;
    text-overflow: ellipsis;
  }
</style>
