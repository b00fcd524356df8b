<!-- @component The whole page, and what it does as the window shows and hides it. -->
<script lang="ts">
  import { tick, untrack } from "svelte";
  import { MediaQuery } from "svelte/reactivity";
  import Archived from "../channels/Archived.svelte";
  import Composer from "../composer/Composer.svelte";
  import Queue from "../composer/Queue.svelte";
  import Conversation from "../conversation/Conversation.svelte";
  import { midnightAfter } from "../conversation/days";
  import Placeholder from "../conversation/Placeholder.svelte";
  import Banners from "../problems/Banners.svelte";
  import Failure from "../problems/Failure.svelte";
  import WaitingElsewhere from "../questions/WaitingElsewhere.svelte";
  import type { App } from "../state/app.svelte";
  import { setApp } from "../state/context";
  import { speak, spoken, t } from "../text/language.svelte";
  import NoAgents from "../welcome/NoAgents.svelte";
  import Welcome from "../welcome/Welcome.svelte";
  import { available } from "./actions";
  import Announcer from "./Announcer.svelte";
  import Edges from "./Edges.svelte";
  import Header from "./Header.svelte";
  import { isMac, isStrayTyping, shortcutOf } from "./keys";
  import { afterPaint } from "./paint";
  import Panels from "./LatePanels.svelte";

  const props: { app: App } = $props();
  const app = setApp(untrack(() => props.app));
  const systemIsDark = new MediaQuery("prefers-color-scheme: dark");
  let composer = $state<{ focus(): void }>();
  let conversation = $state<{ toEnd(): void }>();
  const greets = $derived(app.welcome.isShown);
  const showsTasks = $derived(app.tasks.place !== null && !greets);

  $effect(() => {
    const { theme } = app.live.preferences;
    const system = systemIsDark.current ? "dark" : "light";
    document.documentElement.dataset.theme = theme === "system" ? system : theme;
  });

  $effect(() => void speak(spoken(app.live.preferences.language, app.systemLanguages)));
  $effect(() => void (document.documentElement.lang = t.locale));

  $effect(() => {
    if (app.showing) return afterPaint(() => app.painted());
  });

  // A pinned or detached window stays on screen past midnight.
  $effect(() => {
    if (!app.showing) return;
    const midnight = midnightAfter(app.today);
    const turnDay = () => (app.today = Math.max(Date.now(), midnight));
    const timer = setTimeout(turnDay, midnight - Date.now());
    return () => clearTimeout(timer);
  });

  // On each showing, each change of channel, and when a panel or the greeting has let go of the focus.
  $effect(() => {
    if (!app.showing || app.panel) return;
    const [channel, greeted] = [app.channelId, greets];
    void tick().then(() => {
      if (!app.panel && channel === app.channelId && greeted === greets) composer?.focus();
    });
  });

  // A card that has been answered, or the bar of an archived channel, takes the focus away with it.
  $effect(() => {
    if (!composer || app.questions.length > 0 || !app.showing || app.panel) return;
    if (document.activeElement === document.body) composer.focus();
  });

  $effect(() => {
    if (app.channelName) app.tell({ viewing: app.viewing });
  });

  $effect(() => {
    const isSeen = app.showing && !app.window.state.behind;
    if (isSeen && !app.away && !showsTasks && app.history?.loaded && app.channel?.unread) {
      void app.client.call({ type: "mark_read", channel: app.channel.name });
    }
  });

  function onkeydown(event: KeyboardEvent) {
    if (event.defaultPrevented) return;
    if (isStrayTyping(event)) composer?.focus();
    const shortcut = shortcutOf(event);
    const action = shortcut && available(app).find(({ id }) => id === shortcut);
    if (action) action.run();
    else if (event.key !== "Escape") return;
    else if (app.panel) app.panel = null;
    else if (!app.welcome.back() && !app.tasks.back() && app.window.mode !== "detached")
      app.tell("hide");
    event.preventDefault();
  }
</script>

<svelte:window {onkeydown} />

<div class="popover">
  <Header />
  <main>
    {#if app.live.browser.automations.length > 0 && !app.away}
      {#await import("../browser/Automations.svelte") then { default: Banner }}<Banner />{/await}
    {/if}
    <WaitingElsewhere />
    <Banners />
    {#if greets}
      <Welcome />
    {:else if showsTasks}
      {#await import("../tasks/Tasks.svelte") then { default: Tasks }}<Tasks />{/await}
    {:else if app.history}
      {#key app.history}
        <Conversation
          history={app.history}
          onleave={() => composer?.focus()}
          bind:this={conversation}
        />
      {/key}
    {:else}
      <Placeholder />
    {/if}
    {#if !showsTasks}
      <div class="foot">
        {#if !app.panel || app.panel === "menu"}<Failure />{/if}
        <Queue />
        {#if !greets && app.welcome.lacksAgents}<NoAgents />{/if}
        {#if !greets && app.channel?.archived}
          <Archived />
        {:else if !app.welcome.standsAlone}
          {#if app.window.isPanel && app.channel}
            {#await import("../extension/panel/ShareTab.svelte") then { default: Share }}<Share
              />{/await}
          {/if}
          <Composer bind:this={composer} onsend={() => conversation?.toEnd()} />
        {/if}
      </div>
    {/if}
    <Announcer />
  </main>
</div>
<Panels />
<!-- macOS shapes the pointer itself. -->
{#if !isMac && !app.window.isPanel && app.window.mode !== "detached"}<Edges />{/if}

<style>
  .popover,
  main {
    display: flex;
    flex: 1;
    flex-direction: column;
    height: 100%;
    min-height: 0;
  }
  /* A hidden page is 0 x 0. Keeping its size keeps its layout, and the reader's place. */
  @media (max-width: 99px), (max-height: 99px) {
    .popover {
      width: 420px;
      height: 600px;
    }
  }
  .foot {
    display: grid;
    flex: none;
    grid-template-columns: 100%;
    gap: 8px;
    padding: 0 12px 12px;
  }
</style>
