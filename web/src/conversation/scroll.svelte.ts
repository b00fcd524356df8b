import { tick } from "svelte";
import { on } from "svelte/events";

/** Closer to the end than this, in pixels, counts as being there. */
const AT_END = 2;
/** More messages are read once fewer pixels than this are left on a side. */
const NEAR = 900;
/** Pixels left above a row that the reader is brought to. */
const HEADROOM = 48;

interface Anchor {
  element: Element;
  /** From the top of the content, so that the reader's own scrolling does not count as a shift. */
  offset: number;
}

/** What lies beyond the rows that the list has. */
interface Edges {
  /** Whether the last row is the conversation's last. */
  holdsEnd(): boolean;
  nearStart(): void;
  nearEnd(): void;
  /** The list has settled with the reader at this row or, without one, at the end. */
  restsAt(row: string | null): void;
}

/**
 * Keeps a virtual list at its end while it grows, or keeps still what a reader has scrolled to.
 * WebKit has no scroll anchoring, and the list makes up only for whole rows above the view.
 */
export class ScrollKeeper {
  following = $state(true);
  isAtEnd = $state(true);
  /** The id of the row that is held still, which must stay on the page. */
  held = $state<string | null>(null);
  /** The id of the first row in sight. */
  first = $state<string | null>(null);

  #viewport!: HTMLElement;
  #isWatching = false;
  #edges: Edges;
  /** The element being read, then its ancestors, in case it is replaced. */
  #anchors: Anchor[] = [];
  /** Where the reader had scrolled to when last seen. */
  #top = 0;
  /** The held row is kept near the top until the reader scrolls, as its neighbours get their sizes. */
  #aiming = false;
  #changing = false;

  constructor(edges: Edges) {
    this.#edges = edges;
  }

