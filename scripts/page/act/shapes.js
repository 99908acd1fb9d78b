// Elements that the pointer reaches on a shape of their own, and not all over their box.

import { dom } from "../aria/dom.js";
import { isInViewport } from "./geometry.js";

/** @import {Point} from "./hit.js" */

/**
 * The images that an area of an image map lies on.
 * @param {HTMLAreaElement} area
 */
export function imagesOfArea(area) {
  const map = area.closest("map");
  const root = /** @type {Document | ShadowRoot} */ (dom.root(area));
  return Array.from(dom.queryAll(root, "img[usemap]")).filter(
    (image) => map && [`#${map.name}`, `#${map.id}`].includes(dom.attr(image, "usemap") ?? ""),
  );
}

/**
 * The bounds of an area, in the viewport.
 * @param {HTMLAreaElement} area
 * @param {Element} image
 */
export function boxOfArea(area, image) {
  const whole = dom.rect(image);
  const coords = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  if (coords.length < 3) return whole;
  const [x, y, radius] = coords;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : coords;
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, index) => index % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(whole.x + left, whole.y + top, Math.max(...xs) - left, Math.max(...ys) - top);
}

/**
 * Points along the line of an SVG shape, such as a wire in a diagram, that are in the viewport.
 * @param {Element} element
 * @returns {Point[]}
 */
export function pointsOnStroke(element) {
  const toViewport = element instanceof SVGGeometryElement && element.getScreenCTM();
  if (!toViewport || !dom.isRendered(element) || getComputedStyle(element).stroke === "none") return [];
  const length = element.getTotalLength();
  return [0.5, 0.35, 0.65, 0.2, 0.8, 0.05, 0.95]
    .map((part) => element.getPointAtLength(length * part).matrixTransform(toViewport))
    .map(({ x, y }) => ({ x, y }))
    .filter(isInViewport);
}
