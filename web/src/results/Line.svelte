<!-- @component Amounts over time. Its caption has the last point, or the one under the pointer. -->
<script lang="ts">
  import { t } from "../text";
  import { range, type Chart, type Point } from "./chart";
  import { styled } from "./styled";

  const { chart }: { chart: Chart } = $props();
  const { points, measure } = $derived(chart);
  const [first, last] = $derived([points[0], points.at(-1)]);
  const [least, greatest] = $derived(range(points));
  let pointed = $state.raw<Point>();
  const marked = $derived(pointed ?? last);

  const x = ({ time }: Point) =>
    (100 * (time - (first?.time ?? 0))) / ((last?.time ?? 0) - (first?.time ?? 0) || 1);
  const y = (value: number) => (100 * (greatest - value)) / (greatest - least);
  const path = $derived(points.map((it) => `${x(it)},${y(it.value)}`).join(" "));
  const written = (value: number) => points.find((it) => it.value === value)?.text ?? value;
  const dated = (point?: Point) => point?.label.replace(/[ T]00:00:00.*/, "") ?? "";

  function onpointermove(event: PointerEvent & { currentTarget: Element }) {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const distance = (point: Point) => Math.abs(x(point) - (100 * (event.clientX - left)) / width);
    pointed = points.reduce((best, point) => (distance(point) < distance(best) ? point : best));
  }
</script>

<div class="chart small">
  <p class="caption one-line">
    <span class="muted">{measure} · {dated(marked)}</span>
    <strong>{marked?.text}</strong>
  </p>
  <div class="scale muted"><span>{written(greatest)}</span><span>{written(least)}</span></div>
  <div
    class="plot"
    role="img"
    aria-label={t.results.line(measure, dated(first), dated(last))}
    {onpointermove}
    onpointerleave={() => (pointed = undefined)}
  >
    <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
      <polygon points="0,{y(0)} {path} 100,{y(0)}" />
      <line x2="100" y1={y(0)} y2={y(0)} />
      <polyline points={path} />
    </svg>
    {#if marked}
      <span class="dot" {@attach styled({ left: `${x(marked)}%`, top: `${y(marked.value)}%` })}
      ></span>
    {/if}
  </div>
  <div class="ends muted"><span>{dated(first)}</span><span>{dated(last)}</span></div>
</div>

<style>
  .chart {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 4px 8px;
    font-variant-numeric: tabular-nums;
  }
  .caption {
    grid-column: span 2;
    margin-bottom: 8px;
  }
  .scale,
  .ends {
    display: flex;
    justify-content: space-between;
  }
  .scale {
    flex-direction: column;
    margin: -8px 0;
    text-align: end;
  }
  .ends {
    grid-column: 2;
  }
  .plot {
    position: relative;
    height: 96px;
  }
  svg {
    width: 100%;
    height: 100%;
    overflow: visible;
    fill: none;
  }
  polygon {
    fill: var(--accent-text);
    opacity: 0.1;
  }
  line {
    stroke: var(--line-strong);
    vector-effect: non-scaling-stroke;
  }
  polyline {
    stroke: var(--accent-text);
    stroke-linejoin: round;
    stroke-width: 2;
    vector-effect: non-scaling-stroke;
  }
  .dot {
    position: absolute;
    width: 8px;
    height: 8px;
    margin: -4px;
    border-radius: 50%;
    background: var(--accent-text);
  }
</style>
