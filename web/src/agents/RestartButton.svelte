<!-- @component Restarts an agent, asking first if that would end a reply. -->
<script lang="ts">
  import type { AgentStatus } from "../api/types";
  import { dialogs } from "../shell/dialogs.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { isStillRunning, turnsOf } from "./status";

  const { status }: { status: AgentStatus } = $props();
  const agent = $derived(status.name);
  const app = getApp();
  const presence = $derived(app.presence(agent));
  const label = $derived.by(() => {
    if (isStillRunning(status)) return t.agents.forceRestart;
    return presence === "stopped" ? t.agents.start : t.agents.restart;
  });
  const turns = $derived(turnsOf(agent, app.live.turns));
  const channels = $derived(new Set(turns.map(({ channel }) => `#${channel}`)));
  let asking = $state(false);

  $effect(() => {
    if (turns.length === 0 || !app.showing) asking = false;
  });

  function restart() {
    asking = false;
    void app.run({ type: "restart_agent", agent });
  }
</script>

<button
  class="button"
  aria-label="{label} {agent}"
  disabled={presence === "unknown"}
  onclick={() => (turns.length > 0 ? (asking = true) : restart())}
>
  {label}
</button>

{#if asking && dialogs.loaded}
  <dialogs.loaded.Confirm
    title={t.agents.confirmRestart(agent)}
    text={t.agents.restartEnds(turns.length, new Intl.ListFormat(t.locale).format(channels))}
    action={label}
    onconfirm={restart}
    oncancel={() => (asking = false)}
  />
{/if}
