<!-- @component The dialogs, loaded once the popover has first been drawn or one is asked for. -->
<script lang="ts">
  import { getApp } from "../state/context";
  import { dialogs } from "./dialogs.svelte";
  import { afterPaint } from "./paint";

  const app = getApp();

  $effect(() => {
    if (app.panel) dialogs.load();
    else if (app.showing && !dialogs.loaded) return afterPaint(() => dialogs.load());
  });
</script>

{#if dialogs.loaded}<dialogs.loaded.Panels />{/if}
