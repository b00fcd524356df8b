<!-- @component Checkboxes under one heading. -->
<script lang="ts">
  interface Props {
    title: string;
    /** Each value, with its label. */
    offers: [string, string][];
    chosen: string[];
  }

  let { title, offers, chosen = $bindable() }: Props = $props();
</script>

<fieldset>
  <legend class="heading">{title}</legend>
  {#each offers as [value, label] (value)}
    <label><input type="checkbox" {value} bind:group={chosen} />{label}</label>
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
