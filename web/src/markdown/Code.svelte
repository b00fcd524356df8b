<!-- @component A block of code, or a diff. Colour arrives later and moves nothing. -->
<script lang="ts">
  import CopyButton from "../controls/CopyButton.svelte";
  import { getOpening } from "../controls/opening";
  import { t } from "../text";
  import { Colours } from "./colours.svelte";
  import Spans from "./Spans.svelte";
  import Wide from "./Wide.svelte";

  /** Lines beyond this many share one element. */
  const MOST_LINES = 500;

  const props: { text: string; language: string } = $props();
  // Derived, so that a block costs nothing while only the text after it grows.
  const text = $derived(props.text);
  const language = $derived(props.language);
  const lines = $derived(text.split("\n", MOST_LINES));
  const rest = $derived(text.slice(lines.join("\n").length + 1));
  const isDiff = $derived(/^(diff|patch)$/i.test(language));
  const colours = new Colours();
  const isOpening = getOpening();
  const coloured = $derived(isDiff || isOpening() ? [] : colours.of(lines, language));

  function sign(line: string): string | undefined {
    if (!isDiff) return undefined;
    return /^(@@|diff |index |--- |\+\+\+ )/.test(line) ? "@" : line[0];
  }
</script>

<div class="code">
  <div class="bar muted small">
    <span class="one-line">{language || t.conversation.code}</span>
    <CopyButton label={t.reading.copyCode} text={() => text} />
  </div>
  <Wide label={language || t.conversation.code}>
    <!-- prettier-ignore -->
    <pre>{#each lines as line, index (index)}{const spans = $derived(coloured[index])}<span class="line" data-sign={sign(line)}>{#if spans?.length}<Spans {spans} />{:else}{`${line}\n`}{/if}</span>{/each}{#if rest}<span class="line">{rest}</span>{/if}</pre>
  </Wide>
</div>

<style>
  .code {
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--sunken);
  }
  .bar {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 2px 2px 0 12px;
    user-select: none;
  }
  pre {
    width: max-content;
    min-width: 100%;
    padding-bottom: 8px;
  }
  .line {
    display: block;
    padding: 0 12px;
  }
  [data-sign="+"] {
    background: var(--good-fill);
    color: var(--good);
  }
  [data-sign="-"] {
    background: var(--bad-fill);
    color: var(--bad);
  }
  [data-sign="@"] {
    color: var(--muted);
  }
</style>
