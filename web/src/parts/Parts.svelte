<!-- @component The pieces of a reply, in the order in which they came. -->
<script lang="ts">
  import type { Part, TurnPhase } from "../api/types";
  import Fold from "../controls/Fold.svelte";
  import LongText from "../controls/LongText.svelte";
  import Markdown from "../markdown/Markdown.svelte";
  import Note from "../problems/Note.svelte";
  import LateResult from "../results/LateResult.svelte";
  import { t } from "../text";
  import { groupParts } from "./groups";
  import Picture from "./Picture.svelte";
  import Plan from "./Plan.svelte";
  import Terminal from "./Terminal.svelte";
  import ToolCall from "./ToolCall.svelte";

  /** `phase` is `null` unless the parts are known to be still arriving. */
  const { parts, phase }: { parts: Part[]; phase: TurnPhase | null } = $props();
  const live = $derived(phase !== null);
  const groups = $derived(groupParts(parts));
</script>

{#snippet markdown(text: string)}<Markdown {text} growing={live} />{/snippet}

{#each groups as group, index (index)}
  {#if group.type === "text"}
    <div class="selectable">
      <LongText text={group.text} name="text {index}" children={markdown} />
    </div>
  {:else if group.type === "thought"}
    {const thinking = $derived(live && index === groups.length - 1)}
    <Fold
      label={thinking ? t.conversation.thinking : t.conversation.thought}
      name="thought {index}"
    >
      <div class="thought muted selectable"><LongText text={group.text} children={markdown} /></div>
    </Fold>
  {:else if group.type === "tools"}
    <ul class="rows">
      {#each group.tools as tool, place (place)}
        {#if tool.type === "tool"}
          <ToolCall call={tool} {phase} name="tool {index} {place}" />
        {:else}
          <Terminal terminal={tool} {live} name="tool {index} {place}" />
        {/if}
      {/each}
    </ul>
  {:else if group.type === "plan"}
    <Plan steps={group.steps} working={live && phase?.type !== "waiting"} />
  {:else if group.type === "query"}
    <LateResult result={group} name="query {index}" />
  {:else if group.type === "image"}
    <Picture image={group} />
  {:else if group.type === "note"}
    <Note problem={group.problem} />
  {/if}
{/each}

<style>
  .thought {
    margin: 4px 0 0 3px;
    padding-left: 10px;
    border-left: 1px solid var(--line-strong);
  }
</style>
