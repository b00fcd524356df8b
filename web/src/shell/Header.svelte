<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import Avatar from "../agents/Avatar.svelte";
  import InboxButton from "../inbox/InboxButton.svelte";
  import SearchButton from "../palette/SearchButton.svelte";
  import { sourcesIn } from "../sources/presence";
  import { getApp } from "../state/context";
  import { lastName } from "../tasks/facts";
  import { t } from "../text";
  import Menu from "./LateMenu.svelte";
  import ModeButton from "./ModeButton.svelte";

  const AVATARS = 4;

  const app = getApp();
  const { title, detail, members } = $derived.by(() => {
    const { place, task, cast } = app.tasks;
    if (task) {
      const detail = `${lastName(task.repo)} · ${task.name}`;
      return { title: t.tasks.named(task.id), detail, members: cast };
    }
    if (place) return { title: t.tasks.title, detail: "", members: [] };
    const { cwd, agents = [] } = app.channel ?? {};
    const sources = sourcesIn(app.channel, app.live.sources);
    const asked = sources.length > 0 ? `${sources.join(", ")} · ${t.sources.readOnly}` : "";
    const detail = [cwd, asked].filter(Boolean).join(" · ");
    return { title: app.channel && `# ${app.channelName}`, detail, members: agents };
  });
  const statuses = $derived(
    members.map((name) => `${name}: ${t.agents.state[app.presence(name)]}`).join("\n"),
  );
  const unread = $derived(
    app.live.channels.some(({ name, unread }) => unread > 0 && name !== app.viewing),
  );
</script>

<header>
  <h1>
    {#if title}
      <button class="channel" aria-haspopup="dialog" onclick={() => (app.panel = "channels")}>
        <span class="one-line">{title}</span>
        <span class="unseen">{t.header.switchChannel}</span>
        <ChevronDown size={13} strokeWidth={2.25} />
        {#if unread}
          <span class="unread" role="img" aria-label={t.header.unreadElsewhere}></span>
        {/if}
      </button>
    {:else}
      {t.header.appName}
    {/if}
  </h1>
  <span class="folder muted small one-line" title={detail}>{detail}</span>
  {#if members.length > 0}
    <button
      class="members"
      aria-haspopup="dialog"
      title={statuses}
      onclick={() => (app.panel = app.window.isPanel ? "members" : "agents")}
    >
      <span class="unseen">{t.agents.title}. {statuses}</span>
      {#each members.slice(0, AVATARS) as name (name)}<Avatar {name} dot />{/each}
      {#if members.length > AVATARS}
        <span class="muted small">+{members.length - AVATARS}</span>
      {/if}
    </button>
  {/if}
  {#if app.loaded}<SearchButton /><InboxButton />{/if}
  <ModeButton />
  <Menu />
</header>

<style>
  header {
    display: flex;
    flex: none;
    align-items: center;
    gap: 4px;
    height: 48px;
    padding: 0 10px 0 16px;
    border-bottom: 1px solid var(--line);
  }
  h1 {
    min-width: 0;
    font-size: 14px;
  }
  button {
    display: flex;
    align-items: center;
    gap: 4px;
    height: 32px;
    padding: 0 6px;
    border-radius: 8px;
  }
  button:hover {
    background: var(--hover);
  }
  .channel {
    max-width: calc(100% + 6px);
    margin-left: -6px;
  }
  .unread {
    flex: none;
    width: 7px;
    height: 7px;
    border-radius: 50%;
    background: var(--accent-text);
  }
  .folder {
    flex: 1;
  }
  .members {
    flex: none;
    gap: 6px;
    white-space: nowrap;
  }
</style>
