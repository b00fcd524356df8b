<!-- @component What the person can do with a task that is still open. -->
<script lang="ts">
  import type { TaskCommand, TaskDetail } from "../api/types";
  import Confirm from "../controls/Confirm.svelte";
  import Spinner from "../controls/Spinner.svelte";
  import { t } from "../text";
  import type { Actor } from "./requests.svelte";

  type Offered = Extract<TaskCommand, { type: keyof typeof t.tasks.action }>;

  const { task, actor }: { task: TaskDetail; actor: Actor } = $props();
  const { id, state: stands, busy } = $derived(task);
  let confirming = $state(false);

  function discard() {
    confirming = false;
    void actor.act({ type: "discard", id });
  }
</script>

<!-- The second click of a double click would land on whatever has taken the button's place. -->
{#snippet button(action: Offered, look = "", isPossible = true)}
  <button
    class="button {look}"
    disabled={actor.isBlocked || !isPossible}
    onclick={(event) => event.detail < 2 && actor.act(action)}
  >
    {#if actor.doing === action.type}<Spinner />{/if}{t.tasks.action[action.type]}
  </button>
{/snippet}

<div class="buttons">
  {#if stands === "planning" || stands === "coding" || stands === "qa" || stands === "fixing"}
    {@render button({ type: "pause", id })}
  {/if}
  <button
    class="button last"
    aria-haspopup="dialog"
    disabled={actor.isBlocked}
    onclick={() => (confirming = true)}
  >
    {#if actor.doing === "discard"}<Spinner />{/if}{t.tasks.action.discard}
  </button>
  {#if stands === "spec_review"}
    {@render button({ type: "approve", id, seen: task.spec }, "primary", !busy)}
  {:else if stands === "paused" || stands === "needs_human"}
    {@render button({ type: "resume", id }, "primary")}
  {:else}
    {#if stands === "ready"}{@render button({ type: "pull_request", id }, "", !busy)}{/if}
    {@render button({ type: "merge", id }, "primary", stands === "ready" && !busy)}
  {/if}
</div>
{#if confirming}
  <Confirm
    title={t.tasks.discardTitle(id)}
    text={t.tasks.discardText}
    action={t.tasks.action.discard}
    onconfirm={discard}
    oncancel={() => (confirming = false)}
  />
{/if}

<style>
  .last {
    margin-right: auto;
  }
</style>
