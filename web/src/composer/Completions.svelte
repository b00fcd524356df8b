<!-- @component Over the composer: the members, files, commands or prompts that the typed word may become. -->
<script lang="ts">
  import Bookmark from "@lucide/svelte/icons/bookmark";
  import FileIcon from "@lucide/svelte/icons/file";
  import Users from "@lucide/svelte/icons/users";
  import AgentLabel from "../agents/AgentLabel.svelte";
  import type { Highlight } from "../controls/highlight.svelte";
  import Options from "../controls/Options.svelte";
  import Spinner from "../controls/Spinner.svelte";
  import { ALL } from "../mentions/mentions";
  import { Opening } from "../sessions/opening.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { named } from "../text/names";
  import { wording } from "../text/problems";
  import type { Completion, Offer } from "./offer";

  interface Props {
    offer: Offer;
    /** Whose commands these are. */
    agent: string | undefined;
    /** Not all of the channel's folder was looked through. */
    isCut: boolean;
    highlight: Highlight;
    onpick: (item: Completion) => void;
  }

  const { offer, agent, isCut, highlight, onpick }: Props = $props();
  const app = getApp();
  const isSlash = $derived(offer.sign === "/");
  const commandsOf = $derived(isSlash ? agent : undefined);
  const opening = new Opening(app, () => commandsOf);
  const has = (kind: Completion["kind"]) => offer.items.some((item) => item.kind === kind);
  const label = $derived.by(() => {
    if (isSlash) return agent && has("command") ? t.composer.commands(agent) : t.prompts.title;
    return has("file") ? t.writing.membersAndFiles : t.composer.mentions;
  });
  const lacksCommands = $derived(offer.bare && !has("command") ? commandsOf : undefined);

  $effect(() => {
    if (isSlash) void app.prompts.read();
  });
</script>

{#if offer.items.length > 0 || lacksCommands || isCut}
  <div class="floating offer">
    {#if offer.items.length > 0}
      <Options id="completions" {label} items={offer.items} {highlight} {onpick}>
        {#snippet children({ kind, name, hint, description, text }: Completion)}
          {#if kind === "file"}
            {const cut = $derived(name.lastIndexOf("/"))}
            <span class="icon muted"><FileIcon size={14} /></span>
            <span class="name one-line">{name.slice(cut + 1)}</span>
            <span class="about muted small one-line" title={name}>{name.slice(0, cut + 1)}</span>
          {:else if kind === "prompt"}
            <span class="name one-line">/{name}</span>
            <span class="about command muted small one-line">{text.slice(0, 200)}</span>
            <Bookmark size={12} class="muted" role="img" aria-label={t.prompts.one} />
          {:else if kind === "command"}
            <span class="name one-line">/{name} <span class="hint muted">{hint}</span></span>
            <span class="about command muted small one-line" title={description}>
              {description}
            </span>
          {:else if name === ALL}
            <span class="icon all"><Users size={13} /></span>
            <span class="name">@{ALL}</span>
            <span class="about muted small one-line">{t.composer.everyone}</span>
          {:else}
            <AgentLabel {name} />
          {/if}
        {/snippet}
      </Options>
    {/if}
    {#if isCut}
      <p class="status muted small" role="status">{t.writing.largeFolder}</p>
    {:else if lacksCommands}
      <p class="status muted" role="status">
        {#if opening.pending}
          <Spinner />{t.session.opening(named(lacksCommands))}
        {:else if opening.problem}
          <span class="named">{wording(opening.problem).title}</span>
        {:else}
          {t.composer.noCommands(named(lacksCommands))}
        {/if}
      </p>
    {/if}
  </div>
{/if}

<style>
  .offer {
    --behind: var(--raised);
    position: absolute;
    inset: auto 0 calc(100% + 6px);
    display: flex;
    flex-direction: column;
    max-height: 200px;
  }
  .status {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 10px 12px;
  }
  .status:not(:first-child) {
    border-top: 1px solid var(--line);
  }
  .name {
    max-width: 65%;
    font-weight: 500;
  }
  .hint {
    font-weight: 400;
  }
  .about {
    flex: 1;
  }
  .command {
    text-align: right;
  }
  .icon {
    display: grid;
    place-items: center;
    width: 20px;
    height: 20px;
    margin-right: 2px;
  }
  .all {
    border-radius: 30%;
    background: var(--line);
  }
</style>
