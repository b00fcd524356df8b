<!-- @component Every task, the newest first, with those that need the person on top. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import Nothing from "../inbox/Nothing.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { moment } from "../text/time";
  import { lastName, standing, type Mark } from "./facts";
  import Row from "./Row.svelte";
  import Section from "./Section.svelte";
  import Sheet from "./Sheet.svelte";

  /** Tasks of a group shown at first, and added by each "Show more". */
  const PORTION = 50;
  const GROUPS: [keyof typeof t.tasks.group, Mark[]][] = [
    ["waiting", ["waiting"]],
    ["open", ["running", "paused"]],
    ["finished", ["done", "dropped"]],
  ];

  const app = getApp();
  let limit = $state(PORTION);
  const rows = $derived(
    app.live.tasks.map((task) => ({ task, ...standing(task, app.live.questions) })).reverse(),
  );
</script>

<Sheet title={t.tasks.all} back={t.tasks.toConversation}>
  {#each GROUPS as [group, marks] (group)}
    {const members = $derived(rows.filter(({ mark }) => marks.includes(mark)))}
    {#if members.length > 0}
      <Section title={t.tasks.group[group]}>
        {#each members.slice(0, limit) as { task, mark, label } (task.id)}
          <Row {mark} aside={label} onopen={() => app.tasks.open(task.id)}>
            <p class="title one-line">{task.title}</p>
            <p class="muted small one-line">
              {task.id} · {lastName(task.repo)} · {moment(task.created, app.today)}
            </p>
          </Row>
        {/each}
      </Section>
    {/if}
    {#if members.length > limit}
      <button class="text-button" onclick={() => (limit += PORTION)}>{t.tasks.more}</button>
    {/if}
  {/each}
  {#if rows.length === 0}<Nothing title={t.tasks.none} hint={t.tasks.noneHint} />{/if}
  {#snippet foot()}
    <div class="buttons">
      <button class="button primary" onclick={() => app.tasks.show("new")}>
        <Plus size={14} />{t.tasks.new}
      </button>
    </div>
  {/snippet}
</Sheet>

<style>
  .title {
    font-weight: 500;
  }
  .buttons {
    justify-content: flex-end;
  }
</style>
