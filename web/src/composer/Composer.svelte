<script lang="ts">
  import { flushSync } from "svelte";
  import Intake from "../attachments/Intake.svelte";
  import Tray from "../attachments/Tray.svelte";
  import { Highlight } from "../controls/highlight.svelte";
  import { recipients } from "../mentions/mentions";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import Completions from "./Completions.svelte";
  import ComposerBar from "./ComposerBar.svelte";
  import { FileSearch } from "./files.svelte";
  import { fileQueryAt, offerAt, type Completion } from "./offer";

  /** More than enough to fill the field at its tallest. */
  const MEASURED = 4_000;

  const { onsend }: { onsend: () => void } = $props();
  const app = getApp();
  let field: HTMLTextAreaElement;
  /** Where the caret is after typing. `null` closes the completions. */
  let caret = $state<number | null>(null);

  const draft = $derived(app.drafts.get(app.channelId));
  const members = $derived(app.channel?.agents ?? []);
  const names = $derived(app.channel ? recipients(draft, app.channel, app.agentNames) : []);
  const agent = $derived(names.find((name) => members.includes(name)));
  const query = $derived(caret === null ? undefined : fileQueryAt(draft, caret, members)?.typed);
  const files = new FileSearch(app, () => query);
  const offer = $derived.by(() => {
    if (caret === null) return null;
    const extras = { paths: files.paths, prompts: app.prompts.all ?? [] };
    return offerAt(draft, caret, members, app.session(agent)?.commands ?? [], extras);
  });
  const isEmpty = $derived(!draft.trim() && app.unsent.count(app.channelId) === 0);
  const items = $derived(offer?.items ?? []);
  const highlight = new Highlight(() => items.length);
  const placeholder = $derived.by(() => {
    if (!app.channel) return t.composer.label;
    const { placeholder, placeholderWithMentions } = t.composer;
    return (members.length > 1 ? placeholderWithMentions : placeholder)(app.channel.name);
  });

  /** Puts the cursor in the composer. */
  export function focus() {
    field.focus();
  }

  function send() {
    caret = null;
    if (!app.channel || isEmpty) return;
    void app.drafts.send(app.channel.id, app.unsent.count(app.channel.id) > 0);
    onsend();
  }

  function complete(item: Completion | undefined) {
    if (!offer || caret === null || !item) return;
    const before = draft.slice(0, offer.start) + item.text;
    app.drafts.set(
      app.channelId,
      before + draft.slice(caret).replace(item.kind === "prompt" ? "" : /^ /, ""),
    );
    caret = null;
    flushSync();
    field.setSelectionRange(before.length, before.length);
  }

  function onkeydown(event: KeyboardEvent) {
    if (items.length > 0 && highlight.move(event)) return;
    const key = event.shiftKey ? null : event.key;
    if (items.length > 0 && (key === "Enter" || key === "Tab")) complete(items[highlight.index]);
    else if (offer && (items.length > 0 || offer.bare || files.isCut) && key === "Escape")
      caret = null;
    else if (key === "Enter") send();
    else {
      if (/^(Arrow|Home|End|Page)/.test(event.key)) caret = null;
      return;
    }
    event.preventDefault();
  }

  function oninput() {
    caret = field.selectionStart;
    highlight.index = 0;
  }
</script>

<Intake />
<div class="composer">
  {#if offer}<Completions {offer} {agent} isCut={files.isCut} {highlight} onpick={complete} />{/if}
  <Tray onremoved={focus} />
  <div class="field" data-text={draft.slice(0, MEASURED)}>
    <textarea
      id="composer"
      rows="1"
      dir="auto"
      aria-label={t.composer.label}
      aria-describedby="recipients"
      aria-autocomplete="list"
      aria-controls={items.length > 0 ? "completions" : undefined}
      aria-activedescendant={items.length > 0 ? `completions-${highlight.index}` : undefined}
      {placeholder}
      bind:this={field}
      bind:value={() => draft, (text) => app.drafts.set(app.channelId, text)}
      {onkeydown}
      {oninput}
      onpointerdown={() => (caret = null)}
      onblur={() => (caret = null)}></textarea>
  </div>
  <ComposerBar {isEmpty} {names} onsend={send} />
</div>

<style>
  .composer {
    position: relative;
    border: 1px solid var(--line);
    border-radius: 14px;
    background: var(--raised);
  }
  .composer:has(textarea:focus) {
    border-color: var(--line-strong);
  }
  /* An unseen copy of the text gives the field its height, with no measuring by script. */
  .field {
    position: relative;
    margin-top: 10px;
  }
  .field::after {
    content: attr(data-text) " ";
    display: block;
    max-height: 180px;
    padding: 0 12px;
    overflow: hidden;
    white-space: pre-wrap;
    visibility: hidden;
  }
  textarea {
    position: absolute;
    width: 100%;
    height: 100%;
    padding: 0 12px;
    outline: 0;
    resize: none;
  }
  textarea::placeholder {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
</style>
