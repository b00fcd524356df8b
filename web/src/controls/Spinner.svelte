<!-- @component Turns only while the popover is on screen. -->
<script lang="ts">
  import { getApp } from "../state/context";

  const app = getApp();
</script>

<span class={["spinner", { turning: app.showing }]} aria-hidden="true"></span>

<style>
  .spinner {
    display: inline-block;
    flex: none;
    width: 12px;
    height: 12px;
    border: 1.5px solid var(--line-strong);
    border-top-color: var(--accent-text);
    border-radius: 50%;
  }
  /* In steps, since a key would have to wait its turn among sixty frames a second. */
  .turning {
    animation: spin 0.9s steps(12) infinite;
  }
  @keyframes spin {
    to {
      transform: rotate(1turn);
    }
  }
</style>
