<!-- @component The task view that stands in for the conversation. -->
<script lang="ts">
  import Nothing from "../inbox/Nothing.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import NewTask from "./NewTask.svelte";
  import Sheet from "./Sheet.svelte";
  import Task from "./Task.svelte";
  import TaskList from "./TaskList.svelte";

  const app = getApp();
  const { place, task } = $derived(app.tasks);
  const page = $derived((typeof place === "object" ? place?.page : undefined) ?? "overview");
</script>

{#if place === "list"}
  <TaskList />
{:else if place === "new"}
  <NewTask />
{:else if task}
  {#each [task] as summary (summary.id)}<Task {summary} {page} />{/each}
{:else}
  <Sheet title={t.tasks.title} back={t.tasks.toList}>
    <Nothing title={t.tasks.unknown} hint={t.tasks.unknownHint} />
  </Sheet>
{/if}
