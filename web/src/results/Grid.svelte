<!-- @component A result's rows. A click on a column's name sorts by it, then the other way, then not at all. -->
<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import type { Cell, Rows } from "../api/types";
  import { t } from "../text";
  import { holdsNumbers, textOf, type Order } from "./cells";

  /** About this many cells are drawn at first, and as many more at each asking. */
  const CELLS = 600;
  const MOST_LETTERS = 500;

  interface Props {
    table: Rows;
    /** The table's rows, in `order`. */
    rows: Cell[][];
    order: Order | null;
  }

  let { table, rows, order = $bindable() }: Props = $props();
  let steps = $state(1);
  const shown = $derived(rows.slice(0, steps * Math.ceil(CELLS / (table.columns.length || 1))));
  const numbers = $derived(table.columns.map((_, at) => holdsNumbers(table, at)));

  function sortBy(column: number) {
    if (order?.column !== column) order = { column, descending: false };
    else order = order.descending ? null : { column, descending: true };
  }

  function direction(column: number) {
    if (order?.column !== column) return undefined;
    return order.descending ? "descending" : "ascending";
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div class="grid" role="group" aria-label={t.results.tabs.table} tabindex="0">
  <table>
    <thead>
      <tr>
        {#each table.columns as name, at (at)}
          <th scope="col" class={{ number: numbers[at] }} aria-sort={direction(at)}>
            <button title={t.results.sortBy(name)} onclick={() => sortBy(at)}>
              <span class="one-line">{name || at + 1}</span>
              {#if direction(at) === "ascending"}<ArrowUp size={12} />
              {:else if direction(at)}<ArrowDown size={12} />{/if}
            </button>
          </th>
        {/each}
      </tr>
    </thead>
    <tbody class="selectable">
      {#each shown as row, index (index)}
        <tr>
          {#each row as cell, at (at)}
            {const whole = $derived(textOf(cell))}
            {const text = $derived(whole.slice(0, MOST_LETTERS))}
            <td class={{ number: numbers[at], muted: cell === null }} title={text}>
              {text}{text === whole ? "" : "…"}
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
  {#if rows.length === 0}
    <p class="muted">{t.results.none}</p>
  {:else if shown.length < rows.length}
    <p>
      <button class="text-button" onclick={() => steps++}>
        {t.results.more(rows.length - shown.length)}
      </button>
    </p>
  {/if}
</div>

<style>
  .grid {
    max-height: 232px;
    overflow: auto;
    outline-offset: -2px;
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }
  table {
    min-width: 100%;
    border-spacing: 0;
  }
  th {
    position: sticky;
    top: 0;
    padding: 0;
    background: var(--sunken);
    color: var(--muted);
    font-weight: 500;
  }
  th button {
    display: flex;
    align-items: center;
    gap: 4px;
    width: 100%;
    height: 24px;
    padding: 0 12px;
    outline-offset: -2px;
  }
  th:hover,
  th[aria-sort] {
    color: var(--text);
  }
  th.number button {
    flex-direction: row-reverse;
  }
  td {
    height: 24px;
    padding: 0 12px;
    border-top: 1px solid var(--line);
    white-space: nowrap;
  }
  td:not(.number),
  th span {
    max-width: 240px;
    overflow: hidden;
    text-overflow: ellipsis;
  }
  td.number {
    text-align: end;
  }
  p {
    position: sticky;
    left: 0;
    padding: 4px 12px;
    border-top: 1px solid var(--line);
  }
</style>
