<!-- @component What a local model is doing before its words, in the person's language. -->
<script lang="ts">
  import type { ModelProgress, ToolStatus } from "../api/types";
  import { t } from "../text";
  import { bytes } from "../text/usage";
  import ToolRow from "./ToolRow.svelte";

  interface Props {
    name: string;
    step: ModelProgress;
    status: ToolStatus | "waiting";
  }

  const { name, step, status }: Props = $props();
  const isDone = $derived(status === "done");
  const title = $derived.by(() => {
    const texts = isDone ? t.modelStep.done : t.modelStep.underWay;
    if (typeof step === "string") return texts[step];
    if ("reading" in step) return texts.reading;
    if ("loading" in step) return texts.loading(short(step.loading.model));
    if ("verifying" in step) return texts.verifying(short(step.verifying.model));
    return texts.downloading(short(step.downloading.model));
  });
  const amount = $derived.by(() => {
    if (isDone || typeof step === "string") return null;
    if ("reading" in step) return { ...step.reading, isBytes: false };
    return "downloading" in step ? { ...step.downloading, isBytes: true } : null;
  });

  /** Without its publisher, for which there is no room. */
  function short(model: string): string {
    return model.slice(model.lastIndexOf("/") + 1);
  }
</script>

<ToolRow {name} {title} {status} body={undefined} />
{#if amount && amount.total > 0}
  {const share = $derived(Math.floor((amount.done / amount.total) * 100) / 100)}
  {const percent = $derived(share.toLocaleString(t.locale, { style: "percent" }))}
  <li class="meter">
    <progress value={share} aria-label={title}></progress>
    <span class="muted small">
      {amount.isBytes ? t.modelStep.shareOf(percent, bytes(amount.total)) : percent}
    </span>
  </li>
{/if}

<style>
  li.meter {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 0 8px 8px 30px;
    border-top: 0;
    font-variant-numeric: tabular-nums;
  }
  progress {
    flex: 1;
    height: 4px;
    overflow: hidden;
    border-radius: 2px;
    appearance: none;
  }
  progress::-webkit-progress-bar {
    background: var(--line);
  }
  progress::-webkit-progress-value {
    background: var(--accent-text);
  }
</style>
