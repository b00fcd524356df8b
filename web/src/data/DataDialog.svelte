<!-- @component Saves the history to a file, or adds what a file holds. -->
<script lang="ts">
  import { onDestroy } from "svelte";
  import type { ExportFormat } from "../api/types";
  import Dialog from "../controls/Dialog.svelte";
  import Select from "../controls/Select.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import Outcome from "./Outcome.svelte";

  const app = getApp();
  const { transfers } = app;
  /** Empty for everything. */
  let channel = $state("");
  let format = $state<ExportFormat>("jsonl");
  const scopes = $derived([
    { value: "", name: t.data.everything },
    ...app.live.channels.map(({ name }) => ({ value: name, name: `#${name}` })),
  ]);
  const formats = $derived([
    { value: "jsonl", name: "JSON Lines" },
    { value: "markdown", name: "Markdown" },
  ]);
  const disabled = $derived(transfers.running !== null);

  onDestroy(() => (transfers.ending = null));
</script>

<Dialog title={t.data.title} onclose={() => (app.panel = null)}>
  <div class="body">
    <h3>{t.data.export}</h3>
    <div class="line">
      <Select aria-label={t.data.what} choices={scopes} bind:value={channel} data-autofocus />
      <Select aria-label={t.data.format} choices={formats} bind:value={format} />
    </div>
    <div class="line">
      <p class="muted small">{t.data.formats[format]}</p>
      <button class="button" {disabled} onclick={() => transfers.export(channel || null, format)}>
        {t.data.askExport}
      </button>
    </div>
    <h3 class="second">{t.data.import}</h3>
    <div class="line">
      <p class="muted small">{t.data.importMeans}</p>
      <button class="button" {disabled} onclick={() => transfers.import()}>
        {t.data.askImport}
      </button>
    </div>
    <Outcome />
  </div>
</Dialog>

<style>
  .body {
    padding: 12px 16px 16px;
    overflow-y: auto;
  }
  .second {
    margin: 16px -16px -4px;
    padding: 12px 16px 0;
    border-top: 1px solid var(--line);
  }
  .line {
    display: flex;
    align-items: center;
    gap: 8px;
    margin-top: 8px;
  }
  .line > :global(:not(button)) {
    flex: 1;
  }
  .button {
    justify-content: center;
    min-width: 96px;
  }
</style>
