<script lang="ts">
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import { DropdownMenu } from "bits-ui";
  import type { Panel } from "../state/app.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { actions } from "./actions";
  import { shortcutLabel } from "./keys";

  const app = getApp();
  const isDesktop = !app.window.isPanel;
  const dismissed = $derived(app.live.problems.length - app.standingProblems.length);
  const modes = $derived(
    actions(app).filter(({ id, when }) => when && (id === "pin" || id === "detach")),
  );

  const newTopic = () => void app.run({ type: "new_topic", channel: app.channelName });

  function setOpen(open: boolean) {
    if (open) app.panel = "menu";
    else if (app.panel === "menu") app.panel = null;
  }
</script>

{#snippet item(label: string, onSelect: () => void, shortcut?: string)}
  <DropdownMenu.Item class="choice" {onSelect}>
    {label}
    {#if shortcut}<kbd class="muted small">{shortcut}</kbd>{/if}
  </DropdownMenu.Item>
{/snippet}

{#snippet opener(label: string, panel: Panel & string)}
  {@render item(label, () => (app.panel = panel), shortcutLabel(panel))}
{/snippet}

<DropdownMenu.Root bind:open={() => app.panel === "menu", setOpen}>
  <DropdownMenu.Trigger class="icon-button" aria-label={t.header.menu}>
    <Ellipsis size={16} />
  </DropdownMenu.Trigger>
  <!-- Unmounted outright: its own closing waits for a frame, and a hidden page gets none. -->
  {#if app.panel === "menu"}
    <DropdownMenu.Content
      class="floating menu"
      align="end"
      sideOffset={4}
      preventScroll={false}
      onCloseAutoFocus={(event) => event.preventDefault()}
    >
      {#if app.loaded}
        {@render opener(t.header.switchChannel, "channels")}
        {@render opener(t.channels.new, "new_channel")}
        {@render item(t.tasks.title, () => app.tasks.show("list"))}
        {@render item(t.tasks.new, () => app.tasks.show("new"))}
        {@render opener(t.inbox.title, "inbox")}
        {#if isDesktop}{@render opener(t.agents.title, "agents")}{/if}
        {@render opener(t.glossary.title, "glossary")}
        {@render opener(t.prompts.title, "prompts")}
        {@render opener(t.memory.title, "memory")}
        {@render opener(t.browser.title, "browser")}
        {#if isDesktop}{@render item(t.welcome.add, () => app.welcome.open())}{/if}
        <DropdownMenu.Separator class="separator" />
      {/if}
      {#if app.channel && !app.tasks.place}
        {#if !app.channel.archived && app.entries.length > 0}
          {@render item(t.channels.newTopic, newTopic)}
        {/if}
        {@render opener(t.channels.chooseMembers, "members")}
        {@render opener(t.channels.settings, "channel")}
        <DropdownMenu.Separator class="separator" />
      {/if}
      {#each modes as { id, label, run } (id)}
        {@render item(label, run, shortcutLabel(id))}
      {/each}
      {#if isDesktop}<DropdownMenu.Separator class="separator" />{/if}
      {#if dismissed > 0}
        {@render item(t.problem.showDismissed(dismissed), () => app.restoreProblems())}
      {/if}
      {#if app.loaded}
        {#if isDesktop}
          {@render opener(t.settings.title, "settings")}
          {@render opener(t.data.title, "data")}
        {/if}
        {@render opener(t.shortcuts.title, "shortcuts")}
      {/if}
      {#if isDesktop}
        {@render item(t.action.editConfiguration, () => app.tell("edit_configuration"))}
        {@render item(t.action.openLogs, () => app.tell("open_logs"))}
      {/if}
    </DropdownMenu.Content>
  {/if}
</DropdownMenu.Root>

<style>
  :global(.floating.menu) {
    min-width: 208px;
    max-height: calc(100vh - 52px);
    overflow-y: auto;
    padding: 4px;
  }
  :global(.menu .choice) {
    height: 28px;
  }
  :global(.menu .separator) {
    margin: 4px -4px;
    border-top: 1px solid var(--line);
  }
  kbd {
    margin-left: auto;
    font-family: inherit;
  }
</style>
