<!-- @component What an agent runs, its memory and its log. It is asked for only while it is on screen. -->
<script lang="ts">
  import { tick } from "svelte";
  import type { AgentStatus, LogOrigin } from "../api/types";
  import { plainOutput } from "../parts/plain";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { wording } from "../text/problems";
  import { bytes } from "../text/usage";
  import { getSettings, type Answer } from "./settings.svelte";

  const REFRESH_MS = 2000;
  const SIGNS: Record<LogOrigin, string> = { sent: "→", received: "←", stderr: "!", life: "•" };

  const { status, runs }: { status: AgentStatus; runs?: string } = $props();
  const app = getApp();
  const settings = getSettings();
  let answer = $state.raw<Answer<"report">>();
  let log = $state<HTMLElement>();
  const texts = $derived(t.settings.agent);
  const { name, state: phase } = $derived(status);
  const report = $derived(answer?.reply);
  const clock = $derived(new Intl.DateTimeFormat(t.locale, { timeStyle: "medium", hour12: false }));

  $effect(() => {
    const asked = { name, phase, isOver: !app.showing };
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function refresh() {
      const got = await settings.ask({ type: "inspect_agent", name: asked.name }, "report");
      if (asked.isOver) return;
      timer = setTimeout(() => void refresh(), REFRESH_MS);
      const isAtEnd = !log || log.scrollHeight - log.scrollTop - log.clientHeight < 8;
      // Someone who has scrolled back is reading, and the lines must not move.
      answer = isAtEnd || !got.reply ? got : { reply: { ...got.reply, log: report?.log ?? [] } };
      if (isAtEnd) void tick().then(() => log?.scrollTo(0, log.scrollHeight));
    }
    if (!asked.isOver) void refresh();
    return () => {
      asked.isOver = true;
      clearTimeout(timer);
    };
  });
</script>

<dl>
  {#if runs}
    <dt class="muted">{texts.runs}</dt>
    <dd class="code one-line selectable" title={runs}>{runs}</dd>
  {/if}
  <dt class="muted">{texts.memory}</dt>
  <dd>
    {#if !report}…
    {:else if report.processes === 0}{texts.notRunning}
    {:else}{texts.memoryOf(bytes(report.memory), report.processes)}{/if}
  </dd>
</dl>

<section>
  <div class="title">
    <h3 id="agent-log" class="heading grow">{texts.log}</h3>
    <button class="text-button small" onclick={() => app.tell("open_logs")}>
      {t.action.openLogs}
    </button>
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div class="log selectable" role="group" aria-labelledby="agent-log" tabindex="0" bind:this={log}>
    {#each report?.log ?? [] as { at, origin, text, count }, index (index)}
      <p>
        <time class="muted" datetime={at}>{clock.format(new Date(at))}</time>
        <span class="muted" role="img" aria-label={texts.origin[origin]}>{SIGNS[origin]}</span>
        <span class={["verbatim", origin]}>{plainOutput(text)}{count > 1 ? ` ×${count}` : ""}</span>
      </p>
    {:else}
      <div class="muted small">
        {#if answer?.problem}{wording(answer.problem).title}
        {:else}{report ? texts.noLog : t.settings.loading}{/if}
      </div>
    {/each}
  </div>
</section>

<style>
  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 4px 16px;
  }
  section {
    display: flex;
    flex: 1 0 128px;
    flex-direction: column;
  }
  .title {
    display: flex;
    align-items: baseline;
  }
  .log {
    flex: 1 1 0px;
    padding: 8px;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--sunken);
  }
  p {
    display: grid;
    grid-template-columns: auto 8px 1fr;
    gap: 8px;
    font: 11px / 16px var(--mono);
  }
  .stderr {
    color: var(--warn);
  }
</style>
