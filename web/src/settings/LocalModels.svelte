<!-- @component The downloaded models, with their sizes. -->
<script lang="ts">
  import type { DownloadedModel } from "../api/types";
  import Confirm from "../controls/Confirm.svelte";
  import Spinner from "../controls/Spinner.svelte";
  import ProblemCard from "../problems/ProblemCard.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { bytes } from "../text/usage";
  import { getSettings, type Answer } from "./settings.svelte";

  const app = getApp();
  const settings = getSettings();
  let answer = $state.raw<Answer<"models">>();
  let removing = $state.raw<DownloadedModel>();
  const texts = $derived(t.settings.models);
  const users = ({ agents }: DownloadedModel) => new Intl.ListFormat(t.locale).format(agents);

  async function list() {
    answer = await settings.ask({ type: "list_models" }, "models");
  }
  void list();

  async function remove({ name }: DownloadedModel) {
    removing = undefined;
    app.failure = (await settings.ask({ type: "remove_model", name }, "done")).problem ?? null;
    await list();
  }

  function consequence(model: DownloadedModel): string {
    const inUse = model.agents.length > 0 ? [t.settings.usedBy(users(model)), texts.again] : [];
    return [texts.frees(bytes(model.bytes)), ...inUse].join(" ");
  }
</script>

{#if !answer}
  <p class="waiting" role="status"><Spinner />{t.settings.loading}</p>
{:else if answer.problem}
  <div role="alert"><ProblemCard problem={answer.problem} /></div>
{:else if answer.reply.models.length === 0}
  <p class="muted">{texts.none}</p>
{:else}
  <ul class="rows">
    {#each answer.reply.models as model (model.name)}
      <li class="line">
        <div class="grow">
          <p class="name selectable">{model.name}</p>
          <p class="muted small">
            {[bytes(model.bytes), !model.complete && texts.unfinished, users(model)]
              .filter(Boolean)
              .join(" · ")}
          </p>
        </div>
        <button
          class="button"
          aria-label={t.settings.removeOne(model.name)}
          onclick={() => (removing = model)}
        >
          {t.settings.askRemove}
        </button>
      </li>
    {/each}
  </ul>
  <p class="muted small">
    {texts.total(bytes(answer.reply.models.reduce((sum, it) => sum + it.bytes, 0)))}
  </p>
{/if}

{#if removing}
  <Confirm
    title={t.settings.confirmRemove(removing.name.replace(/^.*\//, ""))}
    text={consequence(removing)}
    action={t.settings.remove}
    onconfirm={() => removing && remove(removing)}
    oncancel={() => (removing = undefined)}
  />
{/if}

<style>
  .name {
    font-weight: 500;
  }
</style>
