<!-- @component Asks before a message is deleted, and says who will still remember it. -->
<script lang="ts">
  import { dialogs } from "../shell/dialogs.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";

  const { ondeleted }: { ondeleted: () => void } = $props();
  const app = getApp();
  const { actions } = app;

  $effect(() => {
    const isStale = actions.deleting && !actions.isAtHand(actions.deleting);
    if (!app.showing || app.panel || isStale) actions.deleting = null;
  });

  async function onconfirm() {
    if (actions.deleting) await actions.delete(actions.deleting);
    ondeleted();
  }
</script>

{#if actions.deleting && dialogs.loaded}
  <dialogs.loaded.Confirm
    title={t.reading.deleteTitle}
    text={t.reading.deleteText}
    action={t.reading.deleteConfirm}
    {onconfirm}
    oncancel={() => (actions.deleting = null)}
  />
{/if}
