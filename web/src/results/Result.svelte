<!-- @component A query in a reply: its chart, its table and its SQL, or why it gave none. -->
<script lang="ts">
  import type { QueryResult } from "../api/types";
  import { Kept } from "../controls/kept.svelte";
  import Tabs from "../controls/Tabs.svelte";
  import ToolRow from "../parts/ToolRow.svelte";
  import Note from "../problems/Note.svelte";
  import { askSources } from "../sources/requests";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import Bars from "./Bars.svelte";
  import { sorted, type Order } from "./cells";
  import { chartOf } from "./chart";
  import Definitions from "./Definitions.svelte";
  import Grid from "./Grid.svelte";
  import Line from "./Line.svelte";
  import Sql from "./Sql.svelte";

  type View = "chart" | "table" | "sql";

  const { result, name }: { result: QueryResult; name: string } = $props();
  const app = getApp();
  const { source, sql, table, problem, definitions } = $derived(result);
  const chart = $derived(chartOf(table));
  const views: View[] = $derived(chart ? ["chart", "table", "sql"] : ["table", "sql"]);
  const chosen = new Kept<View | null>(() => `${name} view`, null);
  const view = $derived(chosen.value ?? (chart ? "chart" : "table"));
  const order = new Kept<Order | null>(() => `${name} order`, null);
  const rows = $derived(sorted(table.rows, order.value, t.locale));
  let savedAs = $state("");

  function save() {
    app.transfers.pick(`${source.replace(/[/\\:]/g, "-")}.csv`, async (file) => {
      const request = { type: "save_csv", table: { ...table, rows }, file } as const;
      const answer = await askSources(app.client, request, "saved");
      app.failure = answer.problem ?? null;
      savedAs = answer.problem ? "" : file.slice(file.lastIndexOf("/") + 1);
    });
  }
</script>

{#snippet summary()}
  {#if !problem}
    <span class="count muted small">
      {t.results.rows(table.rows.length, table.cut !== null)} · {result.milliseconds} ms
    </span>
  {/if}
{/snippet}

{#snippet body()}
  {#if problem}
    <Sql {sql} />
    <div class="remark"><Note {problem} /></div>
  {:else}
    <div class="result">
      <Tabs names={views} bind:chosen={() => view, (it) => (chosen.value = it)}>
        {#snippet tab(it: View)}{t.results.tabs[it]}{/snippet}
        {#if view === "sql"}
          <Sql {sql} />
        {:else if view === "table" || !chart}
          <Grid {table} {rows} bind:order={order.value} />
        {:else}
          <div class="chart">
            {#if chart.kind === "line"}
              <Line {chart} />
            {:else}
              {#if table.columns.length > 2}<p class="muted small">{chart.measure}</p>{/if}
              <Bars {chart} />
            {/if}
          </div>
        {/if}
      </Tabs>
      <button class="save muted small" onclick={save}>{t.results.save}</button>
    </div>
    {#if definitions.length > 0}<Definitions {definitions} {name} />{/if}
    {#if table.cut}<div class="remark"><Note problem={table.cut} /></div>{/if}
    {#if result.warning && view === "sql"}
      <div class="remark"><Note problem={result.warning} /></div>
    {/if}
    {#if savedAs}<p class="remark muted small" role="status">{t.results.saved(savedAs)}</p>{/if}
  {/if}
{/snippet}

<ul class="rows" data-result>
  <ToolRow
    {name}
    title={(problem ? t.results.tried : t.results.queried)(source)}
    status={problem ? "failed" : "done"}
    verdict={result.refused ? t.results.outcomes.refused : undefined}
    opened={!problem || result.refused}
    {summary}
    {body}
  />
</ul>

<style>
  .count {
    flex: none;
  }
  .result {
    position: relative;
  }
  .result :global(.tabs > [role="tablist"]) {
    gap: 0;
    padding: 0 4px;
    border-bottom: 1px solid var(--line);
  }
  .result :global(.tabs [role="tab"]) {
    font-size: 12px;
  }
  .result :global(.tabs [role="tab"][aria-selected="true"]) {
    background: none;
    font-weight: 600;
  }
  .result :global(.tabs > [role="tabpanel"]) {
    padding: 0;
    border-radius: 0;
  }
  .save {
    position: absolute;
    top: 0;
    right: 4px;
    height: 28px;
    padding: 0 8px;
    border-radius: 7px;
    outline-offset: -2px;
  }
  .save:hover {
    color: var(--text);
  }
  .chart {
    display: grid;
    grid-template-columns: 100%;
    gap: 4px;
    padding: 12px;
  }
  .remark {
    padding: 8px 12px;
  }
</style>
