<!-- @component Every agent with its status, the open channel's members first. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import AgentLabel from "../agents/AgentLabel.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { getSettings } from "./settings.svelte";

  const app = getApp();
  const settings = getSettings();
  const members = $derived(app.agentNames.filter((name) => app.channel?.agents.includes(name)));
  const others = $derived(app.agentNames.filter((name) => !members.includes(name)));
</script>

{#snippet group(heading: string, names: string[])}
  {#if names.length > 0}
    <div>
      <h3 class="heading one-line">{heading}</h3>
      <ul class="rows">
        {#each names as name (name)}
          <li>
            <button class="line" onclick={() => settings.go({ page: "agent", name })}>
              <AgentLabel {name} /><ChevronRight size={14} class="muted" />
            </button>
          </li>
        {/each}
      </ul>
    </div>
  {/if}
{/snippet}

{@render group(t.agents.inChannel(app.channelName), members)}
{@render group(t.agents.others, others)}
{#if app.agentNames.length === 0}<p class="muted">{t.settings.agent.none}</p>{/if}
<div class="buttons">
  <button class="button" disabled={settings.problem !== null} onclick={() => app.welcome.open()}>
    {t.welcome.add}
  </button>
  {#if app.channel && app.agentNames.length > 0}
    <button class="button" onclick={() => (app.panel = "members")}>
      {t.channels.chooseMembers}
    </button>
  {/if}
</div>
