<!-- @component What the forms share: Test and its result, Save, and the ways out of a conflict. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import type { Snippet } from "svelte";
  import type { Problem, TestResult } from "../api/types";
  import Spinner from "../controls/Spinner.svelte";
  import ProblemCard from "../problems/ProblemCard.svelte";
  import type { SourceReplied } from "../sources/requests";
  import { t } from "../text";
  import { getSettings, type FormRequest } from "./settings.svelte";

  type Action = "test" | "save";
  type Result = TestResult | SourceReplied<"tested">;

  interface Props {
    request: (action: Action) => FormRequest;
    /** Makes the form's changes apply to the entry as it was last read. */
    rebase: () => void;
    onsaved: () => void;
    /** Gives the changes up, and then leaves the form or opens it anew. */
    discard: (then: "leave" | "reopen") => void;
    children: Snippet;
  }

  const { request, rebase, onsaved, discard, children }: Props = $props();
  const settings = getSettings();
  /** The latest attempt. It holds for the form only as long as that is the same. */
  let attempt = $state.raw<{
    action: Action;
    sent: string;
    problem?: Problem;
    result?: Result;
  }>();
  const current = $derived(JSON.stringify(request("test")));
  const { action, problem, result } = $derived({ ...(attempt?.sent === current ? attempt : {}) });
  const isBusy = $derived(action !== undefined && !problem && !result);
  const isDoubtful = $derived(result?.type === "listed" && result.unlisted !== null);
  let isSaving = false;

  async function run(action: Action) {
    if (isSaving) return;
    const began = (attempt = { action, sent: current });
    if (action === "test") {
      const outcome = await settings.test(request(action));
      if (attempt === began) attempt = { ...began, ...outcome };
      return;
    }
    isSaving = true;
    const problem = await settings.change(request(action));
    isSaving = false;
    if (problem) attempt = { action, sent: current, problem };
    else onsaved();
  }

  /** Shows why something else that the form asked for failed. */
  export function fail(problem: Problem) {
    attempt = { action: "test", sent: current, problem };
  }

  async function insist() {
    const again = action ?? "test";
    await settings.read();
    if (settings.file) rebase();
    await run(again);
  }

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    void run("save");
  }

  function verdict(result: Result): string {
    const texts = t.settings.test;
    if (result.type === "tested") return t.sources.tested(result.server, result.tables);
    if (result.type === "local") return result.downloaded ? texts.downloaded : texts.toDownload;
    if (result.type === "listed") {
      return result.unlisted
        ? texts.unlisted(result.unlisted)
        : texts.listed(result.models.ids.length);
    }
    const time = {
      style: "unit",
      unit: "second",
      unitDisplay: "long",
      maximumSignificantDigits: 2,
    } as const;
    return texts.handshake((result.milliseconds / 1000).toLocaleString(t.locale, time));
  }
</script>

<form {onsubmit} novalidate>
  <div class="page stack">{@render children()}</div>
  <div class={{ outcome: action }} aria-live="polite">
    {#if problem}
      <ProblemCard {problem}>
        {#if problem.code === "setting_conflict"}
          <button type="button" class="button" onclick={insist}>{t.settings.keepMine}</button>
          <button type="button" class="button" onclick={() => discard("reopen")}>
            {t.settings.takeTheirs}
          </button>
        {/if}
      </ProblemCard>
    {:else if result}
      <p class={["verdict", { doubtful: isDoubtful }]}>
        {#if isDoubtful}<TriangleAlert size={14} />{:else}<Check size={14} />{/if}{verdict(result)}
      </p>
      {#if result.type === "tested" && result.warning}
        <ProblemCard problem={result.warning} tone="warning" />
      {/if}
    {:else if isBusy}
      <p class="waiting">
        <Spinner />{action === "test" ? t.settings.test.running : t.settings.saving}
      </p>
    {/if}
  </div>
  <div class="bar">
    <button type="button" class="button" onclick={() => isBusy || run("test")}>
      {t.settings.test.run}
    </button>
    <span class="grow"></span>
    <button type="button" class="button" onclick={() => discard("leave")}>{t.action.cancel}</button>
    <button class="button primary">{t.channels.save}</button>
  </div>
</form>

<style>
  form {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
  .outcome {
    flex: none;
    max-height: 45%;
    padding: 12px 16px 0;
    overflow-y: auto;
    border-top: 1px solid var(--line);
  }
  form .outcome + .bar {
    border: 0;
  }
  .verdict {
    display: flex;
    gap: 8px;
  }
  .verdict:not(:last-child) {
    margin-bottom: 8px;
  }
  .verdict :global(svg) {
    margin-top: 3px;
    color: var(--good);
  }
  .doubtful :global(svg) {
    color: var(--warn);
  }
</style>
