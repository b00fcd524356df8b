<!-- @component Settings: its tabs, and the pages under them. -->
<script lang="ts">
  import { setContext, untrack } from "svelte";
  import Dialog from "../controls/Dialog.svelte";
  import Tabs from "../controls/Tabs.svelte";
  import Failure from "../problems/Failure.svelte";
  import ProblemCard from "../problems/ProblemCard.svelte";
  import Audit from "../sources/Audit.svelte";
  import SourceEditor from "../sources/SourceEditor.svelte";
  import SourceList from "../sources/SourceList.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import AgentEditor from "./AgentEditor.svelte";
  import AgentList from "./AgentList.svelte";
  import AgentPage from "./AgentPage.svelte";
  import FreshFile from "./FreshFile.svelte";
  import General from "./General.svelte";
  import LocalModels from "./LocalModels.svelte";
  import { IN_SETTINGS, placeOf, TABS, type Place, type Tab } from "./place";
  import ProviderEditor from "./ProviderEditor.svelte";
  import ProviderList from "./ProviderList.svelte";
  import { setSettings, Settings } from "./settings.svelte";
  import "./settings.css";

  const app = getApp();
  const settings = setSettings(new Settings(app));
  setContext(IN_SETTINGS, true);
  const place: Place = $derived(placeOf(app.panel) ?? { page: "general" });
  const { page, name = "" } = $derived(place);
  const chosen = $derived(TABS.find((it) => it === page));
  const view = $derived(chosen ? "tabs" : `${page} ${name}`);
  const title = $derived.by(() => {
    if (page === "edit_agent" || page === "provider" || page === "source")
      return t.settings.editOf(name);
    if (page === "new_source") return t.sources.add;
    if (page === "audit") return t.sources.audit;
    if (page === "new_provider") return t.settings.providers.add;
    if (page === "agent") return t.settings.agent.title;
    return chosen ? t.settings.title : t.welcome.add;
  });
  /** Changes when the file may have, short of an edit that no other part of the page would show. */
  const occasion = $derived(
    JSON.stringify([
      place,
      app.showing,
      app.away,
      app.agentNames,
      app.live.problems,
      app.live.sources,
    ]),
  );

  $effect(() => {
    if (occasion) untrack(() => void settings.read());
  });
</script>

<Dialog
  {title}
  tall
  onclose={() => (app.panel = null)}
  onback={chosen ? undefined : () => settings.back()}
>
  {#key view}
    <div class="settings" tabindex="-1" data-autofocus {@attach (it: HTMLElement) => it.focus()}>
      {#if chosen}
        <Tabs names={TABS} bind:chosen={() => chosen, (page) => settings.go({ page })}>
          {#snippet tab(name: Tab)}{t.settings.tabs[name]}{/snippet}
          <div class="stack">
            <Failure />
            {#if settings.problem}
              <div role="alert"><ProblemCard problem={settings.problem} tone="warning" /></div>
            {/if}
            {#if page === "general"}<General />
            {:else if page === "agents"}<AgentList />
            {:else if page === "providers"}<ProviderList />
            {:else if page === "sources"}<SourceList />
            {:else}<LocalModels />{/if}
          </div>
        </Tabs>
      {:else if page === "agent"}
        <AgentPage {name} />
      {:else if page === "audit"}
        <Audit />
      {:else}
        <FreshFile>
          {#snippet children(file, reopen)}
            {#if page === "provider" || page === "new_provider"}
              <ProviderEditor {file} {place} {reopen} />
            {:else if page === "source" || page === "new_source"}
              <SourceEditor {place} {reopen} />
            {:else}
              <AgentEditor {file} {place} {reopen} />
            {/if}
          {/snippet}
        </FreshFile>
      {/if}
    </div>
  {/key}
</Dialog>
