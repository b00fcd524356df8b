<!-- @component A statement, wrapped, with a button that copies it. -->
<script lang="ts">
  import CopyButton from "../controls/CopyButton.svelte";
  import { t } from "../text";

  const { sql }: { sql: string } = $props();
</script>

<div class="sql">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <pre class="verbatim selectable" tabindex="0">{sql.trim()}</pre>
  <CopyButton label={t.results.copy} text={() => sql} />
</div>

<style>
  .sql {
    display: flex;
    padding: 4px 4px 4px 12px;
    background: var(--sunken);
  }
  pre {
    flex: 1;
    max-height: 224px;
    padding: 4px 0;
    overflow-y: auto;
    overflow-wrap: anywhere;
  }
</style>
