<!-- @component One choice among a few, side by side. They are radio buttons underneath. -->
<script lang="ts" generics="Value extends string">
  interface Props {
    label: string;
    choices: { value: Value; name: string }[];
    value: Value;
  }

  let { label, choices, value = $bindable() }: Props = $props();
  const name = $props.id();
</script>

<div role="radiogroup" aria-label={label}>
  {#each choices as choice (choice.value)}
    <label class="one-line">
      <input type="radio" {name} value={choice.value} bind:group={value} />{choice.name}
    </label>
  {/each}
</div>

<style>
  div {
    display: flex;
    padding: 2px;
    border-radius: 8px;
    background: var(--fill);
  }
  label {
    position: relative;
    flex: 1;
    padding: 2px 8px;
    border-radius: 6px;
    color: var(--muted);
    font-weight: 500;
    text-align: center;
  }
  input {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    border-radius: 6px;
    outline-offset: -2px;
    appearance: none;
  }
  label:has(:checked) {
    background: var(--raised);
    box-shadow: 0 0 0 1px var(--line-strong);
    color: var(--text);
  }
</style>
