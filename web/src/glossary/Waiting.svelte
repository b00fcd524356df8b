<!-- @component Stands for proposed definitions among the questions, and leads to their review. -->
<script lang="ts">
  import type { Question } from "../api/types";
  import { getApp } from "../state/context";
  import { t } from "../text";

  const NAMED = 12;

  const { questions }: { questions: Question[] } = $props();
  const app = getApp();
  const heading = $derived(t.glossary.waiting(questions.length));
  const terms = $derived(questions.slice(0, NAMED).map(({ term }) => term));
</script>

<div class="card" role="group" aria-label={heading}>
  <div>
    <p><strong>{heading}</strong></p>
    <p class="muted small one-line">{terms.join(", ")}</p>
  </div>
  <button class="button primary" onclick={() => (app.panel = "proposals")}>
    {t.glossary.review}
  </button>
</div>

<style>
  .card {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
    gap: 12px;
    padding: 12px;
    border: 1px solid var(--warn-line);
    border-radius: 10px;
    background: var(--warn-fill);
  }
</style>
