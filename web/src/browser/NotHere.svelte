<!-- @component What the side panel shows in place of Settings. -->
<script lang="ts">
  import Dialog from "../controls/Dialog.svelte";
  import Nothing from "../inbox/Nothing.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";

  const app = getApp();
</script>

<Dialog title={t.settings.title} onclose={() => (app.panel = null)}>
  <Nothing {...t.messages.problems.browser_not_here} />
</Dialog>
