<!-- @component Every key, from the tables that the page itself goes by. -->
<script lang="ts">
  import Dialog from "../controls/Dialog.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import { actions } from "./actions";
  import { keyCaps, LOCAL_KEYS, SHORTCUTS } from "./keys";

  type Does = keyof typeof t.shortcuts.does;

  const app = getApp();
  const local = (keys: Partial<Record<Does, string>>) =>
    Object.entries(keys).map(([does, chord]) => ({ label: t.shortcuts.does[does as Does], chord }));
  const sections = $derived.by(() => {
    const { hotkey } = app.live.preferences;
    const all = actions(app);
    const anywhere = [...SHORTCUTS].flatMap(([id, chord]) =>
      all.filter((action) => action.id === id).map(({ label }) => ({ label, chord })),
    );
    const global = hotkey ? local({ toggle: hotkey }) : [];
    return [
      { title: t.shortcuts.anywhere, rows: [...global, ...anywhere, ...local(LOCAL_KEYS.page)] },
      { title: t.shortcuts.writing, rows: local(LOCAL_KEYS.composer) },
      { title: t.shortcuts.reading, rows: local(LOCAL_KEYS.message) },
    ];
  });
</script>

<Dialog title={t.shortcuts.title} onclose={() => (app.panel = null)}>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard has to be able to scroll it) -->
  <div class="body" role="group" aria-label={t.shortcuts.title} tabindex="0" data-autofocus>
    {#each sections as { title, rows } (title)}
      <h3 class="muted small">{title}</h3>
      <dl>
        {#each rows as { label, chord }, index (index)}
          <div>
            <dt>{label}</dt>
            <dd>
              {#each keyCaps(chord) as cap (cap)}<kbd class="small">{cap}</kbd>{/each}
            </dd>
          </div>
        {/each}
      </dl>
    {/each}
  </div>
</Dialog>

<style>
  .body {
    padding: 0 16px 12px;
    overflow-y: auto;
    outline: 0;
  }
  h3 {
    margin: 12px 0 4px;
    font-weight: 500;
  }
  dl div {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 12px;
    padding: 4px 0;
  }
  dd {
    display: flex;
    flex: none;
    gap: 4px;
  }
  kbd.small {
    min-width: 20px;
    padding: 0 5px;
    border-radius: 5px;
    background: var(--hover);
    font-family: inherit;
    line-height: 20px;
    text-align: center;
  }
</style>
