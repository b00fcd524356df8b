<!-- @component One channel's messages, live turns and questions. -->
<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import { untrack } from "svelte";
  import Spinner from "../controls/Spinner.svelte";
  import ProblemCard from "../problems/ProblemCard.svelte";
  import Proposed from "../questions/Proposed.svelte";
  import QuestionCard from "../questions/QuestionCard.svelte";
  import { getApp } from "../state/context";
  import type { History } from "../state/history.svelte";
  import { t } from "../text";
  import Deletion from "./Deletion.svelte";
  import List from "./List.svelte";
  import Placeholder from "./Placeholder.svelte";
  import { ScrollKeeper } from "./scroll.svelte";

  const { history, onleave }: { history: History; onleave: () => void } = $props();
  const app = getApp();
  const problem = $derived(app.away ? null : history.problem);
  const keeper = new ScrollKeeper({
    holdsEnd: () => !history.next,
    nearStart: () => void (history.problem ?? history.older()),
    nearEnd: () => void (history.problem ?? history.newer()),
    restsAt: (row) => (row ? history.trimAround(row) : history.trim()),
  });
  /** The unread marker that the reader has been up to. */
  let reached = $state<string | null>(null);
  let asked = app.actions.asked;
  const isUnreadAbove = $derived(!!history.unread && (keeper.first ?? "") > history.unread);

  // Before the new rows are drawn, so that the list does not first follow them to their end.
  $effect.pre(() => {
    const { revealed } = history;
    untrack(() => {
      const entry =
        revealed && (app.entries.find(({ id }) => id >= revealed.id) ?? app.entries.at(-1));
      if (entry) keeper.show(entry.id);
    });
  });

  $effect(() => {
    if (app.actions.asked === asked) return;
    asked = app.actions.asked;
    untrack(leave);
  });

  /** Shows the latest message, and follows the conversation from there. */
  export function toEnd() {
    history.toEnd();
    history.unread = null;
    keeper.toEnd();
  }

  function leave() {
    toEnd();
    onleave();
  }

  function toUnread() {
    reached = history.unread;
    if (reached) void history.reveal(reached);
    onleave();
  }
</script>

<div class="frame">
  <List {history} {keeper} {onleave}>
    {#snippet head()}
      {#if app.entries.length === 0 && !problem}<Placeholder />{/if}
    {/snippet}
    {#snippet foot()}
      {#if !history.next}
        {#if app.proposed.length > 0}
          <div class="question"><Proposed questions={app.proposed} /></div>
        {/if}
        {#each app.questions as question (question.id)}
          <div class="question"><QuestionCard {question} /></div>
        {/each}
      {:else if !problem && !app.away}
        <p class="newer muted small"><Spinner />{t.reading.loadingNewer}</p>
      {/if}
    {/snippet}
  </List>
  {#if problem}
    <div class="problem" role="alert">
      <ProblemCard {problem}>
        <button class="button" onclick={() => history.retry()}>{t.action.tryAgain}</button>
      </ProblemCard>
    </div>
  {:else if isUnreadAbove && keeper.following && reached !== history.unread}
    <button class="jump to-unread small" onclick={toUnread}>
      <ArrowUp size={12} />{t.reading.toUnread}
    </button>
  {/if}
  {#if !keeper.following && !keeper.isAtEnd}
    <button class={["jump to-end small", { asking: app.questions.length > 0 }]} onclick={leave}>
      <ArrowDown size={12} />
      {app.questions.length > 0 ? t.conversation.toQuestion : t.conversation.toEnd}
    </button>
  {/if}
</div>
<Deletion ondeleted={onleave} />

<style>
  .frame {
    position: relative;
    flex: 1;
    min-height: 0;
  }
  .newer {
    display: flex;
    align-items: center;
    justify-content: center;
    gap: 8px;
    padding: 7px 0;
  }
  .question {
    padding: 1px 0 7px 28px;
  }
  .problem {
    position: absolute;
    inset: 8px 12px auto;
  }
  .jump {
    position: absolute;
    left: 50%;
    display: flex;
    align-items: center;
    gap: 4px;
    height: 26px;
    padding: 0 12px 0 10px;
    border: 1px solid var(--line-strong);
    border-radius: 13px;
    background: var(--raised);
    box-shadow: var(--shadow-low);
    font-weight: 500;
    white-space: nowrap;
    transform: translateX(-50%);
  }
  .to-end {
    bottom: 8px;
  }
  .to-unread {
    top: 8px;
    color: var(--accent-text);
  }
  .asking {
    border-color: var(--warn-line);
    background: var(--warn-fill);
  }
</style>
