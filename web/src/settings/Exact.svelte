<!-- @component A field for text that a machine reads, which the system must not correct. -->
<script lang="ts">
  import type { HTMLInputAttributes } from "svelte/elements";

  interface Props extends HTMLInputAttributes {
    value: string;
    focused?: boolean;
  }

  let { value = $bindable(), focused = false, class: look, ...rest }: Props = $props();

  // After the page around it has taken the focus.
  function takeFocus(field: HTMLElement) {
    if (focused) queueMicrotask(() => field.focus());
  }
</script>

<input
  class={["input", look]}
  autocomplete="off"
  autocapitalize="off"
  autocorrect="off"
  spellcheck="false"
  {...rest}
  bind:value
  {@attach takeFocus}
/>
