// Measures what a turn of the wheel moved, whichever pane took it.

import { flatParent } from "../aria/flat.js";
import { frameIds } from "../tree.js";
import { frameToParent } from "./geometry.js";
import { elementAtPoint } from "./hit.js";
import { afterFrames } from "./timing.js";

/** @import {Point} from "./hit.js" */

/** @type {{pane: Element, left: number, top: number}[]} */
let watchedPanes = [];

/** @param {Element} pane */
function canScroll(pane) {
  const overflows = pane.scrollHeight > pane.clientHeight || pane.scrollWidth > pane.clientWidth;
  const { overflowX, overflowY } = getComputedStyle(pane);
  return overflows && (pane === document.scrollingElement || /auto|scroll/.test(overflowX + overflowY));
}

/**
 * How far a pane is from its left and top ends. Right-to-left panes, and chats that grow upwards, count from the other end.
 * @param {Element} pane
 */
function distanceFromStart(pane) {
  const { direction, display, flexDirection } = getComputedStyle(pane);
  const flow = display.includes("flex") ? flexDirection : "";
  const fromRight = pane.scrollLeft < 0 || (direction === "rtl") !== (flow === "row-reverse");
  const fromBottom = pane.scrollTop < 0 || flow === "column-reverse";
  return {
    x: pane.scrollLeft + (fromRight ? pane.scrollWidth - pane.clientWidth : 0),
    y: pane.scrollTop + (fromBottom ? pane.scrollHeight - pane.clientHeight : 0),
  };
}

/**
 * Notes where the panes under a point are. If a frame is there, gives it and the point inside it.
 * @param {Point} point
 */
export function watchPanesAt(point) {
  const hit = elementAtPoint(point);
  watchedPanes = [];
  for (let pane = hit; pane; pane = flatParent(pane)) {
    if (canScroll(pane)) watchedPanes.push({ pane, left: pane.scrollLeft, top: pane.scrollTop });
  }
  const frame = hit && frameIds.get(hit);
  const inside = frame
    ? frameToParent(/** @type {HTMLElement} */ (hit), 0)
        .inverse()
        .transformPoint(point)
    : point;
  return { panes: watchedPanes.length, frame, x: inside.x, y: inside.y };
}

/**
 * Waits until the watched panes are still, and says how far they went and whether they can go further that way.
 * @param {Point} delta
 */
export async function measureScroll(delta) {
  const travel = () =>
    watchedPanes.reduce(
      (sum, { pane, left, top }) => ({ x: sum.x + pane.scrollLeft - left, y: sum.y + pane.scrollTop - top }),
      { x: 0, y: 0 },
    );
  const hasRoom = (/** @type {{pane: Element}} */ { pane }) => {
    const { x, y } = distanceFromStart(pane);
    const ahead = {
      x: delta.x > 0 ? pane.scrollWidth - pane.clientWidth - x : x,
      y: delta.y > 0 ? pane.scrollHeight - pane.clientHeight - y : y,
    };
    return (delta.x !== 0 && ahead.x >= 1) || (delta.y !== 0 && ahead.y >= 1);
  };
  let moved = travel();
  for (let frames = 0, still = 0; frames < 120; frames++) {
    await afterFrames(1);
    const now = travel();
    still = now.x === moved.x && now.y === moved.y ? still + 1 : 0;
    moved = now;
    const begun = moved.x !== 0 || moved.y !== 0 || !watchedPanes.some(hasRoom);
    if (still >= (begun ? 2 : 12)) break;
  }
  const taker = watchedPanes.filter(({ pane, left, top }) => pane.scrollLeft !== left || pane.scrollTop !== top);
  const atEnd = !(taker.length > 0 ? taker : watchedPanes).some(hasRoom);
  watchedPanes = [];
  return { x: Math.round(moved.x), y: Math.round(moved.y), atEnd };
}
