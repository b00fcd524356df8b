<!-- @component Every query that was asked for, the latest first. -->
<script lang="ts">
  import type { AuditEntry, MessageId, Problem } from "../api/types";
  import Spinner from "../controls/Spinner.svelte";
  import ToolRow from "../parts/ToolRow.svelte";
  import Note from "../problems/Note.svelte";
  import ProblemCard from "../problems/ProblemCard.svelte";
  import Sql from "../results/Sql.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { moment } from "../text/time";
  import { askSources } from "./requests";

  const PAGE = 50;

  const app = getApp();
  let entries = $state.raw<AuditEntry[]>();
  let next = $state<MessageId | null>(null);
  let problem = $state.raw<Problem>();
  let isLoading = false;

  async function load() {
    if (isLoading) return;
    isLoading = true;
    const request = { type: "audit", before: next, limit: PAGE } as const;
    const answer = await askSources(app.client, request, "audit");
    [isLoading, problem] = [false, answer.problem];
    if (!answer.reply) return;
    [entries, next] = [[...(entries ?? []), ...answer.reply.entries], answer.reply.next];
  }
  void load();

  function origin({ source, by, channel, at }: AuditEntry): string {
    const who = by === "you" ? t.sources.you : by;
    return [source, who, channel && `#${channel}`, moment(at)].filter(Boolean).join(" · ");
  }
</script>

<div class="page stack">
  {#if entries?.length}
    <ul class="rows">
      {#each entries as entry, index (index)}
        {const { outcome, sql } = $derived(entry)}
        {#snippet body()}
          <Sql {sql} />
          {#if entry.problem}<div class="remark"><Note problem={entry.problem} /></div>{/if}
        {/snippet}
        <ToolRow
          name="query {index}"
          title={sql.trim().slice(0, 200)}
          isCode
          status={outcome === "refused" ? "failed" : outcome}
          verdict={outcome === "done" ? undefined : t.results.outcomes[outcome]}
          detail={origin(entry)}
          {body}
        >
          {#snippet summary()}
            {#if outcome === "done"}
              <span class="count muted small">{t.results.rows(entry.rows, entry.truncated)}</span>
            {/if}
          {/snippet}
        </ToolRow>
      {/each}
    </ul>
  {:else if entries}
    <p class="muted">{t.sources.noQueries}</p>
  {:else if !problem}
    <p class="waiting" role="status"><Spinner />{t.settings.loading}</p>
  {/if}
  {#if problem}<div role="alert"><ProblemCard {problem} /></div>{/if}
  {#if next}
    <div class="buttons"><button class="button" onclick={load}>{t.sources.older}</button></div>
  {/if}
</div>

<style>
  .rows :global(.line) {
    min-height: 0;
  }
  .count {
    flex: none;
  }
  .remark {
    padding: 8px 12px;
  }
</style>
