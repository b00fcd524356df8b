<!-- @component Which of the app's toolkits an agent is given. -->
<script lang="ts">
  import { t } from "../text";
  import Choices from "./Choices.svelte";

  let { toolkits = $bindable() }: { toolkits: string[] } = $props();
</script>

<Choices
  title={t.toolkits.title}
  offers={Object.entries(t.toolkits.offers)}
  bind:chosen={toolkits}
/>
