<!-- @component The link that lets a terminal find the `sidekicks` command. -->
<script lang="ts">
  import type { CommandLink, Problem } from "../api/types";
  import CopyButton from "../controls/CopyButton.svelte";
  import Spinner from "../controls/Spinner.svelte";
  import ProblemCard from "../problems/ProblemCard.svelte";
  import { t } from "../text";
  import { getSettings } from "./settings.svelte";

  const EXTEND_PATH = 'export PATH="$HOME/.local/bin:$PATH"';

  const settings = getSettings();
  /** Unknown until the runtime has answered. */
  let link = $state<CommandLink>();
  let problem = $state<Problem>();
  const texts = $derived(t.settings.command);
  const isAbsent = $derived(!link || link.type === "absent");

  async function set(on: boolean | null) {
    const answer = await settings.ask({ type: "link_command", on }, "link");
    [link, problem] = [answer.reply?.link ?? link, answer.problem];
  }
  void set(null);
</script>

<div class="line">
  <div class="grow">
    <span id="command-line">{texts.title}</span>
    <p class="muted small" aria-live="polite">
      {link && "path" in link ? texts.at(link.path) : texts.purpose}
    </p>
  </div>
  {#if !link && !problem}
    <Spinner />
  {:else if link?.type !== "installed"}
    <button class="button" aria-describedby="command-line" onclick={() => set(isAbsent)}>
      {isAbsent ? texts.install : t.settings.remove}
    </button>
  {/if}
</div>
{#if problem}
  <div class="below small" role="alert"><ProblemCard {problem} tone="warning" /></div>
{:else if link?.type === "off_path" || link?.type === "shadowed"}
  <div class="below small">
    <p class="muted">{link.type === "shadowed" ? texts.shadowed(link.other) : texts.offPath}</p>
    <div class="snippet">
      <code class="code grow">{EXTEND_PATH}</code>
      <CopyButton label={texts.copy} text={() => EXTEND_PATH} />
    </div>
  </div>
{/if}

<style>
  p {
    overflow-wrap: anywhere;
  }
  .below {
    padding: 0 12px 12px;
  }
  .snippet {
    display: flex;
    align-items: center;
    margin-top: 8px;
    padding: 4px 4px 4px 8px;
    border-radius: 7px;
    background: var(--fill);
  }
</style>
