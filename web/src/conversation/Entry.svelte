<!-- @component A message or a live turn. A turn that ends keeps its elements. -->
<script lang="ts">
  import Attached from "../attachments/Attached.svelte";
  import { keepUnder } from "../controls/kept.svelte";
  import LongText from "../controls/LongText.svelte";
  import Mentions from "../mentions/Mentions.svelte";
  import { getApp } from "../state/context";
  import { isTurn, words, type Entry } from "../state/entries";
  import { t } from "../text";
  import Actions from "./Actions.svelte";
  import Divider from "./Divider.svelte";
  import Editor from "./Editor.svelte";
  import Reply from "./Reply.svelte";

  const { entry }: { entry: Entry } = $props();
  const role = $derived(isTurn(entry) ? "agent" : entry.role);
  const app = getApp();
  const isEdited = $derived(app.actions.edits.has(entry.id));
  keepUnder(() => entry.id);
</script>

<article
  tabindex="-1"
  class={{ isEdited }}
  data-message={entry.id}
  data-role={role}
  data-status={isTurn(entry) ? "live" : entry.status}
  aria-label={role === "user" ? t.conversation.you : isTurn(entry) ? entry.agent : entry.author}
>
  {#if role === "agent"}
    <Reply {entry} />
  {:else if isEdited}
    <Editor {entry} />
  {:else if role === "user"}
    <Attached parts={entry.parts} />
    <LongText text={words(entry.parts)} name="text">
      {#snippet children(text)}
        <p class="verbatim selectable" dir="auto"><Mentions {text} /></p>
      {/snippet}
    </LongText>
    <Actions {entry} />
  {:else}
    {#each entry.parts as part, index (index)}
      {#if part.type === "note"}
        <Divider problem={part.problem} />
      {:else if part.type === "text"}
        <Divider problem={{ code: "other", params: {}, details: part.text }} />
      {/if}
    {/each}
  {/if}
</article>

<style>
  article {
    border-radius: 4px;
    outline-offset: 4px;
  }
  article:focus:not(:focus-visible) {
    outline: 0;
  }
  [data-role="user"]:not(.isEdited) {
    position: relative;
    outline-offset: 1px;
    align-self: flex-end;
    max-width: calc(100% - 76px);
    padding: 7px 12px;
    border-radius: 14px;
    background: var(--fill);
  }
</style>
