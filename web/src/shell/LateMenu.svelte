<!-- @component The header's menu, and a button that stands in for it until it has loaded. -->
<script lang="ts">
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { dialogs } from "./dialogs.svelte";

  const app = getApp();
</script>

{#if dialogs.loaded}
  <dialogs.loaded.Menu />
{:else}
  <button class="icon-button" aria-label={t.header.menu} onclick={() => (app.panel = "menu")}>
    <Ellipsis size={16} />
  </button>
{/if}
