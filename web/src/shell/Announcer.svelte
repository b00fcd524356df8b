<!-- @component Tells a screen reader of a finished reply or a question, once and not by the word. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { Message } from "../api/types";
  import { lex } from "../markdown/lexer";
  import { spoken, toNodes } from "../markdown/nodes";
  import { getApp } from "../state/context";
  import { words } from "../state/entries";
  import { t } from "../text";

  /** Characters that are read aloud. The conversation has the rest. */
  const LONGEST = 1_000;

  const app = getApp();
  const question = $derived(app.live.questions.findLast(({ channel }) => channel === app.viewing));

  function announcement({ author, parts, status }: Message): string {
    const text = words(parts);
    const said = spoken(toNodes(lex(text.slice(0, LONGEST)))).trim();
    const ending = status === "done" && said ? "" : t.conversation.ending[status];
    return [`${author}:`, said, text.length > LONGEST ? t.reading.goesOn : "", ending].join(" ");
  }
</script>

<div class="unseen" aria-live="polite">
  {#each app.lastReplies as reply (reply.id)}
    <!-- Untracked, or a change of language would have it read again. -->
    <p>{untrack(() => announcement(reply))}</p>
  {/each}
  {#if question}
    {#key question.id}<p>{t.question.asks[question.asks.type](question.agent)}</p>{/key}
  {/if}
</div>
