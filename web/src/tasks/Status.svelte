<!-- @component One line on where a task stands, what it has taken, and what has become of the person's branch. -->
<script lang="ts">
  import type { TaskDetail } from "../api/types";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { money } from "../text/usage";
  import { duration, standing } from "./facts";

  /** `answered` is when `task` was read. */
  const { task, answered }: { task: TaskDetail; answered: number } = $props();
  const app = getApp();
  let now = $state(0);
  const seconds = $derived(task.seconds + Math.max(now - answered, 0) / 1000);
  const taken = $derived(
    [seconds >= 1 && duration(seconds), task.cost?.amount && money(task.cost)].filter(Boolean),
  );
  const outcome = $derived(
    task.state === "merged" || task.state === "discarded" ? task.state : "open",
  );

  $effect(() => {
    if (!task.busy || !app.showing || app.away) return;
    const timer = setInterval(() => (now = Date.now()), 1000);
    return () => clearInterval(timer);
  });
</script>

<p class="muted small">
  <span class="state" role="status">{standing(task, app.live.questions).label}</span>
  {["", ...taken, t.tasks.outcome[outcome](task.target)].join(" · ")}
</p>

<style>
  p {
    font-variant-numeric: tabular-nums;
  }
  .state {
    color: var(--text);
    font-weight: 500;
  }
</style>
