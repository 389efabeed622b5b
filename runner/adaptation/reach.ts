import { setTimeout as sleep } from "node:timers/promises";
import type { Locator } from "@playwright/test";
import type { Element } from "./page-state.ts";

// Playwright clicks what is transparent, scrolls what a user cannot, and types into what is covered.

/** A user would wait this long for a spinner to go, or for a control to fade in. */
const PATIENCE_MS = { covered: 3000, hidden: 500 };
const POLL_MS = 100;

type Obstacle = keyof typeof PATIENCE_MS;

/**
 * Runs in the page. Its text is kept from the compiler, which knows nothing of a browser. What only
 * a script could have scrolled is measured as if it had not been.
 */
const OBSTACLE_TO = new Function(
  "element",
  "mustBeOnTop",
  `const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;
  const misses = ([from, to], [least, most]) => to <= least || from >= most || most <= least;
  const [root, body] = [document.documentElement, document.body];
  const viewport = getComputedStyle(root).overflow === "visible" ? body : root;
  const isStyledBox = /^(?:checkbox|radio)$/.test(element.type) &&
    [...(element.labels ?? [])].some((label) => label.checkVisibility({ opacityProperty: true }));
  const axes = [
    ["overflowX", "scrollLeft", "Width", ["left", "right"], scrollX, innerWidth],
    ["overflowY", "scrollTop", "Height", ["top", "bottom"], scrollY, innerHeight],
  ];
  for (const [overflow, scrolled, size, sides, pageScroll, pageSize] of axes) {
    const spanOf = (node) => sides.map((side) => node.getBoundingClientRect()[side]);
    let span = spanOf(element);
    let position = "static";
    for (let node = element; node; node = parentOf(node)) {
      const style = getComputedStyle(node);
      const isFaint = style.opacity < 0.1 || style.filter.includes("opacity(0)");
      if (isFaint && !(node === element && isStyledBox)) return "hidden";
      if (node === root) break;
      const holds = style.transform !== "none" || (position === "absolute" ? style.position !== "static" : position !== "fixed");
      if (!holds) continue;
      position = style.position;
      if (node === viewport || style[overflow] === "visible") continue;
      const frame = spanOf(node);
      if (node !== element && /hidden|clip/.test(style[overflow])) {
        if (misses(span.map((side) => side + node[scrolled]), frame)) return "hidden";
      } else if (node === element || style.direction === "rtl" || style.flexDirection.endsWith("reverse")) span = frame;
      else {
        const rest = node["scroll" + size] - node["client" + size] - node[scrolled];
        span = [Math.max(frame[0], span[0] - rest), Math.min(frame[1], span[1] + node[scrolled])];
      }
    }
    const isFixed = position === "fixed";
    const isLocked = isFixed || /hidden|clip/.test(getComputedStyle(viewport)[overflow]);
    const onPage = span.map((side) => side + (isFixed ? 0 : pageScroll));
    if (misses(onPage, [0, isLocked ? pageSize : Infinity])) return "hidden";
  }
  const { x, y, width, height } = element.getBoundingClientRect();
  if (width <= 1 || height <= 1) return "hidden";
  const takesClick = (inner) => {
    const { left, right, top, bottom } = inner.getBoundingClientRect();
    return left < x + width / 2 && x + width / 2 < right && top < y + height / 2 && y + height / 2 < bottom;
  };
  for (const inner of element.querySelectorAll("a, button, [role=button], [type=submit]"))
    if (takesClick(inner) && inner.checkVisibility() && !inner.checkVisibility({ opacityProperty: true })) return "hidden";
  const free = window === window.top ? null : "framed";
  if (!mustBeOnTop) return free;
  const isOnTop = () => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const top = element.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
    return [element, ...(element.labels ?? [])].some((part) => part.contains(top));
  };
  if (!isOnTop()) element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  return isOnTop() ? free : "covered";`,
) as (element: unknown, mustBeOnTop: boolean) => Obstacle | "framed" | null;

async function obstacleTo(element: Element, mustBeOnTop: boolean): Promise<Obstacle | null> {
  const handle =
    "count" in element ? await element.elementHandle({ timeout: PATIENCE_MS.covered }) : element;
  const obstacle = await handle?.evaluate(OBSTACLE_TO, mustBeOnTop);
  if (obstacle !== "framed") return obstacle ?? null;
  const frame = await (await handle?.ownerFrame())?.frameElement();
  return frame ? obstacleTo(frame, mustBeOnTop) : null;
}

const HAS_ONLY_TOUCH = 'navigator.maxTouchPoints > 0 && matchMedia("(hover: none)").matches';

/** Whether something keeps a user from an element that is on the page. */
export async function isOutOfReach(element: Element, mustBeOnTop: boolean): Promise<boolean> {
  let mayShowOnHover = !mustBeOnTop;
  for (let started = Date.now(); ; await sleep(POLL_MS)) {
    const obstacle = await obstacleTo(element, mustBeOnTop).catch(() => null);
    if (!obstacle) return false;
    if (Date.now() - started <= PATIENCE_MS[obstacle]) continue;
    if (!mayShowOnHover || (await (element as Locator).evaluate(HAS_ONLY_TOUCH).catch(() => false)))
      return true;
    // A row's buttons often appear only under the pointer.
    await element.hover({ timeout: PATIENCE_MS.hidden }).catch(() => {});
    [mayShowOnHover, started] = [false, Date.now()];
  }
}
