<!-- @component Opens the palette. -->
<script lang="ts">
  import Search from "@lucide/svelte/icons/search";
  import { shortcutLabel } from "../shell/keys";
  import { getApp } from "../state/context";
  import { t } from "../text";

  const app = getApp();
</script>

<button
  class="icon-button"
  aria-haspopup="dialog"
  aria-label={t.palette.title}
  title="{t.palette.title} ({shortcutLabel('palette')})"
  onclick={() => (app.panel = "palette")}
>
  <Search size={16} />
</button>
