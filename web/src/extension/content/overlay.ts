/** The banner with Stop, and the highlights. They are in a closed shadow root, in the page's top layer. */
import { toOverlay, type Overlay } from "../library/messages";
import { labelsOf } from "./elements";
import styles from "./overlay.css?inline";
import { elementOf } from "./refs";
import { wordsIn } from "./words";

/** How often to follow the targets, and to undo what the page has done to the overlay. */
const UPKEEP = 200;
const RECONNECT = 250;
const NOTHING: Overlay = { language: "auto", agent: null, marks: [] };

let shown = NOTHING;
let port: chrome.runtime.Port | undefined;
let layer: { host: HTMLElement; boxes: HTMLElement[] } | undefined;
let upkeep: ReturnType<typeof setInterval> | undefined;
/** Stop was pressed while the worker was away. */
let owesStop = false;

export function isOverlay(element: Element): boolean {
  return element === layer?.host;
}

/** The port also brings a worker that has ended back at once. */
export function connectOverlay(): void {
  addEventListener("pageshow", ({ persisted, isTrusted }) => persisted && isTrusted && connect());
  connect();
}

function connect(): void {
  port?.disconnect();
  try {
    port = chrome.runtime.connect();
  } catch {
    // The extension has been removed or loaded again.
    return show(NOTHING);
  }
  port.onMessage.addListener((message: unknown) => {
    if (!toOverlay(message)) return;
    if (owesStop) stop();
    show(message.payload);
  });
  port.onDisconnect.addListener(() => {
    port = undefined;
    setTimeout(connect, chrome.runtime.lastError ? 10 * RECONNECT : RECONNECT);
  });
}

function stop(): void {
  owesStop = !port;
  port?.postMessage({ type: "stop", payload: {} });
}

function show(next: Overlay): void {
  if (JSON.stringify(next) === JSON.stringify(shown)) return;
  shown = next;
  clearInterval(upkeep);
  layer?.host.remove();
  layer = undefined;
  if (next.agent === null && next.marks.length === 0) return;
  layer = build(next);
  keepUp();
  upkeep = setInterval(keepUp, UPKEEP);
}

function build({ language, agent, marks }: Overlay) {
  const host = document.createElement("div");
  const root = host.attachShadow({ mode: "closed" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  root.adoptedStyleSheets = [sheet];
  const boxes = marks.map(() => root.appendChild(document.createElement("mark")));
  if (agent !== null) {
    const words = wordsIn(language);
    const banner = Object.assign(document.createElement("p"), { role: "status" });
    const button = Object.assign(document.createElement("button"), { textContent: words.stop });
    button.addEventListener("click", ({ isTrusted }) => isTrusted && stop());
    banner.append(words.acting(agent), button);
    root.append(banner);
  }
  return { host, boxes };
}

function keepUp(): void {
  if (!layer) return;
  const { host, boxes } = layer;
  // Outside a modal dialog, nothing can be pressed.
  const parent =
    [...document.querySelectorAll("dialog:modal")].at(-1) ?? document.querySelector(":root");
  if (host.parentNode !== parent) parent?.append(host);
  if (!host.isConnected) return;
  const own = { popover: "manual", "data-sidekicks": "" };
  for (const name of host.getAttributeNames()) if (!(name in own)) host.removeAttribute(name);
  for (const [name, value] of Object.entries(own))
    if (host.getAttribute(name) !== value) host.setAttribute(name, value);
  // Showing it anew puts it above what the page has since put into the top layer.
  if (document.querySelectorAll(":popover-open").length > 1) host.togglePopover(false);
  host.togglePopover(true);
  boxes.forEach((box, index) => surround(box, elementOf(shown.marks[index] ?? "")));
}

function surround(box: HTMLElement, element: Element | undefined): void {
  const areas = element
    ? [element, ...labelsOf(element)].map((it) => it.getBoundingClientRect())
    : [];
  const area = areas.find(({ width }) => width > 2);
  box.hidden = !area;
  if (!area) return;
  for (const side of ["left", "top", "width", "height"] as const)
    box.style[side] = `${area[side]}px`;
}
