import { dom } from "../aria/dom.js";
import { flatChildren, flatParent } from "../aria/flat.js";

/** @import {Point} from "./hit.js" */

export const scrollIntoViewNow = (/** @type {Element} */ element, /** @type {ScrollLogicalPosition} */ block) =>
  Element.prototype.scrollIntoView.call(element, { block, inline: block, behavior: "instant" });

/**
 * The boxes that an element is drawn in: one for each line of a link, or its children's if it has none itself.
 * @param {Node} node
 * @returns {DOMRect[]}
 */
export function boxesOf(node) {
  const range = new Range();
  if (!(node instanceof Element)) range.selectNode(node);
  const all = node instanceof Element ? Element.prototype.getClientRects.call(node) : range.getClientRects();
  const boxes = Array.from(all).filter((box) => box.width > 0 && box.height > 0);
  return boxes.length > 0 || !(node instanceof Element) ? boxes : flatChildren(node).flatMap(boxesOf);
}

/** @param {Point} point */
export function isInViewport({ x, y }) {
  return x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;
}

/**
 * Points on the part of a box that is in the viewport, at the given fractions of its width and height.
 * @param {DOMRect} box
 * @param {number[]} fractions
 * @returns {Point[]}
 */
export function pointsOnBox(box, fractions) {
  const left = Math.max(box.left, 0);
  const top = Math.max(box.top, 0);
  const width = Math.min(box.right, innerWidth) - left;
  const height = Math.min(box.bottom, innerHeight) - top;
  if (width <= 0 || height <= 0) return [];
  return fractions.flatMap((down) => fractions.map((across) => ({ x: left + width * across, y: top + height * down })));
}

/**
 * How the transforms on and above an element turn and scale it.
 * @param {Element} element
 */
function turnAndScaleOf(element) {
  let matrix = new DOMMatrix();
  for (let at = /** @type {Element | null} */ (element); at; at = flatParent(at)) {
    const { transform, rotate, scale } = getComputedStyle(at);
    const own = new DOMMatrix().rotateSelf(/^-?[\d.]+deg$/.test(rotate) ? Number.parseFloat(rotate) : 0);
    const [scaleX = 1, scaleY = scaleX] = scale === "none" ? [] : scale.split(" ").map(Number);
    matrix = own.scaleSelf(scaleX, scaleY).multiplySelf(new DOMMatrix(transform)).multiplySelf(matrix);
  }
  return matrix.scaleSelf(element.currentCSSZoom ?? 1);
}

/**
 * The map from a frame's viewport to that of the document around it. Turning and scaling keep
 * a box's centre at the centre of its bounds, which gives the shift.
 * @param {HTMLElement} owner
 * @param {number} frameWidth the frame's own innerWidth
 */
export function frameToParent(owner, frameWidth) {
  const style = getComputedStyle(owner);
  const [left, right, top] = [style.paddingLeft, style.paddingRight, style.paddingTop].map(Number.parseFloat);
  const bounds = dom.rect(owner);
  const { a, b, c, d } = turnAndScaleOf(owner);
  return new DOMMatrix([a, b, c, d, bounds.x + bounds.width / 2, bounds.y + bounds.height / 2])
    .translateSelf(owner.clientLeft + left - owner.offsetWidth / 2, owner.clientTop + top - owner.offsetHeight / 2)
    .scaleSelf(frameWidth > 0 ? (owner.clientWidth - left - right) / frameWidth : 1);
}

/** @typedef {{x: number, y: number, width: number, height: number, frameWidth: number}} FrameBox */

/**
 * @param {Element} element
 * @returns {FrameBox}
 */
export function boxInFrame(element) {
  const { x, y, width, height } = dom.rect(element);
  return { x, y, width, height, frameWidth: innerWidth };
}

/**
 * The bounds, in this document, of a box inside one of its frames.
 * @param {HTMLElement} owner
 * @param {FrameBox} box
 * @returns {FrameBox}
 */
export function boxThroughFrame(owner, box) {
  const map = frameToParent(owner, box.frameWidth);
  const { p1, p2, p3, p4 } = DOMQuad.fromRect(box);
  const { x, y, width, height } = new DOMQuad(
    ...[p1, p2, p3, p4].map((corner) => map.transformPoint(corner)),
  ).getBounds();
  return { x, y, width, height, frameWidth: innerWidth };
}

/** @param {Element} element */
export function isInSight(element) {
  const shown = Element.prototype.checkVisibility.call(element, { visibilityProperty: true });
  return shown && pointsOnBox(dom.rect(element), [0.5]).length > 0;
}

/** What a screenshot needs to know, in CSS pixels. */
export function viewportFacts() {
  return { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight, ratio: devicePixelRatio };
}
