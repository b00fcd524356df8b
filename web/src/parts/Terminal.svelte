<!-- @component A command that the app runs for an agent. Its output is open while it runs. -->
<script lang="ts">
  import type { Terminal } from "../api/types";
  import { t } from "../text";
  import Output from "./Output.svelte";
  import { plainOutput } from "./plain";
  import ToolRow from "./ToolRow.svelte";

  /** A longer command may not fit its line, so it is repeated above the output. */
  const FITS = 32;

  const { terminal, live, name }: { terminal: Terminal; live: boolean; name: string } = $props();
  const { command, output, dropped, exit_code } = $derived(terminal);
  const status = $derived(terminal.status === "running" && !live ? "unfinished" : terminal.status);
  const verdict = $derived(status === "failed" && exit_code ? t.parts.exit(exit_code) : undefined);
</script>

<ToolRow {name} title={command} isCode {status} {verdict} opened={status === "running"}>
  {#snippet body()}
    {#if command.length > FITS}<Output label={t.parts.input} text={command} quiet />{/if}
    <Output
      label={t.parts.output}
      text={plainOutput(output)}
      empty={status === "running" ? t.parts.noOutputYet : t.parts.noOutput}
      cut={dropped > 0 ? "start" : null}
      fromEnd
    />
  {/snippet}
</ToolRow>
