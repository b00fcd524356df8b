<!-- @component A task's phases, what it must meet, and what it has changed. -->
<script lang="ts">
  import GitPullRequest from "@lucide/svelte/icons/git-pull-request";
  import type { TaskDetail, TaskPhase } from "../api/types";
  import Link from "../markdown/Link.svelte";
  import Markdown from "../markdown/Markdown.svelte";
  import Changes from "../parts/Changes.svelte";
  import { exactly } from "../questions/exactly";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { named } from "../text/names";
  import { duration } from "./facts";
  import Row from "./Row.svelte";
  import Run from "./Run.svelte";
  import Section from "./Section.svelte";

  const { task }: { task: TaskDetail } = $props();
  const app = getApp();
  const unchecked = $derived(
    task.checks.filter((line) => !task.check_results.some(({ command }) => command === line)),
  );

  function about({ id, parallel, seconds }: TaskPhase): string {
    const agent = task.turns.findLast(({ phase }) => phase === id)?.agent;
    const how = parallel ? t.tasks.parallel : agent && named(agent);
    return [how, seconds > 0 && duration(seconds)].filter(Boolean).join(" · ");
  }
</script>

{#if task.phases.length > 0}
  <Section title={t.tasks.phases}>
    {#each task.phases as phase (phase.id)}
      <Row mark={phase.state} aside={about(phase)}>
        <p>{phase.goal}</p>
        {#each phase.subtasks as goal, index (index)}<p class="muted small">{goal}</p>{/each}
      </Row>
    {/each}
  </Section>
{/if}
{#if task.checks.length + task.criteria.length > 0}
  <Section title={t.tasks.acceptance}>
    {#each task.check_results as run, index (index)}<Run {run} />{/each}
    {#each unchecked as line, index (index)}
      <Row mark="pending"><code class="verbatim">{exactly(line)}</code></Row>
    {/each}
    {#each task.criteria as { text, met }, index (index)}
      <Row mark={met === null ? "pending" : met ? "done" : "failed"}>
        <Markdown {text} growing={false} />
      </Row>
    {/each}
  </Section>
{/if}
{#if task.changes && task.state !== "discarded"}
  {const changes = $derived(task.changes)}
  <Section title={t.tasks.changes}>
    <Row onopen={() => app.tasks.open(task.id, "diff")}>
      <p class="one-line">{t.tasks.files(changes.files)} · <code>{task.branch}</code></p>
      {#snippet aside()}<Changes diffs={[changes]} />{/snippet}
    </Row>
    {#if task.pull_request !== null}
      <Row>
        {#snippet icon()}<GitPullRequest size={14} />{/snippet}
        {#if /^https?:\/\//.test(task.pull_request)}
          <Link href={task.pull_request} image={false}>{task.pull_request}</Link>
        {:else}
          {t.tasks.requested}
        {/if}
      </Row>
    {/if}
  </Section>
{/if}
