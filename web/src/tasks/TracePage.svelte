<!-- @component Every step of a task, with who took it, how long it took, and what it ran. -->
<script lang="ts">
  import type { TaskDetail, TraceEntry } from "../api/types";
  import Nothing from "../inbox/Nothing.svelte";
  import Output from "../parts/Output.svelte";
  import ProblemText from "../problems/ProblemText.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { named } from "../text/names";
  import { moment } from "../text/time";
  import { money } from "../text/usage";
  import { duration, stepName, type Mark } from "./facts";
  import Pending from "./Pending.svelte";
  import { Watched } from "./requests.svelte";
  import Row from "./Row.svelte";
  import Run from "./Run.svelte";
  import Sheet from "./Sheet.svelte";

  const { task }: { task: TaskDetail } = $props();
  const app = getApp();
  const trace = new Watched(app, "trace", () => task.id, "task_trace");

  function mark(entry: TraceEntry): Mark {
    if (entry.millis === null) {
      const isLive = entry.agent
        ? app.live.turns.some(({ id }) => id === entry.id)
        : task.busy && entry === trace.value?.findLast(({ agent }) => !agent);
      return isLive ? "running" : "dropped";
    }
    // An agent may well go on after a command of its own has failed.
    const hasFailed = !entry.agent && entry.commands.some(({ passed }) => !passed);
    return entry.problem || hasFailed ? "failed" : "done";
  }

  function about({ agent, at, tokens, cost }: TraceEntry): string {
    const who = agent ? named(agent) : t.header.appName;
    const used = tokens && t.tasks.tokens(tokens.toLocaleString(t.locale));
    return [who, moment(at), used, cost?.amount && money(cost)].filter(Boolean).join(" · ");
  }
</script>

<Sheet title={t.tasks.trace} back={t.tasks.toTask}>
  <Pending of={trace} />
  {#if trace.value?.length}
    <ul class="rows">
      {#each trace.value as entry (entry.id)}
        {#snippet body()}
          {#if entry.problem}<div class="inset"><ProblemText problem={entry.problem} /></div>{/if}
          {#if entry.reasoning}<Output
              label={t.tasks.reasoning}
              text={entry.reasoning}
              quiet
            />{/if}
          {#if entry.commands.length > 0}
            <div class="inset">
              <ul class="rows">
                {#each entry.commands as run, index (index)}<Run {run} />{/each}
              </ul>
            </div>
          {/if}
        {/snippet}
        <Row
          mark={mark(entry)}
          aside={entry.millis === null ? "" : duration(entry.millis / 1000)}
          body={entry.problem || entry.reasoning || entry.commands.length > 0 ? body : undefined}
        >
          <p>{stepName(task, entry)}</p>
          <p class="muted small">{about(entry)}</p>
        </Row>
      {/each}
    </ul>
  {:else if trace.value}
    <Nothing title={t.tasks.noSteps} hint={t.tasks.noStepsHint} />
  {/if}
  <p class="muted small">{t.tasks.traceId} <code class="selectable">{task.trace_id}</code></p>
</Sheet>

<style>
  .inset {
    padding: 8px;
  }
</style>
