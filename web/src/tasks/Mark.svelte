<!-- @component The icon for how something stands. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Circle from "@lucide/svelte/icons/circle";
  import CircleDot from "@lucide/svelte/icons/circle-dot";
  import Minus from "@lucide/svelte/icons/minus";
  import Pause from "@lucide/svelte/icons/pause";
  import X from "@lucide/svelte/icons/x";
  import Spinner from "../controls/Spinner.svelte";
  import { getApp } from "../state/context";
  import type { Mark } from "./facts";

  const ICONS = {
    pending: Circle,
    running: Circle,
    waiting: CircleDot,
    paused: Pause,
    done: Check,
    failed: X,
    dropped: Minus,
  };

  const { mark }: { mark: Mark } = $props();
  const app = getApp();
  const Icon = $derived(ICONS[mark]);
</script>

<span data-mark={mark}>
  {#if mark === "running" && !app.away}<Spinner />{:else}<Icon size={14} />{/if}
</span>

<style>
  span {
    display: grid;
    flex: none;
    place-items: center;
    width: 14px;
    height: 20px;
    color: var(--muted);
  }
  [data-mark="pending"] {
    opacity: 0.6;
  }
  [data-mark="done"] {
    color: var(--good);
  }
  [data-mark="failed"] {
    color: var(--bad);
  }
  [data-mark="waiting"] {
    color: var(--warn);
  }
</style>
