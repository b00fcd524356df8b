<!-- @component The pointer's shape where a press resizes (src/desktop/platform/edges_linux.rs). -->
<script lang="ts">
  const EDGES = ["n", "s", "e", "w", "ne", "nw", "se", "sw"];
</script>

{#each EDGES as edge (edge)}
  <div class={[edge.split(""), { corner: edge.length > 1 }]}></div>
{/each}

<style>
  div {
    --rest: calc(100% - 3px);
    position: fixed;
    z-index: 5;
    inset: 0;
  }
  .corner {
    --rest: calc(100% - 12px);
  }
  .n,
  .s {
    cursor: ns-resize;
  }
  .e,
  .w {
    cursor: ew-resize;
  }
  .n.e,
  .s.w {
    cursor: nesw-resize;
  }
  .n.w,
  .s.e {
    cursor: nwse-resize;
  }
  .n {
    bottom: var(--rest);
  }
  .s {
    top: var(--rest);
  }
  .e {
    left: var(--rest);
  }
  .w {
    right: var(--rest);
  }
</style>
