<!-- @component The preferences. Each is saved as it is changed. -->
<script lang="ts">
  import type { Language, Preference, Preferences, Problem, Theme } from "../api/types";
  import Extension from "../browser/Extension.svelte";
  import Confirm from "../controls/Confirm.svelte";
  import Select from "../controls/Select.svelte";
  import ProblemCard from "../problems/ProblemCard.svelte";
  import { getApp } from "../state/context";
  import { t } from "../text";
  import CommandLine from "./CommandLine.svelte";
  import HotkeyRecorder from "./HotkeyRecorder.svelte";
  import { getSettings } from "./settings.svelte";
  import StartAtLogin from "./StartAtLogin.svelte";

  const THEMES: Theme[] = ["system", "light", "dark"];
  /** Each in its own words, so that it can be found from any other. */
  const LANGUAGES = { en: "English", fr: "Français", ko: "한국어" };
  const DAYS = [7, 30, 90, 365];

  const app = getApp();
  const settings = getSettings();
  /** Shown until it has been saved or refused. */
  let chosen = $state<Partial<Preferences>>({});
  /** The shorter retention that waits for a yes. */
  let asking = $state<number | null>(null);
  let problem = $state<Problem>();
  const texts = $derived(t.settings.general);
  const { hotkey, theme, language, retention_days } = $derived({
    ...app.live.preferences,
    ...chosen,
  });
  const disabled = $derived(settings.problem !== null);
  const languages = $derived(
    Object.entries({ auto: texts.system, ...LANGUAGES }).map(([value, name]) => ({ value, name })),
  );
  const retentions = $derived([
    { value: "", name: texts.forever },
    ...[...DAYS, ...(retention_days && !DAYS.includes(retention_days) ? [retention_days] : [])]
      .sort((a, b) => a - b)
      .map((days) => ({ value: String(days), name: texts.days(days) })),
  ]);

  async function set(preference: Preference) {
    [chosen, asking, problem] = [preference, null, undefined];
    problem = await settings.change({ type: "set_preference", preference });
    chosen = {};
  }

  function retain(value: string) {
    const days = value ? Number(value) : null;
    if (days !== null && days < (retention_days ?? Infinity)) asking = days;
    else void set({ retention_days: days });
  }
</script>

{#if problem && !disabled}<div role="alert"><ProblemCard {problem} /></div>{/if}
<ul class="rows">
  <li>
    <HotkeyRecorder {hotkey} {disabled} onchange={(hotkey: string | null) => set({ hotkey })} />
  </li>
  <li><StartAtLogin /></li>
</ul>
<ul class="rows">
  <li class="line">
    <label class="grow" for="theme">{texts.theme}</label>
    <Select
      id="theme"
      {disabled}
      choices={THEMES.map((value) => ({ value, name: texts[value] }))}
      bind:value={() => theme, (theme: Theme) => set({ theme })}
    />
  </li>
  <li class="line">
    <label class="grow" for="language">{texts.language}</label>
    <Select
      id="language"
      {disabled}
      choices={languages}
      bind:value={() => language, (language: Language) => set({ language })}
    />
  </li>
  <li class="line">
    <label class="grow" for="retention">{texts.retention}</label>
    <Select
      id="retention"
      {disabled}
      choices={retentions}
      bind:value={() => String(asking ?? retention_days ?? ""), retain}
    />
  </li>
</ul>
<ul class="rows">
  <li><CommandLine /></li>
</ul>
<Extension />
<p class="muted small">
  {texts.more}
  <button class="text-button" onclick={() => app.tell("edit_configuration")}>
    {texts.openFile}
  </button>
</p>

{#if asking !== null}
  <Confirm
    title={texts.confirmRetention(asking)}
    text={texts.retentionDeletes}
    action={texts.deleteOld}
    onconfirm={() => set({ retention_days: asking })}
    oncancel={() => (asking = null)}
  />
{/if}

<style>
  .line :global(select) {
    width: 160px;
  }
  .line :global(select:disabled) {
    opacity: 0.5;
  }
</style>
