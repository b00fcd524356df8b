<!-- @component A spec or a report, in Markdown of any length. -->
<script lang="ts">
  import LongText from "../controls/LongText.svelte";
  import Markdown from "../markdown/Markdown.svelte";

  const { text }: { text: string } = $props();
</script>

<div class="selectable">
  <LongText {text}>
    {#snippet children(text)}<Markdown {text} growing={false} />{/snippet}
  </LongText>
</div>
