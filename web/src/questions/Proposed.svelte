<!-- @component One card for all these proposed definitions, of which there may be hundreds. -->
<script lang="ts">
  import type { Question } from "../api/types";

  const { questions }: { questions: Question[] } = $props();
</script>

{#await import("../glossary/Waiting.svelte") then { default: Waiting }}<Waiting
    {questions}
  />{/await}
