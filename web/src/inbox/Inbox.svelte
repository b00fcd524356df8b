<!-- @component The questions of every channel, what is always allowed, and what was decided. -->
<script lang="ts">
  import Dialog from "../controls/Dialog.svelte";
  import Tabs from "../controls/Tabs.svelte";
  import Failure from "../problems/Failure.svelte";
  import Proposed from "../questions/Proposed.svelte";
  import QuestionCard from "../questions/QuestionCard.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import Decisions from "./Decisions.svelte";
  import Nothing from "./Nothing.svelte";
  import Rules from "./Rules.svelte";

  const VIEWS = ["waiting", "rules", "log"] as const;
  type View = (typeof VIEWS)[number];

  const app = getApp();
  let view = $state<View>("waiting");
  const proposed = $derived(app.live.questions.filter(({ term }) => term));
  const counts = $derived({
    waiting: app.live.questions.length,
    rules: app.live.rules.length,
    log: 0,
  });
</script>

<Dialog title={t.inbox.title} onclose={() => (app.panel = null)}>
  <Tabs names={VIEWS} bind:chosen={view}>
    {#snippet tab(name: View)}
      {t.inbox[name]}
      {#if counts[name] > 0}<span class="muted small">{counts[name]}</span>{/if}
    {/snippet}
    <div class="view">
      <Failure />
      {#if view === "waiting"}
        {#each app.live.questions.filter(({ term }) => !term) as question (question.id)}
          <QuestionCard {question} showChannel />
        {/each}
        {#if proposed.length > 0}
          <Proposed questions={proposed} />
        {:else if counts.waiting === 0}
          <Nothing title={t.inbox.noQuestions} hint={t.inbox.noQuestionsHint} />
        {/if}
      {:else if view === "rules"}
        <Rules />
      {:else}
        <Decisions />
      {/if}
    </div>
  </Tabs>
</Dialog>

<style>
  .view {
    display: grid;
    grid-template-columns: 100%;
    gap: 8px;
  }
</style>
