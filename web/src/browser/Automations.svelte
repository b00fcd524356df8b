<!-- @component Stands for as long as an agent acts in the browser without asking. -->
<script lang="ts">
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { named } from "../text/names";

  const app = getApp();
  const stop = () => app.run({ type: "browser", request: { type: "stop" } });
</script>

<div class="banner">
  <div class="words" role="status">
    {#each app.live.browser.automations as { agent, task, sites }, index (index)}
      {const heading = $derived(t.browser.acting(named(agent), sites.join(", ")))}
      <p class="one-line" title={heading}><strong>{heading}</strong></p>
      <p class="muted small one-line" title={task}>{task}</p>
    {/each}
  </div>
  <button class="button danger" onclick={stop}>{t.browser.stop}</button>
</div>

<style>
  .banner {
    display: flex;
    flex: none;
    align-items: center;
    gap: 12px;
    padding: 8px 12px 8px 16px;
    border-bottom: 1px solid var(--warn-line);
    background: var(--warn-fill);
  }
  .words {
    flex: 1;
    min-width: 0;
  }
</style>
