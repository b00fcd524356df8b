<!-- @component What is wrong with the connection, the configuration, the desktop or a Stop. -->
<script lang="ts">
  import RestartButton from "../agents/RestartButton.svelte";
  import { isStillRunning } from "../agents/status";
  import type { Problem } from "../api/types";
  import AdoptButtons from "../data/AdoptButtons.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import ProblemCard from "./ProblemCard.svelte";

  const app = getApp();
  // An empty conversation says how to add an agent by itself.
  const problems = $derived(
    app.standingProblems.filter(({ code }) => code !== "no_agents" || app.entries.length > 0),
  );
  const unstopped = $derived(app.live.agents.filter(isStillRunning));

  /** The notice of a recovery outlasts the runtime, until it is put away there too. */
  function dismiss(problem: Problem) {
    app.dismiss(problem);
    if (/^store_(lost|restored)/.test(problem.code)) {
      void app.run({ type: "backup", request: { type: "dismiss" } });
    }
  }
</script>

{#if app.away ?? problems.length + unstopped.length > 0}
  <section aria-label={t.problem.list}>
    <div role="alert">
      {#if app.away}
        <ProblemCard problem={app.away}>
          <button class="button" onclick={() => app.tell("reconnect")}>{t.action.reconnect}</button>
          {#if !app.window.isPanel}<button class="button" onclick={() => app.tell("open_logs")}>
              {t.action.openLogs}
            </button>{/if}
        </ProblemCard>
      {:else}
        {#each unstopped as status (status.name)}
          {#if status.problem}<ProblemCard problem={status.problem} tone="warning">
              <RestartButton {status} />
            </ProblemCard>{/if}
        {/each}
        {#each problems as problem, index (index)}
          <ProblemCard {problem} tone="warning" ondismiss={() => dismiss(problem)}>
            {#if problem.code === "history_left"}<AdoptButtons
                file={problem.params.file ?? ""}
              />{/if}
          </ProblemCard>
        {/each}
      {/if}
    </div>
  </section>
{/if}

<style>
  section {
    flex: none;
    max-height: 36%;
    padding: 8px 12px;
    overflow-y: auto;
    border-bottom: 1px solid var(--line);
  }
  div {
    display: grid;
    grid-template-columns: 100%;
    gap: 8px;
  }
</style>
