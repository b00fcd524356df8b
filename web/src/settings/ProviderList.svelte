<!-- @component The providers that the file declares or that an agent uses. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import Spinner from "../controls/Spinner.svelte";
  import { t } from "../text";
  import { getSettings } from "./settings.svelte";

  const settings = getSettings();
  const texts = $derived(t.settings.providers);
  const providers = $derived(
    settings.file?.providers.filter((it) => !it.local && (it.declared || it.agents.length > 0)),
  );
</script>

{#if providers}
  {#if providers.length > 0}
    <ul class="rows">
      {#each providers as { name, title, base_url, usual_url } (name)}
        <li>
          <button class="line" onclick={() => settings.go({ page: "provider", name })}>
            <span class="grow">
              <span class="title one-line">{title}</span>
              <span class="muted small one-line">{base_url || usual_url}</span>
            </span>
            <ChevronRight size={14} class="muted" />
          </button>
        </li>
      {/each}
    </ul>
  {:else}
    <p class="muted">{texts.none}</p>
  {/if}
  <div class="buttons">
    <button class="button" onclick={() => settings.go({ page: "new_provider" })}>
      {texts.add}
    </button>
  </div>
{:else if !settings.problem}
  <p class="waiting" role="status"><Spinner />{t.settings.loading}</p>
{/if}

<style>
  .one-line {
    display: block;
  }
  .title {
    font-weight: 500;
  }
</style>
