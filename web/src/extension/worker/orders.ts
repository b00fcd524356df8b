/** Carries out the runtime's orders. The runtime has already decided that each may run. */
import { isBlank, isWebPage, type Order, type Payload } from "../library/messages";
import { Frame, Gone } from "./frames";
import { Journey, sleep } from "./navigation";
import { screenshot } from "./screenshot";
import { find, focused, locate, outline } from "./search";

/** A page that is too busy to begin an action within this time never does. */
const ACTION_EXPIRES = 5_000;
/** When to look at what an action has changed. The second look is for a page that showed nothing at first. */
const LOOKS = [150, 600];
const MOVED_ON = "The page has changed since this was proposed, so nothing was done.";

/** The result, for the runtime. `signal` says that the runtime has gone. */
export async function obey({ type, payload }: Order, signal: AbortSignal): Promise<unknown> {
  switch (type) {
    case "tabs":
      return (await chrome.tabs.query({})).map(describe);
    case "tab":
      return existing(payload.tab);
    case "open":
      return Journey.during((journey) => open(journey, payload.url));
    case "navigate":
      return Journey.during((journey) => navigate(journey, payload));
    case "read":
      return read(payload);
    case "probe":
      return probe(payload);
    case "scroll":
      return scroll(payload);
    case "screenshot":
      return screenshot(payload);
    case "aim":
      return aim(payload);
    case "act":
      return Journey.during((journey) => act(journey, payload, signal));
  }
}

function describe({ id, url, pendingUrl, title, active }: chrome.tabs.Tab) {
  const address = [url, pendingUrl].find((it) => it) ?? "";
  return { id: id ?? 0, url: address, title: title?.slice(0, 200) ?? "", front: active };
}

function lookUp(tab: number) {
  return chrome.tabs.get(tab).then(describe, () => null);
}

async function existing(id: number) {
  const tab = await lookUp(id);
  if (!tab) throw new Error(`Tab ${id} has been closed.`);
  return tab;
}

async function open(journey: Journey, url: string) {
  const id = await create(url);
  const text = await landing(journey, id).catch(async (error: unknown) => {
    await chrome.tabs.remove(id);
    throw error;
  });
  return { text, tab: null, opened: await existing(id) };
}

/** On macOS a browser runs on without a window. */
async function create(url: string, openerTabId?: number): Promise<number> {
  if (!isWebPage(url)) throw new Error("Only http and https pages can be opened.");
  const windows = await chrome.windows.getAll({ windowTypes: ["normal"] });
  const windowId = openerTabId && (await chrome.tabs.get(openerTabId)).windowId;
  const tab =
    windows.length > 0
      ? await chrome.tabs.create({ url, openerTabId, windowId })
      : (await chrome.windows.create({ url }))?.tabs?.[0];
  if (tab?.id === undefined) throw new Error("The browser opened no tab.");
  return tab.id;
}

async function navigate(journey: Journey, { tab, page, url }: Payload<"navigate">) {
  if ((await existing(tab)).url !== page) throw new Error(MOVED_ON);
  await chrome.tabs.update(tab, { url });
  return { text: await landing(journey, tab), tab: await lookUp(tab), opened: null };
}

/** Waits for the tab's new page, and says what is worth knowing of how it loaded. */
async function landing(journey: Journey, tab: number): Promise<string> {
  const { error, isLoading } = await journey.arrival(tab);
  if (error === "net::ERR_ABORTED")
    return "No page was loaded. The address may have been a download.";
  if (error) throw new Error(`The tab began to load a page, which failed: ${error}.`);
  if (isLoading) return "The page is still loading.";
  const status = await statusOf(tab).catch(() => 0);
  return status >= 400 ? `The server answered with status ${status}.` : "The page has loaded.";
}

async function statusOf(tab: number): Promise<number> {
  const top = await Frame.top({ tab, page: (await existing(tab)).url });
  return (await top.ask("place", {})).status;
}

