<!-- @component Opens a form on the file as it is now. Later readings leave that form alone. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Spinner from "../controls/Spinner.svelte";
  import ProblemCard from "../problems/ProblemCard.svelte";
  import { t } from "../text";
  import { getSettings, type Replied } from "./settings.svelte";

  const { children }: { children: Snippet<[Replied<"file">, () => void]> } = $props();
  const settings = getSettings();
  let file = $state.raw<Replied<"file"> | null>(null);
  let isRead = $state(false);

  function reopen() {
    [file, isRead] = [null, false];
    void settings.read().then(() => (isRead = true));
  }
  reopen();

  $effect(() => {
    if (isRead) file ??= settings.file;
  });
</script>

{#if file}
  {@render children(file, reopen)}
{:else if isRead && settings.problem}
  <div class="page" role="alert"><ProblemCard problem={settings.problem} /></div>
{:else}
  <div class="page"><p class="waiting" role="status"><Spinner />{t.settings.loading}</p></div>
{/if}
