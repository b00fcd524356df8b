<!-- @component The five stages, and how far the task has come through them. -->
<script lang="ts">
  import type { TaskSummary } from "../api/types";
  import { t } from "../text";

  const STAGES = ["spec", "plan", "code", "qa", "merge"] as const;

  const { task }: { task: TaskSummary } = $props();
  const reached = $derived.by(() => {
    // A discarded task no longer says how far it had come.
    if (task.state === "discarded") return -1;
    return task.state === "merged" ? STAGES.length : STAGES.indexOf(task.stage);
  });
  const round = $derived(task.qa_rounds + (task.state === "qa" ? 1 : 0));
</script>

<ol class="small" aria-label={t.tasks.stages} data-state={task.state}>
  {#each STAGES as stage, index (stage)}
    <li class={{ done: index < reached }} aria-current={index === reached ? "step" : undefined}>
      {stage === "qa" && index === reached && round > 0
        ? t.tasks.round(round)
        : t.tasks.stage[stage]}
      {#if index < reached}<span class="unseen">{t.tasks.mark.done}</span>{/if}
    </li>
  {/each}
</ol>

<style>
  ol {
    --now: var(--accent);
    display: flex;
    gap: 4px;
    padding: 0;
    list-style: none;
  }
  [data-state="needs_human"] {
    --now: var(--warn);
  }
  [data-state="paused"] {
    --now: var(--muted);
  }
  li {
    position: relative;
    flex: 1;
    padding-top: 4px;
    border-top: 3px solid var(--line);
    color: var(--muted);
    white-space: nowrap;
  }
  .done {
    border-color: var(--good);
  }
  [aria-current] {
    border-color: var(--now);
    color: var(--text);
    font-weight: 600;
  }
</style>