async function read(order: Payload<"read">) {
  const top = await Frame.top(order);
  if (isBlank(order.query)) return outline(top, null);
  const { frame, ref } = await locate(top, order.query);
  return outline(frame, ref);
}

async function probe(order: Payload<"probe">): Promise<boolean | null> {
  try {
    return (await find(await Frame.top(order), order.query)).count > 0;
  } catch (error) {
    if (error instanceof Gone) return null;
    throw error;
  }
}

async function scroll({ query, direction, amount, ...order }: Payload<"scroll">): Promise<string> {
  const top = await Frame.top(order);
  const { frame, ref } = isBlank(query) ? { frame: top, ref: null } : await locate(top, query);
  await frame.ask("scroll", { ref, direction, amount });
  await sleep(250);
  return (await frame.ask("effect", {})).text;
}

async function aim({ query, deed, ...order }: Payload<"aim">) {
  const top = await Frame.top(order);
  const usesKeys = deed.action === "type" || deed.action === "press";
  if (isBlank(query) && !usesKeys)
    throw new Error("Name the element by `ref`, `selector` or `text`.");
  const wantsField = deed.action === "fill" || deed.action === "type";
  const { frame, ref } = await (isBlank(query) ? focused(top) : locate(top, query, wantsField));
  await reachFrame(frame);
  const { fingerprint, ...target } = await frame.ask("aim", { ref, deed });
  return { ...target, handle: { document: frame.details.documentId, ref, fingerprint } };
}

/** Fails if something in an outer page covers the frame. */
async function reachFrame({ outer }: Frame): Promise<void> {
  if (!outer) return;
  await reachFrame(outer.frame);
  await outer.frame.ask("reach", { ref: outer.ref });
}

async function act(journey: Journey, order: Payload<"act">, signal: AbortSignal) {
  const { tab, handle, deed } = order;
  const frame = await approvedFrame(order);
  const { frameId } = frame.details;
  const hasLeft = () => journey.hasLeft(tab) || journey.hasLeft(tab, frameId);
  signal.throwIfAborted();
  const done = await frame
    .ask("act", { handle, deed, by: Date.now() + ACTION_EXPIRES })
    .catch(unlessGone);
  if (!done && !hasLeft() && (await lookUp(tab))) {
    throw new Error("The page went away during the action, which may or may not have run.");
  }
  if (done?.open) journey.opened.set(tab, await create(done.open, tab));

  let text = "";
  for (const delay of LOOKS) {
    await sleep(delay);
    if (hasLeft() || journey.opened.has(tab)) break;
    const effect = await frame.ask("effect", {}).catch(unlessGone);
    text = effect?.text ?? "The frame that held the target has gone.";
    if (effect?.changed !== false) break;
  }
  if (journey.hasLeft(tab)) text = await landing(journey, tab);
  else if (hasLeft()) {
    const { error } = await journey.arrival(tab, frameId);
    text = error
      ? `The frame couldn't load its next page: ${error}.`
      : "The frame has loaded another page.";
  }
  const opened = journey.opened.get(tab);
  if (opened) await journey.arrival(opened);
  return { text, tab: await lookUp(tab), opened: opened ? await lookUp(opened) : null };
}

/** The target's frame, if the tab is at the very address that the card showed, and the frame still shows. */
async function approvedFrame(order: Payload<"act">): Promise<Frame> {
  const top = await Frame.top(order).catch(unlessGone);
  if (!top || (await existing(order.tab)).url !== order.page) throw new Error(MOVED_ON);
  if (top.details.documentId === order.handle.document) return top;
  const query = { ref: order.handle.ref, selector: null, text: null, near: null };
  const frame = (await find(top, query)).candidates[0]?.frame;
  if (frame?.details.documentId !== order.handle.document) throw new Error(MOVED_ON);
  await reachFrame(frame);
  return frame;
}

function unlessGone(error: unknown): null {
  if (error instanceof Gone) return null;
  throw error;
}
