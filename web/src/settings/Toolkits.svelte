<!-- @component Which of the app's toolkits an agent is given. -->
<script lang="ts">
  import { t } from "../text";

  let { toolkits = $bindable() }: { toolkits: string[] } = $props();
</script>

<fieldset>
  <legend class="heading">{t.toolkits.title}</legend>
  {#each Object.entries(t.toolkits.offers) as [name, offer] (name)}
    <label><input type="checkbox" value={name} bind:group={toolkits} />{offer}</label>
  {/each}
</fieldset>

<style>
  fieldset {
    margin: 0;
    padding: 0;
    border: 0;
  }
  legend {
    padding: 0;
  }
  label {
    display: flex;
    align-items: center;
    gap: 8px;
    min-height: 24px;
  }
</style>
