import { PageFault } from "../faults.js";
import { overlayElement, placeOverlayElement, raisedOverlayLayer } from "./layer.js";

/** @type {HTMLElement | undefined} */
let drawnCursor;

/**
 * Draws the cursor with its tip at a point of the viewport.
 * @param {number} x
 * @param {number} y
 * @param {boolean} clicking Whether a ripple spreads from it.
 */
export function drawCursor(x, y, clicking) {
  if (x < 0 || y < 0 || x >= innerWidth || y >= innerHeight) {
    const problem = `(${x}, ${y}) is outside the ${innerWidth}x${innerHeight} viewport`;
    throw new PageFault("INVALID_ARGUMENT", `${problem}. Scroll first, and give a point inside it.`);
  }
  const layer = raisedOverlayLayer();
  drawnCursor ??= layer.appendChild(overlayElement("div", "cursor"));
  placeOverlayElement(drawnCursor, x, y);
  if (!clicking) return;
  const ripple = layer.insertBefore(overlayElement("div", "ripple"), drawnCursor);
  placeOverlayElement(ripple, x, y);
  ripple.animate({ scale: [0.2, 1], opacity: [1, 0] }, 450).onfinish = () => ripple.remove();
}
