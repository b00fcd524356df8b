<!-- @component What was found on this computer, and the other ways to an agent. -->
<script lang="ts">
  import Bot from "@lucide/svelte/icons/bot";
  import Cloud from "@lucide/svelte/icons/cloud";
  import KeyRound from "@lucide/svelte/icons/key-round";
  import Laptop from "@lucide/svelte/icons/laptop";
  import SquareTerminal from "@lucide/svelte/icons/square-terminal";
  import type { AgentPick, FoundProgram, Survey } from "../api/types";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import Offer from "./Offer.svelte";
  import ServerOffer from "./ServerOffer.svelte";

  const { survey }: { survey: Survey } = $props();
  const app = getApp();
  const { welcome } = app;
  const { programs, servers, local } = $derived(survey);
  const hasFound = $derived(programs.length + servers.length > 0);
  const firstReady = $derived(programs.find(({ adapter }) => adapter === null));

  function describe({ name, title, agent, adapter }: FoundProgram) {
    const { installing } = app.live.setup;
    if (installing?.name === name) {
      const run = () => void app.run({ type: "cancel_install" });
      const action = { text: t.action.cancel, label: t.action.cancel, run, isAlwaysOn: true };
      return { detail: t.welcome.installing(installing.packages), action };
    }
    const run = () => void welcome.pick({ type: "program", name });
    if (adapter !== null) {
      const action = { text: t.welcome.install, label: t.welcome.installFor(title), run };
      return { detail: t.welcome.needsAdapter, action };
    }
    const action = { text: t.welcome.chat, label: t.welcome.chatWith(title), run };
    return { detail: agent === null ? t.welcome.installed : t.welcome.ready(agent), action };
  }

  /** A way that leads to a form of Settings. */
  function form(kind: "builtin" | "command") {
    const texts = t.settings.offers;
    const run = () => (app.panel = { settings: { page: `new_${kind}` } });
    const action = { text: texts.setUp, label: texts.setUpOne(texts[kind]), run };
    return { title: texts[kind], detail: texts[`${kind}Detail`], action };
  }
</script>

<div>
  <div class="label small">
    <h3 class="muted">{t.welcome.found}</h3>
    <button class="text-button" onclick={() => welcome.look()}>
      {#if welcome.looking}{t.welcome.stillLooking}{:else}{t.welcome.lookAgain}{/if}
    </button>
  </div>
  <ul class="rows">
    {#each programs as program (program.name)}
      <Offer
        Icon={Bot}
        isSuggested={!welcome.asked && program === firstReady}
        title={program.title}
        owns={(pick: AgentPick) => pick.type === "program" && pick.name === program.name}
        {...describe(program)}
      />
    {/each}
    {#each servers as server (server.name)}<ServerOffer {server} />{/each}
    {#if !hasFound}<li class="nothing muted small">{t.welcome.nothing}</li>{/if}
  </ul>
</div>

<div>
  <h3 class="label muted small">{t.welcome.others}</h3>
  <ul class="rows">
    {#if local}
      <Offer
        Icon={Laptop}
        isSuggested={!welcome.asked && !hasFound}
        title={t.welcome.local.title}
        detail={local.downloaded
          ? t.welcome.local.downloaded(local.title)
          : t.welcome.local.download(local.title, local.size)}
        owns={(pick: AgentPick) => pick.type === "local"}
        action={{
          text: t.welcome.chat,
          label: t.welcome.local.label,
          run: () => void welcome.pick({ type: "local" }),
        }}
      />
    {/if}
    <Offer
      Icon={KeyRound}
      title={t.welcome.key.offer}
      detail={t.welcome.key.detail}
      action={{
        text: t.welcome.key.action,
        label: t.welcome.key.label,
        run: () => (welcome.keyStep = { provider: "" }),
      }}
    />
    <Offer Icon={Cloud} {...form("builtin")} />
    <Offer Icon={SquareTerminal} {...form("command")} />
  </ul>
</div>

<style>
  .label {
    display: flex;
    justify-content: space-between;
    margin-bottom: 8px;
  }
  h3 {
    font-weight: 500;
  }
  .nothing {
    padding: 12px;
  }
</style>
