<!-- @component One task, on one of its pages. -->
<script lang="ts">
  import type { TaskSummary } from "../api/types";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import DiffPage from "./DiffPage.svelte";
  import Overview from "./Overview.svelte";
  import Pending from "./Pending.svelte";
  import type { TaskPage } from "./place.svelte";
  import Prose from "./Prose.svelte";
  import { Actor, Watched } from "./requests.svelte";
  import Sheet from "./Sheet.svelte";
  import SpecPage from "./SpecPage.svelte";
  import TracePage from "./TracePage.svelte";
  import Transcript from "./Transcript.svelte";

  const { summary, page }: { summary: TaskSummary; page: TaskPage } = $props();
  const app = getApp();
  const detail = new Watched(app, "show", () => summary.id, "task");
  const actor = new Actor(app, detail);
  const task = $derived(detail.value);

  $effect(() => {
    app.tasks.cast = [...new Set(task?.cast.map(({ agent }) => agent))];
    return () => (app.tasks.cast = []);
  });
</script>

{#if !task}
  <Sheet title={summary.title} back={t.tasks.toList}><Pending of={detail} /></Sheet>
{:else if page === "overview"}
  <Overview {task} {actor} answered={detail.at}><Pending of={detail} /></Overview>
{:else if page === "spec"}
  <SpecPage {task} {actor} />
{:else if page === "report"}
  <Sheet title={t.tasks.report} back={t.tasks.toTask}><Prose text={task.report ?? ""} /></Sheet>
{:else if page === "diff"}
  <DiffPage {task} />
{:else if page === "trace"}
  <TracePage {task} />
{:else}
  <Transcript {task} {actor} part={page} />
{/if}
