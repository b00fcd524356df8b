<!-- @component A row of a list that leads to another page. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { Place } from "./place";
  import { getSettings } from "./settings.svelte";

  const { title, detail, to }: { title: string; detail: string | null; to: Place } = $props();
  const settings = getSettings();
</script>

<li>
  <button class="line" onclick={() => settings.go(to)}>
    <span class="grow">
      <span class="title one-line">{title}</span>
      <span class="muted small one-line">{detail}</span>
    </span>
    <ChevronRight size={14} class="muted" />
  </button>
</li>

<style>
  .one-line {
    display: block;
  }
  .title {
    font-weight: 500;
  }
</style>
