<!-- @component A command that was run. It unfolds to what it printed. -->
<script lang="ts">
  import type { TaskRun } from "../api/types";
  import Output from "../parts/Output.svelte";
  import { plainOutput } from "../parts/plain";
  import { exactly } from "../questions/exactly";
  import { t } from "../text";
  import Row from "./Row.svelte";

  const { run }: { run: TaskRun } = $props();
</script>

<Row mark={run.passed ? "done" : "failed"} aside={run.exit_code ? t.parts.exit(run.exit_code) : ""}>
  <code class="verbatim">{exactly(run.command)}</code>
  {#snippet body()}<Output
      label={t.parts.output}
      text={plainOutput(run.output)}
      fromEnd
    />{/snippet}
</Row>
