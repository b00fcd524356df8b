<!-- @component What a task's agents are waiting to be told. -->
<script lang="ts">
  import type { TaskSummary } from "../api/types";
  import QuestionCard from "../questions/QuestionCard.svelte";
  import { getApp } from "../state/context";

  const { task }: { task: TaskSummary } = $props();
  const app = getApp();
  const questions = $derived(app.live.questions.filter(({ channel }) => channel === task.channel));
</script>

{#each questions as question (question.id)}<QuestionCard {question} />{/each}
