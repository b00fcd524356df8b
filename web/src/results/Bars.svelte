<!-- @component One bar for each row, from a common zero. -->
<script lang="ts">
  import { range, type Chart } from "./chart";
  import { styled } from "./styled";

  const { chart }: { chart: Chart } = $props();
  const [least, greatest] = $derived(range(chart.points));
  const share = (amount: number) => amount / (greatest - least);
  const longest = $derived(Math.max(...chart.points.map(({ text }) => text.length)));
</script>

<ul aria-label={chart.measure} {@attach styled({ "--room": `calc(100% - ${longest}ch - 8px)` })}>
  {#each chart.points as { label, value, text } (label)}
    <li>
      <span class="one-line" title={label}>{label}</span>
      <span class="track">
        <span
          class="bar"
          {@attach styled({
            "--start": share(Math.min(value, 0) - least),
            "--length": share(Math.abs(value)),
          })}
        ></span>
        <span class="muted">{text}</span>
      </span>
    </li>
  {/each}
</ul>

<style>
  ul {
    display: grid;
    grid-template-columns: fit-content(40%) minmax(0, 1fr);
    gap: 4px 16px;
    padding: 0;
    font-size: 12px;
    font-variant-numeric: tabular-nums;
    line-height: 16px;
    list-style: none;
  }
  li {
    display: grid;
    grid-column: span 2;
    grid-template-columns: subgrid;
  }
  .track {
    display: flex;
    align-items: center;
    gap: 8px;
    white-space: nowrap;
  }
  .bar {
    flex: none;
    width: max(1px, var(--room) * var(--length));
    height: 10px;
    margin-left: calc(var(--room) * var(--start));
    border-radius: 2px;
    background: var(--accent-text);
  }
</style>
