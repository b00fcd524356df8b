import type { Payload } from "../library/messages";
import { Frame, Gone } from "./frames";
import { sleep } from "./navigation";

/** Models refuse pictures much larger than this, as Base64. */
const MAX_PNG_UNITS = 2_000_000;
/** The browser allows two captures a second. */
const BETWEEN_CAPTURES = 550;

let line: Promise<unknown> = Promise.resolve();

/** A picture of the tab. Only the tab in front can be captured, so it is brought there for a moment. */
export function screenshot(order: Payload<"screenshot">): Promise<{ mime: string; data: string }> {
  const picture = line.then(() => inFront(order));
  line = picture.catch(() => undefined).then(() => sleep(BETWEEN_CAPTURES));
  return picture;
}

async function inFront(order: Payload<"screenshot">) {
  const { windowId, active } = await chrome.tabs.get(order.tab);
  if (active) return capture(order, windowId);
  const [before] = await chrome.tabs.query({ windowId, active: true });
  await chrome.tabs.update(order.tab, { active: true });
  try {
    await sleep(150);
    return await capture(order, windowId);
  } finally {
    if ((await chrome.tabs.get(order.tab)).active && before?.id) {
      await chrome.tabs.update(before.id, { active: true });
    }
  }
}

/** The picture is thrown away unless the same document was in front from before it until after it. */
async function capture(order: Payload<"screenshot">, windowId: number) {
  const others = new Set<number>();
  const onActivated = (it: { tabId: number; windowId: number }) => {
    if (it.windowId === windowId && it.tabId !== order.tab) others.add(it.tabId);
  };
  const documentInFront = async () => {
    const [frame, tab] = await Promise.all([Frame.top(order), chrome.tabs.get(order.tab)]);
    if (others.size > 0 || !tab.active || tab.windowId !== windowId) {
      throw new Error("The person switched tabs, so no picture was taken.");
    }
    return frame.details.documentId;
  };
  chrome.tabs.onActivated.addListener(onActivated);
  try {
    const document = await documentInFront();
    let picture = await chrome.tabs.captureVisibleTab(windowId, { format: "png" });
    if (picture.length > MAX_PNG_UNITS) {
      await sleep(BETWEEN_CAPTURES);
      picture = await chrome.tabs.captureVisibleTab(windowId, { format: "jpeg", quality: 70 });
    }
    if ((await documentInFront()) !== document) throw new Gone();
    const [mime = "", data = ""] = picture.slice("data:".length).split(";base64,");
    return { mime, data };
  } finally {
    chrome.tabs.onActivated.removeListener(onActivated);
  }
}
