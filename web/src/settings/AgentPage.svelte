<!-- @component One agent: its state, its memory and its log, and the ways to restart, edit or remove it. -->
<script lang="ts">
  import Avatar from "../agents/Avatar.svelte";
  import LoginMethods from "../agents/LoginMethods.svelte";
  import RestartButton from "../agents/RestartButton.svelte";
  import type { AgentEntry } from "../api/types";
  import Confirm from "../controls/Confirm.svelte";
  import Failure from "../problems/Failure.svelte";
  import Note from "../problems/Note.svelte";
  import ProblemCard from "../problems/ProblemCard.svelte";
  import { notesOn } from "../sessions/facts";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import AgentReport from "./AgentReport.svelte";
  import { getSettings } from "./settings.svelte";

  const { name }: { name: string } = $props();
  const app = getApp();
  const settings = getSettings();
  const texts = $derived(t.settings.agent);
  const status = $derived(app.live.agents.find((it) => it.name === name));
  const entry = $derived(settings.file?.agents.find(({ form }) => form.name === name));
  const runs = $derived.by(() => {
    if (!entry) return undefined;
    const { builtin, command, args, provider, model } = entry.form;
    return builtin ? [provider, model].filter(Boolean).join(" · ") : `${command} ${args}`;
  });
  /** The entry that the person is being asked about. */
  let removing = $state.raw<AgentEntry>();

  async function remove(stamp: string) {
    removing = undefined;
    const problem = await settings.change({ type: "remove_agent", name, stamp });
    if (problem) app.failure = problem;
    else if (app.panel) settings.go({ page: "agents" });
  }
</script>

{#if status}
  <div class="page">
    <div class="top">
      <Avatar {name} dot />
      <div class="grow">
        <h3 class="named one-line">{name}</h3>
        <p class="muted small" role="status">{t.agents.state[app.presence(name)]}</p>
      </div>
      <RestartButton {status} />
    </div>
    <Failure />
    {#if settings.problem}<ProblemCard problem={settings.problem} tone="warning" />{/if}
    {#if status.outdated}<p class="muted small">{t.agents.outdated}</p>{/if}
    {#if status.state === "needs_login"}
      <div class="login"><LoginMethods agent={name} methods={status.login_methods} /></div>
    {:else if status.problem}
      <ProblemCard problem={status.problem} />
    {/if}
    {#each notesOn(app, name) as problem, index (index)}<Note {problem} />{/each}
    <AgentReport {status} {runs} />
  </div>
  <div class="bar">
    <button class="button cautious" disabled={!entry} onclick={() => (removing = entry)}>
      {t.settings.askRemove}
    </button>
    <span class="grow"></span>
    <button
      class="button"
      disabled={!entry}
      onclick={() => settings.go({ page: "edit_agent", name })}
    >
      {t.settings.edit}
    </button>
  </div>
{:else}
  <p class="page muted">{t.settings.gone(name)}</p>
{/if}

{#if removing}
  <Confirm
    title={t.settings.confirmRemove(name)}
    text={removing.has_role ? `${texts.removal} ${texts.rolesCleared}` : texts.removal}
    action={t.settings.remove}
    onconfirm={() => removing && remove(removing.stamp)}
    oncancel={() => (removing = undefined)}
  />
{/if}

<style>
  div.page {
    display: flex;
    flex-direction: column;
    gap: 12px;
  }
  .top {
    --avatar: 32px;
    display: flex;
    align-items: center;
    gap: 12px;
  }
  .login {
    padding: 10px;
    border: 1px solid var(--warn-line);
    border-radius: 8px;
    background: var(--warn-fill);
  }
</style>
