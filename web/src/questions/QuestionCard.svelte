<!-- @component Something that waits for the person. It never takes the focus, so no stray key answers it. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import ContinueButtons from "../agents/ContinueButtons.svelte";
  import LoginMethods from "../agents/LoginMethods.svelte";
  import type { Answer, Problem, Question } from "../api/types";
  import { getApp } from "../state/context";
  import { placeName, taskOf } from "../tasks/place.svelte";
  import { t } from "../text";
  import { wording } from "../text/problems";
  import AnswerButton from "./AnswerButton.svelte";
  import Form from "./Form.svelte";
  import Permission from "./Permission.svelte";

  /** With `showChannel` it names its channel, and leads there. */
  const { question, showChannel = false }: { question: Question; showChannel?: boolean } = $props();
  const app = getApp();
  const { id, agent, channel, turn, asks } = $derived(question);
  const heading = $derived(t.question.asks[asks.type](agent));
  const handOver = $derived({ channel, from: turn, author: agent });
  let answered = $state(false);
  const disabled = $derived(answered || app.away !== null);

  async function onanswer(answer: Answer) {
    if (disabled) return;
    answered = true;
    answered = await app.run({ type: "answer", question: id, answer });
  }
</script>

{#snippet reason(problem: Problem, hint: string)}
  <div class="selectable">
    <p class="named"><strong>{wording(problem).title}</strong></p>
    <p>{hint}</p>
  </div>
{/snippet}

<div class="card" role="group" aria-label={heading}>
  <div class="head small">
    <p class="named muted one-line">{heading}</p>
    {#if showChannel}
      <button
        class="text-button one-line"
        aria-label={taskOf(channel) ? undefined : t.question.open(channel)}
        onclick={() => app.open(channel)}
      >
        {placeName(channel)}
      </button>
    {/if}
    {#if asks.type === "login"}
      <button
        class="icon-button"
        aria-label={t.action.cancel}
        title={t.action.cancel}
        {disabled}
        onclick={(event) => event.detail < 2 && onanswer("deny")}
      >
        <X size={14} />
      </button>
    {/if}
  </div>
  {#if asks.type === "permission" && asks.call.browser}
    {#await import("../browser/StepCard.svelte") then { default: StepCard }}
      <StepCard step={asks.call.browser} {disabled} {onanswer} />
    {/await}
  {:else if asks.type === "permission"}
    <Permission {question} call={asks.call} always={asks.always} {disabled} {onanswer} />
  {:else if asks.type === "form"}
    <Form {question} fields={asks.fields} {disabled} {onanswer} />
  {:else if asks.type === "login"}
    {@render reason(asks.problem, t.question.loginHint)}
    <LoginMethods {agent} methods={asks.methods}>
      <ContinueButtons {handOver} />
    </LoginMethods>
  {:else}
    {@render reason(asks.problem, t.question.budgetHint)}
    <div class="buttons">
      <AnswerButton label={t.question.allow} answer="allow" {disabled} {onanswer} />
      <AnswerButton label={t.question.deny} answer="deny" {disabled} {onanswer} />
      <ContinueButtons {handOver} />
    </div>
  {/if}
</div>

<style>
  .card {
    display: grid;
    grid-template-columns: 100%;
    gap: 8px;
    padding: 12px;
    border: 1px solid var(--warn-line);
    border-radius: 10px;
    background: var(--warn-fill);
  }
  .head {
    display: flex;
    gap: 8px;
    margin-bottom: -6px;
  }
  .head p {
    flex: 1;
  }
  .icon-button {
    margin: -6px;
  }
  .text-button {
    max-width: 40%;
  }
</style>
