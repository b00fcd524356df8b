import type { Transport } from "../../api/transport";
import type { Frame, FromPage, Problem, ToPage } from "../../api/types";
import { Host, type FromHost } from "../library/host";

const NOT_HERE: Problem = { code: "browser_not_here", params: {}, details: "" };
/** What the page tells a window that a side panel has no use for. */
const IGNORED = ["painted", "more_words", "hide", "paste_files", "viewing", "timed"];

/** The side panel's way to the runtime: a host of its own, so that it does not depend on the worker. */
export class PanelTransport implements Transport {
  /** Gets the files that the person has picked. */
  onfiles: (files: File[]) => void = () => undefined;

  #host: Host | undefined;
  #receive: (batch: ToPage[]) => void = () => undefined;

  listen(receive: (batch: ToPage[]) => void): void {
    this.#receive = receive;
  }

  send(message: FromPage): void {
    const isNamed = typeof message === "string";
    if (message === "ready") this.#begin();
    else if (message === "reconnect") this.#connect();
    else if (message === "pick_attachments") this.#pickFiles();
    else if (!isNamed && "request" in message) this.#host?.send("line", message.request);
    else if (!isNamed && "open_link" in message) openLink(message.open_link);
    else if (!IGNORED.includes(isNamed ? message : Object.keys(message).join())) {
      this.#receive([{ failed: NOT_HERE }]);
    }
  }

  #begin(): void {
    const showing = () => (document.hidden ? "hidden" : "shown");
    document.addEventListener("visibilitychange", () => this.#receive([showing()]));
    this.#receive([{ languages: [...navigator.languages] }, showing()]);
    this.#connect();
  }

  #connect(): void {
    this.#host?.send("start", {});
    this.#host ??= new Host(
      { link: null, start: true },
      (message) => this.#hear(message),
      (details) => {
        this.#host = undefined;
        this.#receive([{ disconnected: { code: "runtime_lost", params: {}, details } }]);
      },
    );
  }

  #hear({ type, payload }: FromHost): void {
    if (type === "connected") this.#receive(["connected"]);
    else if (type === "line") this.#receive([{ frame: payload as Frame }]);
    else this.#receive([{ disconnected: payload as Problem }]);
  }

  #pickFiles(): void {
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    input.addEventListener("change", () => this.onfiles([...(input.files ?? [])]));
    input.click();
  }
}

function openLink(url: string): void {
  if (/^(https?|mailto):/i.test(url)) void chrome.tabs.create({ url });
}
