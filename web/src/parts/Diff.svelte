<!-- @component A change to one file. Lines wrap, so that no part of one is out of sight. -->
<script lang="ts">
  import type { Diff } from "../api/types";
  import { Kept } from "../controls/kept.svelte";
  import { Colours } from "../markdown/colours.svelte";
  import Spans from "../markdown/Spans.svelte";
  import { exactly } from "../questions/exactly";
  import { t } from "../text";
  import Changes from "./Changes.svelte";

  /** Lines shown at first, and added by each "Show more". */
  const PORTION = 200;

  const {
    diff,
    name,
    counted = false,
    headed = true,
  }: { diff: Diff; name?: string; counted?: boolean; headed?: boolean } = $props();
  const kept = new Kept(() => name, PORTION);
  const limit = $derived(kept.value);
  const lines = $derived(diff.patch.split(/\r?\n/).filter(Boolean));
  const shown = $derived(lines.slice(0, limit).map(exactly));
  const colours = new Colours();
  // Without its signs and its hunks' headings, a diff reads as the file's own language.
  const coloured = $derived.by(() => {
    const code = shown.map((line) => (/^[ +-]/.test(line) ? line.slice(1) : ""));
    return colours.of(code, diff.path.split(/[./]/).at(-1) ?? "");
  });
</script>

<div class="diff">
  {#if headed}
    <p class="file">
      <code class="selectable">{exactly(diff.path)}</code>
      {#if counted}<Changes diffs={[diff]} />{/if}
    </p>
  {/if}
  <div class="lines selectable">
    {#each shown as line, index (index)}
      {const spans = $derived(coloured[index] ?? [])}
      <div class="verbatim" data-sign={line[0]}>
        {spans.length > 0 ? line[0] : line}<Spans {spans} />
      </div>
    {/each}
  </div>
  {#if lines.length > limit}
    <button class="text-button small" aria-expanded="false" onclick={() => (kept.value += PORTION)}>
      {t.parts.moreLines((lines.length - limit).toLocaleString(t.locale))}
    </button>
  {:else if diff.cut || lines.length === 0}
    <p class="muted small">{diff.cut ? t.parts.endCut : t.parts.noChanges}</p>
  {/if}
</div>

<style>
  .diff {
    background: var(--surface);
  }
  p,
  button {
    padding: 4px 8px;
  }
  .file {
    display: flex;
    justify-content: space-between;
    gap: 8px;
  }
  code,
  .lines {
    font: 11px / 18px var(--mono);
    tab-size: 4;
  }
  /* The sign hangs to the left of a line that wraps. */
  [data-sign] {
    padding: 0 8px 0 calc(8px + 1ch);
    text-indent: -1ch;
  }
  [data-sign="+"] {
    background: var(--good-fill);
  }
  [data-sign="-"] {
    background: var(--bad-fill);
  }
  [data-sign="@"],
  [data-sign="\\"] {
    background: var(--sunken);
    color: var(--muted);
  }
</style>
