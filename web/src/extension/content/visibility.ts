/** Whether a person could see something, by scrolling if need be. */

/** In pixels. Less than this shows nothing that could be read. */
const [LEAST_SIZE, LEAST_TEXT_HEIGHT] = [2, 4];
const LEAST_OPACITY = 0.1;
/** Something that is placed this far below the page's end was put out of sight. */
const FAR_BELOW = 9000;
/** Pages lay these, transparent, over a control that they draw themselves. */
const OVERLAID_CONTROLS = 'select, input[type="checkbox"], input[type="radio"]';

type Area = Pick<DOMRect, "left" | "top" | "right" | "bottom">;

/** What an element's ancestors do to it. */
export interface Setting {
  /** Where content can show. */
  area: Area;
  /** The same for an absolutely placed element, which escapes ancestors that are not placed. */
  placedArea: Area;
  opacity: number;
  /** The colour behind it, where that is plain. */
  backdrop: string | null;
}

/** How an element shows, and the setting of what is inside it. */
export interface Appearance extends Setting {
  style: CSSStyleDeclaration;
  /** Its own box can be seen. What is inside may be, even if that cannot. */
  isShown: boolean;
}

const NOWHERE: Area = { left: 0, top: 0, right: 0, bottom: 0 };
const range = document.createRange();

export function pageSetting(root: Element, body: Element): Setting {
  const styles = [getComputedStyle(root), getComputedStyle(body)];
  const isLocked = styles.some(({ overflowX }) => overflowX === "hidden" || overflowX === "clip");
  const slack = styles[1]?.direction === "rtl" ? root.scrollWidth - root.clientWidth : 0;
  const [left, top] = [-scrollX - slack, -scrollY - body.scrollTop];
  const area = { left, top, right: isLocked ? innerWidth : Infinity, bottom: Infinity };
  const mayBeDark =
    document.querySelector('meta[name="color-scheme"][content*="dark"]') !== null ||
    styles[0]?.colorScheme.includes("dark");
  const isWhite = window === parent && !mayBeDark;
  return { area, placedArea: area, opacity: 1, backdrop: isWhite ? "rgb(255, 255, 255)" : null };
}

/** `null` if neither the element nor anything in it can be seen. */
export function appearance(element: Element, outer: Setting): Appearance | null {
  if (element.getAttribute("aria-hidden") === "true" && !hasTwin(element)) return null;
  if (element.localName === "iframe" && isEmptyFrame(element)) return null;
  const style = getComputedStyle(element);
  const { display, position } = style;
  if (display === "none") return null;
  if (display === "contents") return { ...outer, style, isShown: false };
  const faded = /opacity\(([\d.]+)\)/.exec(style.filter)?.[1] ?? 1;
  const own = element.matches(OVERLAID_CONTROLS) ? 1 : Number(style.opacity);
  const opacity = outer.opacity * own * Number(faded);
  const box = element.getBoundingClientRect();
  if (opacity < LEAST_OPACITY || isCutAway(style, box)) return null;

  const viewport = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });
  const around =
    position === "fixed" ? viewport() : position === "absolute" ? outer.placedArea : outer.area;
  const isMoved = position === "absolute" || style.transform !== "none";
  if (isMoved && isPastThePage(box, around)) return null;
  const hasRoom = shows(box, around, LEAST_SIZE);
  const clips =
    display !== "inline" && element !== document.body && element.parentNode !== document;
  const area = clips ? inner(element, style, box, around) : around;
  const isPlaced = isMoved || position !== "static";
  return {
    style,
    isShown: hasRoom && style.visibility === "visible",
    area,
    placedArea: isPlaced ? area : outer.placedArea,
    opacity,
    backdrop: backdrop(style, isPlaced ? null : outer.backdrop),
  };
}

export function isLegible(text: Text, { style, area, backdrop, opacity }: Appearance): boolean {
  if (style.visibility !== "visible" || parseFloat(style.fontSize) < LEAST_TEXT_HEIGHT)
    return false;
  const colour = style.getPropertyValue("-webkit-text-fill-color");
  const isFaint = alpha(colour) * opacity < LEAST_OPACITY || isAlike(colour, backdrop);
  // A gradient shows through transparent letters, and a shadow outlines them.
  if (isFaint && style.backgroundClip !== "text" && style.textShadow === "none") return false;
  range.selectNodeContents(text);
  return shows(range.getBoundingClientRect(), area, LEAST_TEXT_HEIGHT);
}

