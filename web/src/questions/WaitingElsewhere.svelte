<!-- @component Leads to the oldest question that waits in another channel. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import Avatar from "../agents/Avatar.svelte";
  import { getApp } from "../state/context";
  import { taskOf } from "../tasks/place.svelte";
  import { t } from "../text";

  const app = getApp();
  const question = $derived(
    app.live.questions.find(({ channel, term }) => channel !== app.viewing && !term),
  );
</script>

{#if question && !app.away}
  {const task = $derived(taskOf(question.channel))}
  <button onclick={() => app.open(question.channel)}>
    <Avatar name={question.agent} />
    <span class="named one-line">
      {task
        ? t.tasks.elsewhere(question.agent, task)
        : t.question.elsewhere(question.agent, question.channel)}
    </span>
    <ChevronRight size={14} class="muted" />
  </button>
{/if}

<style>
  button {
    --avatar: 16px;
    display: flex;
    flex: none;
    align-items: center;
    gap: 8px;
    height: 32px;
    padding: 0 16px 0 18px;
    border-bottom: 1px solid var(--warn-line);
    outline-offset: -2px;
    background: var(--warn-fill);
    font-weight: 500;
    text-align: left;
  }
  span {
    flex: 1;
  }
</style>
