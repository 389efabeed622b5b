import { setTimeout as sleep } from "node:timers/promises";
import type { Element } from "./page-state.ts";

// Playwright clicks what is transparent, scrolls what a user cannot, and types into what is covered.

/** A user would wait this long for a spinner to go, or for a control to fade in. */
const PATIENCE_MS = { covered: 3000, hidden: 500 };
const POLL_MS = 100;

type Obstacle = keyof typeof PATIENCE_MS;

/** Runs in the page. Its text is kept from the compiler, which knows nothing of a browser. */
const OBSTACLE_TO = new Function(
  "element",
  "mustBeOnTop",
  `const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;
  const misses = (box, frame, [from, to]) => box[to] <= frame[from] || box[from] >= frame[to] || frame[to] <= frame[from];
  const [root, body] = [document.documentElement, document.body];
  for (const [overflow, ...sides] of [["overflowX", "left", "right"], ["overflowY", "top", "bottom"]]) {
    let box = element.getBoundingClientRect();
    let isFixed = false;
    for (let node = element; node && node !== body && !isFixed; node = parentOf(node)) {
      const style = getComputedStyle(node);
      if (style.opacity === "0") return "hidden";
      const frame = node.getBoundingClientRect();
      if (/auto|scroll/.test(style[overflow])) box = frame;
      else if (style[overflow] !== "visible" && misses(box, frame, sides)) return "hidden";
      isFixed = style.position === "fixed";
    }
    const isLocked = isFixed || [root, body].some((node) => /hidden|clip/.test(getComputedStyle(node)[overflow]));
    const page = { left: -scrollX, top: -scrollY, right: Infinity, bottom: Infinity };
    const view = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    if (misses(box, isLocked ? view : page, sides)) return "hidden";
  }
  if (getComputedStyle(body).opacity === "0") return "hidden";
  if (!mustBeOnTop) return null;
  const isOnTop = () => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const top = element.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
    return [element, ...(element.labels ?? [])].some((part) => part.contains(top));
  };
  if (element.offsetWidth <= 1) return "hidden";
  if (!isOnTop()) element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  return isOnTop() ? null : "covered";`,
) as (element: unknown, mustBeOnTop: boolean) => Obstacle | null;

/** Whether something keeps a user from an element that is on the page. */
export async function isOutOfReach(element: Element, mustBeOnTop: boolean): Promise<boolean> {
  for (const started = Date.now(); ; await sleep(POLL_MS)) {
    const obstacle = await ("count" in element
      ? element.evaluate(OBSTACLE_TO, mustBeOnTop, { timeout: PATIENCE_MS.covered })
      : element.evaluate(OBSTACLE_TO, mustBeOnTop)
    ).catch(() => null);
    if (!obstacle || Date.now() - started > PATIENCE_MS[obstacle]) return obstacle !== null;
  }
}
