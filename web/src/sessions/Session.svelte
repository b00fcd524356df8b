<!-- @component What one agent lets the person choose here, what it has used, and what to know. -->
<script lang="ts">
  import Spinner from "../controls/Spinner.svelte";
  import Failure from "../problems/Failure.svelte";
  import Note from "../problems/Note.svelte";
  import ProblemCard from "../problems/ProblemCard.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { named } from "../text/names";
  import { contextTokens, money } from "../text/usage";
  import { notesOn } from "./facts";
  import { Opening } from "./opening.svelte";
  import Option from "./Option.svelte";

  const { agent }: { agent: string } = $props();
  const app = getApp();
  const opening = new Opening(app, () => agent);
  const session = $derived(app.session(agent));
  const usage = $derived(session?.usage);
</script>

{#snippet retry()}
  <button class="button" onclick={() => opening.open()}>{t.action.tryAgain}</button>
{/snippet}

<div class="session">
  <Failure />
  {#if session}
    {#each session.options as option (option.id)}
      <Option {agent} {option} />
    {/each}
    <p class="muted small">
      {session.options.length > 0 ? t.session.remembered : t.session.none(named(agent))}
    </p>
  {:else if opening.pending}
    <p class="loading muted" role="status"><Spinner />{t.session.opening(named(agent))}</p>
  {:else if opening.problem}
    <div role="alert">
      <ProblemCard problem={opening.problem}>
        {#if opening.problem.code === "agent_needs_login"}
          <button
            class="button"
            onclick={() => (app.panel = { settings: { page: "agent", name: agent } })}
          >
            {t.login.open}
          </button>
        {/if}
        {@render retry()}
      </ProblemCard>
    </div>
  {:else}
    <p class="pair muted">{t.session.closed(named(agent))}{@render retry()}</p>
  {/if}
  {#if usage}
    <div class="usage">
      {#if usage.size > 0}
        <p class="pair">
          {t.session.context}<span class="muted small">{contextTokens(usage)}</span>
        </p>
        <progress aria-label={t.session.context} value={usage.used} max={usage.size}></progress>
      {/if}
      {#if usage.cost}
        <p class="pair">{t.session.cost}<span class="muted small">{money(usage.cost)}</span></p>
      {/if}
    </div>
  {/if}
  {#each notesOn(app, agent) as problem, index (index)}<Note {problem} />{/each}
</div>

<style>
  .session,
  .usage {
    display: grid;
    grid-template-columns: 100%;
    gap: 12px;
  }
  .usage {
    gap: 6px;
    padding-top: 12px;
    border-top: 1px solid var(--line);
  }
  .loading,
  .pair {
    display: flex;
    align-items: center;
    gap: 8px;
  }
  .pair {
    justify-content: space-between;
  }
  progress {
    width: 100%;
    height: 4px;
    margin-bottom: 4px;
    overflow: hidden;
    border-radius: 2px;
    appearance: none;
  }
  progress::-webkit-progress-bar {
    background: var(--line-strong);
  }
  progress::-webkit-progress-value {
    background: var(--accent-text);
  }
</style>
