import type { Transport } from "../api/transport";
import type { FromPage, ToPage } from "../api/types";
import { afterPaint } from "./paint";

/** The least milliseconds from one drawing of streamed words to the next, and the most. */
const [FASTEST, SLOWEST] = [50, 1_000];
/** Drawing words may take one part in this many of the page's time. */
const SHARE = 3;
/** For this many milliseconds after a key, another is expected. */
const TYPING = 250;

/** Asks the window for streamed words at a pace that leaves room for keys. */
export class PacedTransport implements Transport {
  #inner: Transport;
  /** Calls off the wait after which more words are asked for. Unset when they have been. */
  #cancel: (() => void) | undefined;
  /** When more words may be drawn. Infinite until the last ones have been. */
  #restsUntil = 0;
  #typesUntil = 0;
  /** A hidden page has no frames to wait for, and should set no timer. */
  #isShown = false;

  constructor(inner: Transport) {
    this.#inner = inner;
  }

  send(message: FromPage): void {
    this.#inner.send(message);
  }

  listen(receive: (batch: ToPage[]) => void): void {
    this.#inner.listen((batch) => {
      const last = batch.findLast((message) => message === "shown" || message === "hidden");
      if (last) this.#isShown = last === "shown";
      const hasWords = batch.some(isWords);
      if (!this.#isShown && (hasWords || this.#cancel)) this.#ask();
      else if (hasWords && !this.#cancel) this.#awaitDrawing();
      receive(batch);
    });
  }

  /** The person has typed. The next key is furthest off just after this one is drawn, so words go then. */
  yieldToKey(): void {
    this.#typesUntil = performance.now() + TYPING;
    if (!this.#cancel) return;
    afterPaint(() => {
      if (this.#cancel && performance.now() >= this.#restsUntil) this.#ask();
    });
  }

  #awaitDrawing(): void {
    const began = performance.now();
    this.#restsUntil = Infinity;
    this.#cancel = afterPaint(() => {
      const period = SHARE * (performance.now() - began);
      this.#restsUntil = began + Math.min(Math.max(period, FASTEST), SLOWEST);
      this.#rest();
    });
  }

  #rest(): void {
    const left = Math.max(this.#restsUntil, this.#typesUntil) - performance.now();
    if (left <= 0) return this.#ask();
    const timer = setTimeout(() => this.#rest(), left);
    this.#cancel = () => clearTimeout(timer);
  }

  #ask(): void {
    this.#cancel?.();
    this.#cancel = undefined;
    this.send("more_words");
  }
}

function isWords(message: ToPage): boolean {
  const frame = typeof message === "object" && "frame" in message ? message.frame : null;
  return !!frame && "event" in frame && frame.event !== "quit" && "turn_text" in frame.event;
}
