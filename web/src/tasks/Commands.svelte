<!-- @component The commands that a task runs, or lets its agents run, without asking again. -->
<script lang="ts">
  import type { TaskDetail } from "../api/types";
  import { exactly } from "../questions/exactly";
  import { t } from "../text";
  import Row from "./Row.svelte";
  import Section from "./Section.svelte";

  const KINDS = ["setup", "checks", "allow"] as const;

  const { task }: { task: TaskDetail } = $props();
</script>

<Section title={t.tasks.commands}>
  {#each KINDS as kind (kind)}
    {#each task[kind] as line, index (index)}
      <Row aside={t.tasks.command[kind]}><code class="verbatim">{exactly(line)}</code></Row>
    {/each}
  {/each}
  {#if task.checks.length === 0}<Row><p class="muted">{t.tasks.noChecks}</p></Row>{/if}
</Section>
