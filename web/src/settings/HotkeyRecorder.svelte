<!-- @component Shows the hotkey, records another, and says why one does not work. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import ProblemCard from "../problems/ProblemCard.svelte";
  import { isMac } from "../shell/keys";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { caps, record } from "./hotkey";

  interface Props {
    hotkey: string | null;
    disabled: boolean;
    onchange: (hotkey: string | null) => unknown;
  }

  /** In WebKit a click can arrive as the recorded keys come up, and must not start again. */
  const SETTLE_MS = 1000;

  const { hotkey, disabled, onchange }: Props = $props();
  const app = getApp();
  /** `held` lasts until the keys are let go, which would otherwise repeat and hide the popover. */
  let phase = $state<"idle" | "listening" | "held">("idle");
  let flaw = $state<"bare" | "common">();
  let recordedAt = -Infinity;
  let button: HTMLButtonElement;
  const texts = $derived(t.settings.hotkey);
  const isRecording = $derived(phase !== "idle");
  const clash = $derived(app.live.problems.find(({ code }) => code.startsWith("hotkey_")));

  $effect(() => {
    if (!isRecording) return;
    app.tell({ recording_hotkey: true });
    return () => app.tell({ recording_hotkey: false });
  });

  function stop() {
    [phase, flaw] = ["idle", undefined];
  }

  function onclick() {
    if (phase === "held" || performance.now() - recordedAt < SETTLE_MS) return;
    // WebKit gives a clicked button no focus.
    button.focus();
    phase = "listening";
  }

  function turnOff() {
    button.focus();
    onchange(null);
  }

  function onkeydowncapture(event: KeyboardEvent) {
    const isBare = !event.ctrlKey && !event.altKey && !event.metaKey;
    if (!isRecording || (isBare && event.key === "Tab")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (isBare && event.key === "Escape") return stop();
    const recorded = phase === "listening" && !event.repeat && record(event, isMac);
    if (!recorded) return;
    if ("flaw" in recorded) flaw = recorded.flaw;
    else {
      [phase, flaw] = ["held", undefined];
      onchange(recorded.hotkey);
    }
  }

  function onkeyupcapture() {
    if (phase !== "held") return;
    recordedAt = performance.now();
    stop();
  }
</script>

<svelte:window {onkeydowncapture} {onkeyupcapture} />

<div class="line">
  <span class="grow" id="hotkey-label">{texts.label}</span>
  {#if hotkey && !isRecording && !disabled}
    <button class="icon-button" aria-label={texts.turnOff} title={texts.turnOff} onclick={turnOff}>
      <X size={14} />
    </button>
  {/if}
  <button
    id="hotkey"
    class={["button", { recording: isRecording }]}
    aria-labelledby="hotkey-label hotkey"
    {disabled}
    bind:this={button}
    {onclick}
    onmousedown={(event) => event.preventDefault()}
    onblur={stop}
  >
    {#if phase === "listening"}{texts.press}
    {:else if hotkey}{#each caps(hotkey, isMac) as cap (cap)}<kbd>{cap}</kbd>{/each}
    {:else}{texts.record}{/if}
  </button>
</div>
<div aria-live="polite">
  {#if phase === "listening"}
    <p class={["more small", flaw ? "flaw" : "muted"]}>{texts[flaw ?? "how"]}</p>
  {:else if clash}
    <div class="more small"><ProblemCard problem={clash} tone="warning" /></div>
  {/if}
</div>

<style>
  .button {
    justify-content: center;
    gap: 4px;
    min-width: 160px;
    height: 32px;
    padding: 0 8px;
    border-radius: 8px;
    font-weight: 400;
  }
  .recording {
    border-color: var(--accent-text);
    color: var(--accent-text);
  }
  kbd {
    min-width: 20px;
    padding: 0 6px;
    border-radius: 4px;
    background: var(--hover);
    font: inherit;
    font-size: 12px;
  }
  .more {
    padding: 0 12px 12px;
  }
  .flaw {
    color: var(--bad);
  }
</style>
