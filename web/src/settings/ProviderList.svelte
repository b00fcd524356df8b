<!-- @component The providers that the file declares or that an agent uses. -->
<script lang="ts">
  import Spinner from "../controls/Spinner.svelte";
  import { t } from "../text";
  import LinkRow from "./LinkRow.svelte";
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
        <LinkRow {title} detail={base_url || usual_url} to={{ page: "provider", name }} />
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
