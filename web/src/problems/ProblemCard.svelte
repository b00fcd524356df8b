<!-- @component A problem that needs the person, with the buttons that lead out of it. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { hasContext, type Snippet } from "svelte";
  import type { Problem } from "../api/types";
  import { IN_SETTINGS, placeOf, remedy } from "../settings/place";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { isFixedInConfiguration } from "../text/problems";
  import ProblemText from "./ProblemText.svelte";

  interface Props {
    problem: Problem;
    tone?: "error" | "warning";
    ondismiss?: () => void;
    children?: Snippet;
  }

  const { problem, tone = "error", ondismiss, children }: Props = $props();
  const app = getApp();
  const isInSettings = hasContext(IN_SETTINGS);
  const from = $derived(placeOf(app.panel));
  /** Within Settings, only a provider's form is worth a way of its own, and not from itself. */
  const place = $derived.by(() => {
    const place = remedy(problem);
    const isElsewhere = place?.page === "provider" && !from?.page.endsWith("provider");
    return place && (!isInSettings || isElsewhere) ? { ...place, from } : undefined;
  });
</script>

<div class="card {tone}">
  <ProblemText {problem}>
    {#if place && !app.window.isPanel}
      <button type="button" class="button" onclick={() => (app.panel = { settings: place })}>
        {t.settings.open}
      </button>
    {:else if isFixedInConfiguration(problem) && !app.window.isPanel}
      <button type="button" class="button" onclick={() => app.tell("edit_configuration")}>
        {t.action.editConfiguration}
      </button>
    {/if}
    {@render children?.()}
  </ProblemText>
  {#if ondismiss}
    <button class="icon-button" aria-label={t.action.dismiss} onclick={ondismiss}>
      <X size={14} />
    </button>
  {/if}
</div>

<style>
  .card {
    display: flex;
    gap: 4px;
    padding: 10px 12px;
    border: 1px solid var(--bad-line);
    border-radius: 10px;
    background: var(--bad-fill);
  }
  .warning {
    border-color: var(--warn-line);
    background: var(--warn-fill);
  }
  .icon-button {
    margin: -4px -6px -4px 0;
  }
</style>
