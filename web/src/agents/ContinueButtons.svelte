<!-- @component Hands a stuck reply to the likeliest other agent in one click, or leads to the rest. -->
<script lang="ts">
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import type { HandOver } from "../state/app.svelte";
  import { getApp } from "../state/context";
  import { taskOf } from "../tasks/place.svelte";
  import { t } from "../text";
  import { named } from "../text/names";
  import { successors } from "./status";

  const { handOver }: { handOver: HandOver } = $props();
  const app = getApp();
  const [first, ...others] = $derived(successors(handOver, app.live));
  let asking = $state(false);

  async function continueWith(agent: string) {
    asking = true;
    await app.continueWith(agent, handOver);
    asking = false;
  }
</script>

<!-- In a task, the configuration says who plays each part. -->
{#if first && !taskOf(handOver.channel)}
  <div class="joined">
    <button
      class="button main"
      disabled={asking || app.away !== null}
      onmousedown={(event) => event.preventDefault()}
      onclick={(event) => event.detail < 2 && continueWith(first)}
    >
      <span class="one-line">{t.handOver.to(named(first))}</span>
    </button>
    {#if others.length > 0}
      <button
        class="button more"
        aria-haspopup="dialog"
        aria-label={t.handOver.title}
        title={t.handOver.title}
        onclick={() => (app.panel = { handOver })}
      >
        <Ellipsis size={14} />
      </button>
    {/if}
  </div>
{/if}

<style>
  .joined {
    display: flex;
    max-width: 100%;
  }
  .main {
    flex: 0 1 auto;
    min-width: 0;
  }
  .main:not(:last-child) {
    border-radius: 7px 0 0 7px;
  }
  .more {
    padding: 0 6px;
    border-left: 0;
    border-radius: 0 7px 7px 0;
  }
</style>
