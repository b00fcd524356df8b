<!-- @component What a task has committed, file by file. -->
<script lang="ts">
  import type { Diff as FileDiff, TaskDetail } from "../api/types";
  import Nothing from "../inbox/Nothing.svelte";
  import Changes from "../parts/Changes.svelte";
  import Diff from "../parts/Diff.svelte";
  import { exactly } from "../questions/exactly";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import Pending from "./Pending.svelte";
  import { Watched } from "./requests.svelte";
  import Row from "./Row.svelte";
  import Section from "./Section.svelte";
  import Sheet from "./Sheet.svelte";

  /** Files listed at first, and added by each "Show more". */
  const PORTION = 100;
  /** This many files start unfolded, unless they change more lines than `SHORT`. */
  const UNFOLDED = 5;
  const SHORT = 100;

  const { task }: { task: TaskDetail } = $props();
  const diff = new Watched(getApp(), "diff", () => task.id, "task_diff");
  const files = $derived(diff.value?.files ?? []);
  let limit = $state(PORTION);

  const isShort = ({ patch, added, removed }: FileDiff) => patch !== "" && added + removed <= SHORT;
</script>

<Sheet title={t.tasks.changes} back={t.tasks.toTask}>
  <Pending of={diff} />
  {#if files.length > 0}
    <Section title={t.tasks.against(t.tasks.files(files.length), task.target)}>
      {#each files.slice(0, limit) as file, index (file.path)}
        <Row opened={index < UNFOLDED && isShort(file)}>
          <code>{exactly(file.path)}</code>
          {#snippet aside()}<Changes diffs={[file]} />{/snippet}
          {#snippet body()}
            {#if file.patch || file.cut}
              <Diff diff={file} headed={false} />
            {:else}
              <p class="muted small">{t.tasks.noLines}</p>
            {/if}
          {/snippet}
        </Row>
      {/each}
    </Section>
  {:else if diff.value}
    <Nothing title={t.tasks.noChanges} hint={t.tasks.noChangesHint} />
  {/if}
  {#if files.length > limit}
    <button class="text-button" onclick={() => (limit += PORTION)}>{t.tasks.more}</button>
  {/if}
</Sheet>

<style>
  p {
    padding: 6px 8px;
  }
</style>
