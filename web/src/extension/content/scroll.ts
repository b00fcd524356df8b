import type { ToContent } from "../library/messages";
import type { ReadBack } from "./editing";
import { outwards } from "./elements";
import type { Survey } from "./survey";

const DIRECTIONS = new Map<string, [across: number, down: number]>([
  ["down", [0, 1]],
  ["up", [0, -1]],
  ["left", [-1, 0]],
  ["right", [1, 0]],
  ["top", [0, -1e6]],
  ["bottom", [0, 1e6]],
]);

export function scroll(
  page: Survey,
  { ref, direction, amount }: Extract<ToContent, { type: "scroll" }>["payload"],
): ReadBack {
  const element = ref === null ? null : page.named(ref).element;
  const way = DIRECTIONS.get(direction ?? "down");
  if (!way) throw new Error(`The direction is one of ${[...DIRECTIONS.keys()].join(", ")}.`);
  const scroller = scrollerAround(page, element);
  const place = () => `${scroller.scrollLeft} ${scroller.scrollTop}`;
  const before = place();
  const showsElement = element && direction === null && amount === null;
  if (showsElement) element.scrollIntoView({ block: "center", behavior: "instant" });
  else {
    // A handful is meant as screens or notches of a wheel, and not as pixels.
    const isPixels = amount !== null && Math.abs(amount) > 10;
    const by = (size: number) => (isPixels ? amount : 0.85 * size * (amount ?? 1));
    scroller.scrollBy({
      left: way[0] * by(scroller.clientWidth),
      top: way[1] * by(scroller.clientHeight),
      behavior: "instant",
    });
  }
  // A tab in the background draws no frames, and so would not tell its page.
  if (document.hidden) {
    const isPage = scroller === document.scrollingElement;
    (isPage ? document : scroller).dispatchEvent(new Event("scroll", { bubbles: isPage }));
  }
  return () => {
    const [at, end] = [scroller.scrollTop, scroller.scrollHeight - scroller.clientHeight].map(
      Math.round,
    );
    const what = showsElement
      ? "The element is in view."
      : place() === before
        ? "It can't scroll further that way."
        : "Scrolled.";
    return `${what} The position is ${at ?? 0} of ${end ?? 0} px.`;
  };
}

/** What scrolls around `element`; or else the page; or else, where that stands still, its largest part that does. */
export function scrollerAround(page: Survey, element: Element | null): Element {
  const whole = document.scrollingElement ?? document.documentElement;
  const around = element && [...outwards(element)].find(scrolls);
  if (around && around !== document.body && around !== document.documentElement) return around;
  if (whole.scrollHeight > whole.clientHeight + 1) return whole;
  const area = (it: Element) => it.clientWidth * it.clientHeight;
  return [...page.all.keys()].filter(scrolls).sort((a, b) => area(b) - area(a))[0] ?? whole;
}

function scrolls(element: Element): boolean {
  const overflows =
    element.scrollHeight > element.clientHeight + 1 ||
    element.scrollWidth > element.clientWidth + 1;
  return overflows && /auto|scroll/.test(getComputedStyle(element).overflow);
}
