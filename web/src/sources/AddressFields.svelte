<!-- @component Where a source is: a file, or a server and an account. -->
<script lang="ts">
  import Select from "../controls/Select.svelte";
  import Exact from "../settings/Exact.svelte";
  import Field from "../settings/Field.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { decoded, split, TLS_MODES, type Address } from "./address";

  interface Props {
    address: Address;
    password: string;
    /** Whether a password may be stored already. */
    isSaved: boolean;
  }

  let { address = $bindable(), password = $bindable(), isSaved }: Props = $props();
  const app = getApp();
  const texts = $derived(t.sources);

  function choose() {
    app.transfers.pick(null, (file) => Promise.resolve(void (address.text = file)));
  }

  /** A whole address, as hosting services give it out, fills every field. */
  function onpaste(event: ClipboardEvent) {
    const pasted = split(event.clipboardData?.getData("text/plain") ?? "");
    if (pasted.kind !== "postgres" && pasted.kind !== "mysql") return;
    event.preventDefault();
    [address, password] = [{ ...pasted, password: "" }, decoded(pasted.password)];
  }
</script>

{#if address.kind === "sqlite" || address.kind === "written"}
  <Field label={address.kind === "sqlite" ? texts.file : t.settings.providers.address}>
    {#snippet aside()}
      {#if address.kind === "sqlite"}
        <button type="button" class="text-button small" onclick={choose}>{texts.choose}</button>
      {/if}
    {/snippet}
    {#snippet children(tie)}<Exact {...tie} class="code" bind:value={address.text} />{/snippet}
  </Field>
{:else}
  <div class="pair server">
    <Field label={texts.host} hint={texts.hostHint}>
      {#snippet children(tie)}
        <Exact {...tie} placeholder="localhost" {onpaste} bind:value={address.host} />
      {/snippet}
    </Field>
    <Field label={texts.port}>
      {#snippet children(tie)}
        <Exact
          {...tie}
          inputmode="numeric"
          placeholder={address.kind === "mysql" ? "3306" : "5432"}
          bind:value={address.port}
        />
      {/snippet}
    </Field>
  </div>
  <div class="pair">
    <Field label={texts.database}>
      {#snippet children(tie)}<Exact {...tie} bind:value={address.database} />{/snippet}
    </Field>
    <Field label="TLS">
      {#snippet children(tie)}
        {const choices = $derived(TLS_MODES.map((value) => ({ value, name: texts.tls[value] })))}
        <Select {...tie} {choices} bind:value={address.tls} />
      {/snippet}
    </Field>
    <Field label={texts.user}>
      {#snippet children(tie)}<Exact {...tie} bind:value={address.user} />{/snippet}
    </Field>
    <Field label={texts.password}>
      {#snippet children(tie)}
        <Exact
          {...tie}
          type="password"
          placeholder={isSaved ? texts.unchanged : ""}
          bind:value={password}
        />
      {/snippet}
    </Field>
  </div>
{/if}

<style>
  .pair {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 12px 8px;
  }
  .server {
    grid-template-columns: minmax(0, 1fr) 80px;
  }
</style>
