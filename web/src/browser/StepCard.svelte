<!-- @component Exactly what an agent wants to do in the browser, and on which page. -->
<script lang="ts">
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import type { Answer, BrowserStep } from "../api/types";
  import LongText from "../controls/LongText.svelte";
  import AnswerButton from "../questions/AnswerButton.svelte";
  import { exactly } from "../questions/exactly";
  import { t } from "../text";

  interface Props {
    step: BrowserStep;
    disabled: boolean;
    onanswer: (answer: Answer) => void;
  }

  const { step, disabled, onanswer }: Props = $props();
  const { action, target, value, page, leads_to, cautions } = $derived(step);
  const yes = $derived(
    action === "read" || action === "automate" ? t.question.allow : t.browser.run,
  );
</script>

{#snippet verbatim(text: string)}<pre class="verbatim selectable">{exactly(text)}</pre>{/snippet}

<p class="selectable"><strong>{t.browser.action[action]}</strong> {exactly(target)}</p>
{#if value}
  <div><LongText text={value} children={verbatim} /></div>
{:else if value === ""}
  <p>{t.browser.empty}</p>
{/if}
{#if page}<p class="muted small one-line" title={page}>{t.browser.page} · {page}</p>{/if}
{#if leads_to}<p class="small selectable">{t.browser.leadsTo} · {leads_to}</p>{/if}
{#each cautions as caution (caution)}
  <p class="caution small"><TriangleAlert size={13} />{t.browser.caution[caution]}</p>
{/each}
<div class="buttons">
  <AnswerButton label={yes} answer="allow" {disabled} {onanswer} />
  <AnswerButton label={t.question.deny} answer="deny" {disabled} {onanswer} />
</div>

<style>
  p {
    overflow-wrap: anywhere;
  }
  pre {
    padding: 6px 8px;
    border-radius: 6px;
    background: var(--surface);
  }
  .caution {
    display: flex;
    gap: 6px;
    color: var(--warn);
    font-weight: 500;
  }
  .caution :global(svg) {
    flex: none;
    margin-top: 1.5px;
  }
</style>
