<!-- @component One control of a form, with its label and a hint. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    label: string;
    hint?: string;
    /** Is given the attributes that tie the control to its label and hint. */
    children: Snippet<[{ id: string; "aria-describedby"?: string }]>;
    /** Stands at the other end of the label's line. */
    aside?: Snippet;
  }

  const { label, hint, children, aside }: Props = $props();
  const id = $props.id();
</script>

<div>
  <div class="top"><label class="heading grow" for={id}>{label}</label>{@render aside?.()}</div>
  {@render children({ id, "aria-describedby": hint && `${id}-hint` })}
  {#if hint}<p id="{id}-hint" class="muted small">{hint}</p>{/if}
</div>

<style>
  .top {
    display: flex;
    align-items: baseline;
  }
  p {
    margin-top: 4px;
  }
</style>
