<!-- @component What one part of a task has said and done, as it happens. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { TaskDetail, TaskPart } from "../api/types";
  import Nothing from "../inbox/Nothing.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import NoteBox from "./NoteBox.svelte";
  import { isOpen } from "./place.svelte";
  import Questions from "./Questions.svelte";
  import type { Actor } from "./requests.svelte";
  import Segments from "./Segments.svelte";
  import Sheet from "./Sheet.svelte";
  import Step from "./Step.svelte";

  /** Steps shown at first, and added by each "Show earlier steps". */
  const PORTION = 8;

  const { task, actor, part }: { task: TaskDetail; actor: Actor; part: TaskPart } = $props();
  const app = getApp();
  const steps = $derived(task.turns.filter((turn) => turn.part === part));
  const parts = $derived(task.cast.map(({ part }) => ({ value: part, name: t.tasks.part[part] })));
  let skipped = $state(0);

  // Only for another part: a new step must not take an old one from under the reader.
  const chosen = $derived(part);
  $effect.pre(() => {
    const own = chosen;
    const count = untrack(() => task.turns.filter((turn) => turn.part === own).length);
    skipped = Math.max(count - PORTION, 0);
  });
</script>

<Sheet title={t.tasks.transcript} back={t.tasks.toTask} follows={part}>
  {#snippet head()}
    <Segments
      label={t.tasks.agents}
      choices={parts}
      bind:value={() => part, (other) => app.tasks.open(task.id, other)}
    />
  {/snippet}
  {#if skipped > 0}
    <button class="text-button" onclick={() => (skipped = Math.max(skipped - PORTION, 0))}>
      {t.tasks.earlier}
    </button>
  {/if}
  {#each steps.slice(skipped) as step (step.id)}
    <Step {task} {step} />
  {:else}
    <Nothing title={t.tasks.noSteps} hint={t.tasks.noTranscriptHint} />
  {/each}
  <Questions {task} />
  {#snippet foot()}
    {#if isOpen(task) && task.state !== "ready"}<NoteBox {task} {actor} meant={part} />{/if}
  {/snippet}
</Sheet>
