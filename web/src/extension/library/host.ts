import { fromHost } from "./messages";
import type { Of } from "./shape";

/** Filled in when the app writes the extension out. */
const HOST = "__SIDEKICKS_HOST__";
/** As UTF-8 and escaped, a piece of JSON with this many code units stays under 1 MB. */
const PIECE_UNITS = 250_000;

export type FromHost = Exclude<Of<typeof fromHost>, { type: "piece" }>;

interface Opening {
  /** The worker's introduction. A side panel has none. */
  link: { session: string; name: string } | null;
  /** Whether to start the runtime if none runs. */
  start: boolean;
}

/** One process of the native host, which relays to the runtime. */
export class Host {
  #port = chrome.runtime.connectNative(HOST);
  #pieces: string[] = [];
  #isOpen = true;

  constructor(opening: Opening, hear: (message: FromHost) => void, onclose: (why: string) => void) {
    this.#port.onMessage.addListener((message: unknown) => this.#receive(message, hear));
    this.#port.onDisconnect.addListener(() => {
      this.#isOpen = false;
      onclose(chrome.runtime.lastError?.message ?? "");
    });
    this.send("open", opening);
  }

  /** Does nothing once the host has gone. */
  send(type: "open" | "start" | "line", payload: object): void {
    if (!this.#isOpen) return;
    let rest = JSON.stringify({ type, payload }, wellFormed);
    if (rest.length <= PIECE_UNITS) return this.#port.postMessage(JSON.parse(rest));
    while (rest) {
      const text = rest.slice(0, PIECE_UNITS).replace(/\p{Surrogate}$/u, "");
      rest = rest.slice(text.length);
      this.#port.postMessage({ type: "piece", payload: { text, last: !rest } });
    }
  }

  #receive(message: unknown, hear: (message: FromHost) => void): void {
    if (!fromHost(message)) return;
    if (message.type !== "piece") return hear(message);
    this.#pieces.push(message.payload.text);
    if (message.payload.last) this.#receive(JSON.parse(this.#pieces.splice(0).join("")), hear);
  }
}

/** A page's text may hold half a surrogate pair, which Rust refuses. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\uFFFD") : value;
}
