<!-- @component Under the text: attaching, who will answer it, Stop and Send. -->
<script lang="ts">
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import Plus from "@lucide/svelte/icons/plus";
  import Square from "@lucide/svelte/icons/square";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import Recipients from "./Recipients.svelte";

  interface Props {
    /** The draft has neither words nor files. */
    isEmpty: boolean;
    /** Who would answer the draft. */
    names: string[];
    onsend: () => void;
  }

  const { isEmpty, names, onsend }: Props = $props();
  const app = getApp();
  const stoppable = $derived(app.turns.filter(({ phase }) => phase.type !== "stopping"));

  const stop = () =>
    app.run({ type: "stop", chains: [...new Set(stoppable.map(({ chain }) => chain))] });
  const keepFocus = (event: MouseEvent) => event.preventDefault();
</script>

<div class="bar">
  <button
    class="icon-button attach"
    aria-label={t.writing.attach}
    title={t.writing.attach}
    disabled={!app.channel || app.away !== null}
    onmousedown={keepFocus}
    onclick={() => app.tell("pick_attachments")}
  >
    <Plus size={16} />
  </button>
  <Recipients {names} />
  {#if app.turns.length > 0 && !app.away}
    <button class="stop small" disabled={!stoppable.length} onmousedown={keepFocus} onclick={stop}>
      <Square size={9} fill="currentColor" />{t.composer.stop}
    </button>
  {/if}
  <button
    class="send"
    aria-label={t.composer.send}
    disabled={isEmpty || !app.channel || app.away !== null}
    onmousedown={keepFocus}
    onclick={onsend}
  >
    <ArrowUp size={14} strokeWidth={2.25} />
  </button>
</div>

<style>
  .bar {
    display: flex;
    align-items: center;
    gap: 6px;
    padding: 4px 8px 8px 12px;
  }
  button {
    display: flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 6px;
    height: 26px;
    border-radius: 13px;
  }
  .attach {
    width: 26px;
    margin: 0 2px 0 -6px;
  }
  .stop {
    padding: 0 10px;
    background: var(--hover);
    font-weight: 500;
  }
  .stop:hover:enabled {
    background: var(--line-strong);
  }
  .send {
    width: 26px;
    background: var(--accent);
    color: #fff;
  }
  button:disabled:not(.attach) {
    background: var(--hover);
    color: var(--muted);
  }
</style>
