<!-- @component An agent's environment. A secret has no value here: it can be replaced or removed. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import type { Variable } from "../api/types";
  import { t } from "../text";
  import Exact from "./Exact.svelte";

  let { variables = $bindable(), opened }: { variables: Variable[]; opened: Variable[] } = $props();
  let addButton: HTMLElement;
  let hasAdded = $state(false);
  const texts = $derived(t.settings.form);
  const isSecret = ({ name }: Variable) =>
    opened.some((it) => it.name === name && it.value === null);

  function add() {
    hasAdded = true;
    variables = [...variables, { name: "", value: "" }];
  }

  function remove(variable: Variable) {
    variables = variables.filter((it) => it !== variable);
    addButton.focus();
  }
</script>

<div class="group" role="group" aria-labelledby="variables">
  <div class="top">
    <span id="variables" class="heading grow">{texts.env}</span>
    <button type="button" class="text-button small" bind:this={addButton} onclick={add}>
      {texts.addVariable}
    </button>
  </div>
  {#each variables as variable, index (variable)}
    <div class="variable">
      <Exact
        class="code"
        aria-label={texts.variableName(index + 1)}
        placeholder={texts.name}
        readonly={variable.value === null}
        focused={hasAdded && variable.name === "" && variable.value === ""}
        bind:value={variable.name}
      />
      <Exact
        class="code"
        aria-label={texts.variableValue(variable.name)}
        placeholder={variable.value === null ? texts.hidden : texts.value}
        bind:value={
          () => variable.value ?? "",
          (typed) => (variable.value = typed === "" && isSecret(variable) ? null : typed)
        }
      />
      <button
        type="button"
        class="icon-button"
        aria-label={t.settings.removeOne(variable.name)}
        onclick={() => remove(variable)}
      >
        <X size={14} />
      </button>
    </div>
  {/each}
</div>

<style>
  .group {
    display: grid;
    grid-template-columns: 100%;
    gap: 4px;
  }
  .top {
    display: flex;
    align-items: baseline;
    margin-bottom: -4px;
  }
  .variable {
    display: flex;
    align-items: center;
    gap: 4px;
  }
  .variable :global([readonly]) {
    background: var(--sunken);
  }
</style>