  /** Starts on `viewport`, in which the list is followed by `foot`, and returns the way to stop. */
  watch(viewport: HTMLElement, foot: HTMLElement): () => void {
    [this.#viewport, this.#isWatching] = [viewport, true];
    const observer = new ResizeObserver(() => this.expectChange());
    observer.observe(foot);
    const stopScroll = on(viewport, "scroll", () => this.#scrolled(), { passive: true });
    const stopClick = on(viewport, "click", (event) => this.#holdOpened(event), { capture: true });
    this.#settle();
    return () => {
      this.#isWatching = false;
      observer.disconnect();
      stopScroll();
      stopClick();
    };
  }

  /** To be called before the list moves its rows. What it then scrolls is not the reader's doing. */
  expectChange(): void {
    if (this.#changing || !this.#isWatching) return;
    this.#noteMovement();
    this.#settleSoon();
  }

  /** Goes to the end, and follows it from there. */
  toEnd(): void {
    [this.following, this.#aiming] = [true, false];
    this.#settleSoon();
  }

  /** Brings the row `id` near the top. */
  show(id: string): void {
    [this.following, this.#aiming, this.held] = [false, true, id];
    this.#settleSoon();
  }

  /** The rows that are at least partly in sight, in order. */
  rowsInSight(): HTMLElement[] {
    const view = this.#viewport.getBoundingClientRect();
    return [...this.#viewport.querySelectorAll<HTMLElement>("[data-row]")].filter((row) => {
      const { top, bottom } = row.getBoundingClientRect();
      return bottom > view.top && top < view.bottom;
    });
  }

  #settleSoon(): void {
    if (this.#changing) return;
    this.#changing = true;
    void tick().then(() => {
      this.#changing = false;
      if (this.#isWatching) this.#settle();
    });
  }

  #settle(): void {
    const before = this.#top;
    if (this.following) this.#moveTo(this.#viewport.scrollHeight);
    else if (this.#aiming) this.#aim();
    else this.#holdStill();
    this.#noteEnd();
    if (this.#anchors.length === 0) this.#dropAnchors();
    // The list would hear of this only at the next frame, and choose the wrong rows until then.
    if (this.#top !== before) this.#viewport.dispatchEvent(new Event("scroll"));
    if (this.following || this.held) this.#edges.restsAt(this.held);
    this.#lookAround();
  }

  #scrolled(): void {
    if (this.#changing || this.#viewport.scrollTop === this.#top) return;
    this.#noteMovement();
    // Content may have shifted since the last frame, and new anchors would hide that.
    if (!this.following) this.#holdStill();
    this.#dropAnchors();
    this.#lookAround();
  }

  /** Only moving up ends the following: growth alone also leaves the end out of sight. */
  #noteMovement(): void {
    const top = this.#viewport.scrollTop;
    if (top === this.#top) return;
    if (top < this.#top && this.following) [this.following, this.#anchors] = [false, []];
    [this.#top, this.#aiming] = [top, false];
    this.#noteEnd();
  }

  #noteEnd(): void {
    this.isAtEnd = this.#leftBelow() < AT_END && this.#edges.holdsEnd();
    if (this.isAtEnd && !this.#aiming) this.following = true;
    if (this.following) this.#anchorTo(null);
  }

  #lookAround(): void {
    this.first = this.rowsInSight()[0]?.dataset.row ?? this.first;
    if (this.#top < NEAR) this.#edges.nearStart();
    if (this.#leftBelow() < NEAR) this.#edges.nearEnd();
  }

  #aim(): void {
    const row = this.#viewport.querySelector(`[data-row="${this.held ?? ""}"]`);
    if (row) this.#moveTo(this.#offsetOf(row) - HEADROOM);
    else [this.#aiming, this.#top] = [false, this.#viewport.scrollTop];
    this.#anchorTo(row);
  }

  #holdStill(): void {
    const anchor = this.#anchors.find(({ element }) => element.isConnected);
    const { scrollTop } = this.#viewport;
    this.#moveTo(anchor ? this.#top + this.#offsetOf(anchor.element) - anchor.offset : scrollTop);
    this.#anchorTo(anchor?.element);
  }

  /** What the person opens stays under the pointer, even at the end of the list. */
  #holdOpened({ target }: MouseEvent): void {
    const opened = target instanceof Element && target.closest('[aria-expanded="false"]');
    if (!opened) return;
    this.#noteMovement();
    [this.following, this.#aiming] = [false, false];
    this.#anchorTo(opened.parentElement);
  }

  /** Anchors to the innermost block in the middle of the view, where the eye is. */
  #dropAnchors(): void {
    if (this.following) return;
    const view = this.#viewport.getBoundingClientRect();
    const reaches = (element: Element) =>
      !element.hasAttribute("data-unanchored") &&
      element.getBoundingClientRect().bottom > view.top + view.height / 2;
    const rows = this.rowsInSight();
    let element: Element | undefined = rows.find(reaches) ?? rows.at(-1);
    for (let inner = element; inner; inner = [...inner.children].find(reaches)) element = inner;
    this.#anchorTo(element);
  }

  #anchorTo(innermost: Element | null | undefined): void {
    this.#anchors = [];
    this.held = innermost?.closest<HTMLElement>("[data-row]")?.dataset.row ?? null;
    for (let it = innermost; it && it !== this.#viewport; it = it.parentElement) {
      // A turning spinner or an element without a box has no steady place.
      if (it.getAnimations().length > 0 || it.getClientRects().length === 0) continue;
      this.#anchors.push({ element: it, offset: this.#offsetOf(it) });
      if (it.hasAttribute("data-row")) break;
    }
  }

  #offsetOf(element: Element): number {
    const { top } = this.#viewport.getBoundingClientRect();
    return element.getBoundingClientRect().top - top + this.#viewport.scrollTop;
  }

  #leftBelow(): number {
    const { scrollHeight, scrollTop, clientHeight } = this.#viewport;
    return scrollHeight - scrollTop - clientHeight;
  }

  /** A needless write would end the glide of a wheel or a trackpad. */
  #moveTo(top: number): void {
    if (Math.abs(top - this.#viewport.scrollTop) >= 0.5) this.#viewport.scrollTop = top;
    this.#top = this.#viewport.scrollTop;
  }
}
