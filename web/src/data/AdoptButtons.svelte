<!-- @component The answers to the offer of the history that the configuration `file` has left. -->
<script lang="ts">
  import { getApp } from "../state/context";
  import { t } from "../text";

  const { file }: { file: string } = $props();
  const app = getApp();
</script>

<button class="button primary" onclick={() => app.transfers.adopt(file)}>{t.data.adopt}</button>
<button class="button" onclick={() => app.run({ type: "adopt", file, decline: true })}>
  {t.data.decline}
</button>
