<!-- @component Shows that the popover is pinned or detached, and undoes that. -->
<script lang="ts">
  import PanelTop from "@lucide/svelte/icons/panel-top";
  import Pin from "@lucide/svelte/icons/pin";
  import { getApp } from "../state/context";
  import { t } from "../text";

  const app = getApp();
  const isPinned = $derived(app.window.mode === "pinned");
  const label = $derived(isPinned ? t.window.unpin : t.window.attach);
</script>

{#if app.window.mode !== "popover"}
  <button
    class="icon-button"
    aria-label={label}
    title={label}
    onmousedown={(event) => event.preventDefault()}
    onclick={() => app.tell({ set_mode: "popover" })}
  >
    {#if isPinned}<Pin size={15} fill="currentColor" />{:else}<PanelTop size={15} />{/if}
  </button>
{/if}
