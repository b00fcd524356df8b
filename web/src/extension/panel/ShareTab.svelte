<!-- @component Gives the tab beside the panel to the open channel's agents, and takes it back. -->
<script lang="ts">
  import Globe from "@lucide/svelte/icons/globe";
  import { getApp } from "../../state/context";
  import { t } from "../../text";
  import { isWebPage, toPanel } from "../library/messages";

  const app = getApp();
  let session = $state<string>();
  let tab = $state.raw<chrome.tabs.Tab>();
  const site = $derived(isWebPage(tab?.url) ? new URL(tab.url).host.replace(/^www\./, "") : null);
  const shares = $derived(
    app.live.browser.shared.filter((it) => it.channel === app.channelId && it.session === session),
  );
  const isShared = $derived(shares.some((it) => it.tab === tab?.id && it.site === site));
  const others = $derived(shares.filter((it) => it.tab !== tab?.id));

  function change(type: "share" | "unshare", id = tab?.id) {
    if (!session || id === undefined) return;
    const share = { channel: app.channelName, session, tab: id };
    const request = type === "share" ? { type, ...share, url: tab?.url ?? "" } : { type, ...share };
    void app.run({ type: "browser", request });
  }

  $effect(() => {
    const look = () =>
      void chrome.tabs.query({ active: true, currentWindow: true }).then(([it]) => (tab = it));
    const events = [chrome.tabs.onActivated, chrome.tabs.onUpdated];
    for (const event of events) event.addListener(look);
    look();
    void chrome.runtime.sendMessage({ type: "introduce", payload: {} }).then((reply: unknown) => {
      if (toPanel(reply)) session = reply.payload.session;
    });
    return () => events.forEach((event) => event.removeListener(look));
  });
</script>

{#snippet row(name: string, isOn: boolean, onclick: () => void)}
  <p class="small">
    <Globe size={13} class="muted" />
    <span class="muted one-line">{isOn ? t.browser.shared(name) : name}</span>
    <button class="text-button" disabled={!session || app.away !== null} {onclick}>
      {isOn ? t.browser.unshare : t.browser.share}
    </button>
  </p>
{/snippet}

{#each others as other (other.tab)}
  {@render row(other.site, true, () => change("unshare", other.tab))}
{/each}
{#if site}{@render row(site, isShared, () => change(isShared ? "unshare" : "share"))}{/if}

<style>
  p {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 0 4px;
  }
  span {
    flex: 1;
  }
  button {
    min-height: 24px;
  }
</style>
