<!-- @component The dialog that is open over the conversation, if any. -->
<script lang="ts">
  import ContinueDialog from "../agents/ContinueDialog.svelte";
  import ChannelForm from "../channels/ChannelForm.svelte";
  import ChannelSettings from "../channels/ChannelSettings.svelte";
  import ChannelSwitcher from "../channels/ChannelSwitcher.svelte";
  import { glossaryTab } from "../glossary/place";
  import Inbox from "../inbox/Inbox.svelte";
  import Palette from "../palette/Palette.svelte";
  import PromptsDialog from "../prompts/PromptsDialog.svelte";
  import SessionDialog from "../sessions/SessionDialog.svelte";
  import { placeOf } from "../settings/place";
  import { getApp } from "../state/context";

  const app = getApp();
  const detailed = $derived(typeof app.panel === "object" ? app.panel : null);
  let suggestedName = $state("");

  $effect(() => {
    if (app.panel !== "new_channel") suggestedName = "";
  });

  function oncreate(name: string) {
    suggestedName = name;
    app.panel = "new_channel";
  }
</script>

{#if app.panel === "channels"}
  <ChannelSwitcher {oncreate} />
{:else if app.panel === "palette"}
  <Palette {oncreate} />
{:else if app.panel === "shortcuts"}
  {#await import("./ShortcutSheet.svelte") then { default: Sheet }}<Sheet />{/await}
{:else if app.panel === "data"}
  {#await import("../data/DataDialog.svelte") then { default: DataDialog }}<DataDialog />{/await}
{:else if app.panel === "new_channel"}
  <ChannelForm {suggestedName} />
{:else if app.panel === "members" && app.channel}
  <ChannelForm channel={app.channel} />
{:else if app.panel === "browser"}
  {#await import("../browser/Activity.svelte") then { default: Activity }}<Activity />{/await}
{:else if placeOf(app.panel) && app.window.isPanel}
  {#await import("../browser/NotHere.svelte") then { default: NotHere }}<NotHere />{/await}
{:else if placeOf(app.panel)}
  {#await import("../settings/Settings.svelte") then { default: Settings }}<Settings />{/await}
{:else if app.panel === "channel" && app.channel}
  {#key app.channelId}<ChannelSettings channel={app.channel} />{/key}
{:else if app.panel === "memory"}
  {#await import("../memory/MemoryDialog.svelte") then { default: Memory }}<Memory />{/await}
{:else if app.panel === "prompts"}
  <PromptsDialog />
{:else if glossaryTab(app.panel)}
  {#await import("../glossary/GlossaryDialog.svelte") then { default: Glossary }}<Glossary
    />{/await}
{:else if app.panel === "inbox"}
  <Inbox />
{:else if detailed && "session" in detailed}
  <SessionDialog first={detailed.session} />
{:else if detailed && "handOver" in detailed}
  <ContinueDialog handOver={detailed.handOver} />
{/if}
