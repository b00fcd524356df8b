<!-- @component The ways into a task's transcripts and papers, and the person's notes. -->
<script lang="ts">
  import ClipboardCheck from "@lucide/svelte/icons/clipboard-check";
  import FileText from "@lucide/svelte/icons/file-text";
  import Route from "@lucide/svelte/icons/route";
  import Avatar from "../agents/Avatar.svelte";
  import type { TaskDetail, TaskPart } from "../api/types";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { named } from "../text/names";
  import type { TaskPage } from "./place.svelte";
  import Row from "./Row.svelte";
  import Section from "./Section.svelte";

  const { task }: { task: TaskDetail } = $props();
  const app = getApp();
  const open = (page: TaskPage) => () => app.tasks.open(task.id, page);
  const steps = (part: TaskPart) => task.turns.filter((turn) => turn.part === part);
</script>

{#snippet paper(page: TaskPage, label: string, Icon: typeof Route)}
  <Row onopen={open(page)}>
    {#snippet icon()}<Icon size={14} />{/snippet}
    {label}
  </Row>
{/snippet}

{#if task.notes.length > 0}
  <Section title={t.tasks.notes}>
    {#each task.notes as { text, part, delivered }, index (index)}
      <Row mark={delivered ? "done" : "pending"} aside={part ? t.tasks.part[part] : undefined}>
        <p class="verbatim" dir="auto">{text}</p>
      </Row>
    {/each}
  </Section>
{/if}
<Section title={t.tasks.agents}>
  {#each task.cast as { part, agent } (part)}
    {const count = $derived(steps(part).length)}
    <Row aside={count > 0 ? t.tasks.steps(count) : ""} onopen={count > 0 ? open(part) : undefined}>
      {#snippet icon()}<span class="avatar"><Avatar name={agent} /></span>{/snippet}
      <p class="one-line">{t.tasks.part[part]} <span class="muted">{named(agent)}</span></p>
    </Row>
  {/each}
</Section>
{#if task.state !== "spec_review" || task.turns.length > 0}
  <Section title={t.tasks.papers}>
    {#if task.state !== "spec_review"}{@render paper("spec", t.tasks.spec, FileText)}{/if}
    {#if task.report}{@render paper("report", t.tasks.report, ClipboardCheck)}{/if}
    {@render paper("trace", t.tasks.trace, Route)}
  </Section>
{/if}

<style>
  .avatar {
    --avatar: 16px;
    margin: 0 -1px;
  }
</style>