/** Pages say a price or a name twice: for the eye, and out of sight for a screen reader. */
function hasTwin({ textContent, previousElementSibling, nextElementSibling }: Element): boolean {
  const [words, siblings] = [textContent.trim(), [previousElementSibling, nextElementSibling]];
  return (
    words !== "" && siblings.some((it) => it?.textContent.trim() === words && it.checkVisibility())
  );
}

/** Its border gives it a size, even when nothing inside can show. */
function isEmptyFrame({ clientWidth, clientHeight }: Element): boolean {
  return Math.min(clientWidth, clientHeight) < LEAST_TEXT_HEIGHT;
}

function shows(box: Area, area: Area, leastHeight: number): boolean {
  const width = Math.min(box.right, area.right) - Math.max(box.left, area.left);
  const height = Math.min(box.bottom, area.bottom) - Math.max(box.top, area.top);
  return width >= LEAST_SIZE && height >= leastHeight;
}

/** Such an element stretches the page, so it can be scrolled to, but nobody would. */
function isPastThePage(box: Area, around: Area): boolean {
  if (around.bottom !== Infinity) return false;
  const page = (document.querySelector("body") ?? document.documentElement).getBoundingClientRect();
  return box.left >= Math.max(page.right, innerWidth) || box.top > page.bottom + FAR_BELOW;
}

function inner(element: Element, style: CSSStyleDeclaration, box: DOMRect, around: Area): Area {
  const { overflowX, overflowY } = style;
  if (overflowX === "visible" && overflowY === "visible") return around;
  const along = (
    overflow: string,
    start: "left" | "top",
    end: "right" | "bottom",
    more: number,
  ) => {
    if (overflow === "visible") return [around[start], around[end]] as const;
    if (overflow === "auto" || overflow === "scroll")
      return [box[start] - more, box[end] + more] as const;
    return [Math.max(box[start], around[start]), Math.min(box[end], around[end])] as const;
  };
  const [left, right] = along(
    overflowX,
    "left",
    "right",
    element.scrollWidth - element.clientWidth,
  );
  const [top, bottom] = along(
    overflowY,
    "top",
    "bottom",
    element.scrollHeight - element.clientHeight,
  );
  const isWindow = overflowX !== "visible" && overflowY !== "visible";
  return isWindow && !shows(box, around, LEAST_SIZE) ? NOWHERE : { left, top, right, bottom };
}

/** Whether `clip` or `clip-path` leaves nothing of it. */
function isCutAway(style: CSSStyleDeclaration, { width, height }: DOMRect): boolean {
  const [, shape, inside = ""] = /^(\w+)\((.*)\)/.exec(style.clipPath) ?? [];
  const words = inside.split(/ round | at /)[0]?.split(/[ ,]+/) ?? [];
  const length = (word = "0", whole = 0) =>
    parseFloat(word) * (word.endsWith("%") ? whole / 100 : 1);
  if (shape === "inset") {
    const [top, right = top, bottom = top, left = right] = words;
    const across = width - length(left, width) - length(right, width);
    return Math.min(across, height - length(top, height) - length(bottom, height)) < LEAST_SIZE;
  }
  if (shape === "circle" || shape === "ellipse") return words.some((it) => length(it, width) < 1);
  if (shape === "polygon") return new Set(inside.split(", ")).size < 3;
  const clip = style.getPropertyValue("clip");
  if (clip === "auto" || !["absolute", "fixed"].includes(style.position)) return false;
  const [top = 0, right = 0, bottom = 0, left = 0] = clip
    .slice("rect(".length)
    .split(",")
    .map(parseFloat);
  return right - left < LEAST_SIZE || bottom - top < LEAST_SIZE;
}

function backdrop(style: CSSStyleDeclaration, behind: string | null): string | null {
  if (style.backgroundImage !== "none") return null;
  const { backgroundColor } = style;
  const cover = alpha(backgroundColor);
  return cover === 0 ? behind : cover === 1 ? backgroundColor : null;
}

function alpha(colour: string): number {
  return Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(colour)?.[1] ?? 1);
}

function isAlike(colour: string, backdrop: string | null): boolean {
  if (!backdrop?.startsWith("rgb(") || !colour.startsWith("rgb(")) return colour === backdrop;
  const [ours = [], theirs = []] = [colour, backdrop].map((it) =>
    it.slice(4, -1).split(",").map(Number),
  );
  return ours.every((channel, index) => Math.abs(channel - (theirs[index] ?? 0)) <= 8);
}
