<!-- @component Start at login. The system keeps it, so it works while the configuration is broken. -->
<script lang="ts">
  import type { Problem } from "../api/types";
  import ProblemCard from "../problems/ProblemCard.svelte";
  import { t } from "../text";
  import { getSettings } from "./settings.svelte";

  const APPROVAL: Problem = { code: "autostart_needs_approval", params: {}, details: "" };

  const settings = getSettings();
  /** Unknown until the system has answered. */
  let isOn = $state<boolean>();
  let problem = $state<Problem>();

  async function set(on: boolean | null) {
    const before = isOn ?? false;
    if (on !== null) isOn = on;
    const answer = await settings.ask({ type: "start_at_login", on }, "login");
    isOn = answer.reply?.on ?? before;
    problem = answer.reply?.needs_approval ? APPROVAL : answer.problem;
  }
  void set(null);
</script>

<label class="line">
  <span class="grow">{t.settings.general.login}</span>
  <input
    type="checkbox"
    role="switch"
    disabled={isOn === undefined}
    bind:checked={() => isOn ?? false, set}
  />
</label>
{#if problem && problem !== settings.problem}
  <div class="small" role="alert"><ProblemCard {problem} tone="warning" /></div>
{/if}

<style>
  input {
    width: 32px;
    height: 20px;
    padding: 2px;
    border-radius: 10px;
    background: #8a8d96;
    appearance: none;
  }
  input::before {
    content: "";
    display: block;
    width: 16px;
    height: 16px;
    border-radius: 50%;
    background: #fff;
  }
  input:checked {
    background: var(--accent);
  }
  input:checked::before {
    margin-left: auto;
  }
  div {
    padding: 0 12px 12px;
  }
</style>
