<!-- @component One fact, with where it holds and who proposed it. -->
<script lang="ts">
  import Pencil from "@lucide/svelte/icons/pencil";
  import Trash from "@lucide/svelte/icons/trash";
  import type { Fact } from "../api/types";
  import { t } from "../text";

  const { fact, onedit, onremove }: { fact: Fact; onedit: () => void; onremove: () => void } =
    $props();
  const about = $derived([
    fact.channel === null ? t.memory.everywhere : `#${fact.channel}`,
    fact.pinned && t.memory.pinned,
    fact.by !== null && t.memory.by(fact.by),
  ]);
</script>

<li>
  <div>
    <p class="verbatim selectable" dir="auto">{fact.text}</p>
    <p class="muted small one-line">{about.filter(Boolean).join(" · ")}</p>
  </div>
  <button class="icon-button" aria-label={t.memory.edit(fact.text)} onclick={onedit}>
    <Pencil size={14} />
  </button>
  <button class="icon-button" aria-label={t.memory.remove(fact.text)} onclick={onremove}>
    <Trash size={14} />
  </button>
</li>

<style>
  li {
    display: flex;
    align-items: center;
    padding: 6px 8px 6px 16px;
  }
  div {
    flex: 1;
    min-width: 0;
  }
</style>
