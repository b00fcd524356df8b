<!-- @component A modal sheet, open for as long as it is mounted. Esc or a click outside closes it. -->
<script lang="ts">
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import X from "@lucide/svelte/icons/x";
  import { Dialog } from "bits-ui";
  import type { Snippet } from "svelte";
  import { t } from "../text";

  interface Props {
    title: string;
    /** `bare` hides the title, and `alert` asks a question over another dialog. */
    kind?: "titled" | "bare" | "alert";
    /** It takes all the height there is, so that it keeps its size from page to page. */
    tall?: boolean;
    onclose: () => void;
    /** Adds a Back button, which Esc then stands for. */
    onback?: () => void;
    children: Snippet;
  }

  const { title, kind = "titled", tall, onclose, onback, children }: Props = $props();
  let sheet = $state<HTMLElement | null>(null);

  // At once, so that keys typed right after a shortcut do not land in the composer.
  $effect(() => (sheet?.querySelector<HTMLElement>("[data-autofocus]") ?? sheet)?.focus());

  function onEscapeKeydown(event: KeyboardEvent) {
    if (!onback) return;
    event.preventDefault();
    onback();
  }
</script>

<Dialog.Root bind:open={() => true, onclose}>
  <Dialog.Portal>
    <Dialog.Overlay class={["scrim", { topmost: kind === "alert" }]} />
    <Dialog.Content
      bind:ref={sheet}
      preventScroll={false}
      {onEscapeKeydown}
      onOpenAutoFocus={(event) => event.preventDefault()}
    >
      {#snippet child({ props })}
        <div
          {...props}
          class={["floating sheet", kind, { tall }]}
          role={kind === "alert" ? "alertdialog" : "dialog"}
        >
          <div class={kind === "bare" ? "unseen" : "head"}>
            {#if onback}
              <button class="icon-button back" aria-label={t.welcome.back} onclick={onback}>
                <ChevronLeft size={16} />
              </button>
            {/if}
            <Dialog.Title class="one-line">{title}</Dialog.Title>
            {#if kind === "titled"}
              <Dialog.Close class="icon-button" aria-label={t.action.close}>
                <X size={14} />
              </Dialog.Close>
            {/if}
          </div>
          {@render children()}
        </div>
      {/snippet}
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  .sheet {
    position: fixed;
    inset: 52px 12px auto;
    display: flex;
    flex-direction: column;
    max-height: calc(100% - 72px);
    overflow: hidden;
  }
  .tall {
    inset: 12px;
    max-height: none;
  }
  .back {
    margin: 0 4px 0 -8px;
  }
  .back + :global(*) {
    flex: 1;
  }
  .alert {
    z-index: 3;
    inset: 28% 44px auto;
  }
  :global(.scrim.topmost) {
    z-index: 3;
  }
  .head {
    display: flex;
    flex: none;
    align-items: center;
    justify-content: space-between;
    height: 44px;
    padding: 0 8px 0 16px;
    font-weight: 600;
  }
  .titled .head {
    border-bottom: 1px solid var(--line);
  }
</style>
