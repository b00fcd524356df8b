<!-- @component The log of what agents did in the browser, newest first. -->
<script lang="ts">
  import type { BrowserEntry, Problem } from "../api/types";
  import Dialog from "../controls/Dialog.svelte";
  import Fold from "../controls/Fold.svelte";
  import Spinner from "../controls/Spinner.svelte";
  import Nothing from "../inbox/Nothing.svelte";
  import ProblemCard from "../problems/ProblemCard.svelte";
  import { exactly } from "../questions/exactly";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { named } from "../text/names";
  import { moment } from "../text/time";

  /** Entries read at first, and added by each "Show earlier". */
  const PAGE = 50;

  const app = getApp();
  let log = $state.raw<{ entries: BrowserEntry[]; asked: number }>();
  let problem = $state.raw<Problem>();

  async function load(limit: number) {
    const outcome = await app.client.call({ type: "browser", request: { type: "log", limit } });
    problem = outcome.problem;
    if (typeof outcome.reply === "object" && "browser_log" in outcome.reply) {
      log = { entries: outcome.reply.browser_log.reverse(), asked: limit };
    }
  }
  void load(PAGE);

  function facts({ agent, automated, page, at }: BrowserEntry): string {
    const site = page?.split("/")[2];
    return [automated && t.browser.automated, named(agent), site, moment(at)]
      .filter(Boolean)
      .join(" · ");
  }
</script>

<Dialog title={t.browser.title} onclose={() => (app.panel = null)}>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (It scrolls, which must work by keyboard.) -->
  <div class="page" tabindex="0" role="group" aria-label={t.browser.title}>
    {#if log?.entries.length}
      <ul class="rows">
        {#each log.entries as entry, index (index)}
          <li class="selectable">
            <p>{t.browser.action[entry.action]} {exactly(entry.target)}</p>
            {#if entry.value}<p class="small one-line" title={entry.value}>
                {exactly(entry.value)}
              </p>{/if}
            <p class="muted small">
              <span data-outcome={entry.outcome}>{t.browser.outcome[entry.outcome]}</span>
              · {facts(entry)}
            </p>
            {#if entry.reason && entry.outcome !== "refused"}
              <Fold label={t.problem.details}>
                <pre class="verbatim">{exactly(entry.reason)}</pre>
              </Fold>
            {/if}
          </li>
        {/each}
      </ul>
    {/if}
    {#if problem}
      <div role="alert">
        <ProblemCard {problem}>
          <button class="button" onclick={() => load(log?.asked ?? PAGE)}>
            {t.action.tryAgain}
          </button>
        </ProblemCard>
      </div>
    {:else if !log}
      <p class="loading muted" role="status"><Spinner />{t.settings.loading}</p>
    {:else if log.entries.length === 0}
      <Nothing title={t.browser.none} hint={t.browser.noneHint} />
    {:else if log.entries.length === log.asked}
      {const more = $derived(log.asked + PAGE)}
      <button class="text-button" onclick={() => load(more)}>{t.browser.older}</button>
    {/if}
  </div>
</Dialog>

<style>
  .page {
    display: grid;
    grid-template-columns: 100%;
    grid-auto-rows: max-content;
    gap: 12px;
    padding: 12px;
    overflow-y: auto;
    outline-offset: -2px;
  }
  li {
    padding: 6px 8px 8px;
    overflow-wrap: anywhere;
  }
  [data-outcome] {
    font-weight: 500;
  }
  [data-outcome="done"] {
    color: var(--good);
  }
  [data-outcome="failed"],
  [data-outcome="refused"] {
    color: var(--bad);
  }
  .loading {
    display: flex;
    justify-content: center;
    align-items: center;
    gap: 8px;
    padding: 40px;
  }
</style>
