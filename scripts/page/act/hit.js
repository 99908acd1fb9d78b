// What a pointer at a point would really reach.

import { dom } from "../aria/dom.js";
import { closestAcrossRoots, flatContains } from "../aria/flat.js";
import { closedRoots, shadowRootOf } from "../tree.js";

/** @typedef {{x: number, y: number}} Point */

const stackInDocument = Function.prototype.call.bind(Document.prototype.elementsFromPoint);
const topInDocument = Function.prototype.call.bind(Document.prototype.elementFromPoint);

const controlSelector =
  "a[href],button,input,select,textarea,summary,iframe,[role=button],[role=link],[role=checkbox],[role=menuitem],[role=switch]";

/**
 * The innermost element drawn at a point.
 * @param {Point} point
 * @returns {Element | null}
 */
export function elementAtPoint({ x, y }) {
  let hit = topInDocument(document, x, y);
  while (hit) {
    const inner = shadowRootOf(hit)?.elementFromPoint(x, y);
    if (!inner || inner === hit || !flatContains(hit, inner)) break;
    hit = inner;
  }
  return hit;
}

/**
 * Makes the closed roots around an element known, so that hit tests can enter them.
 * @param {Element} element
 */
export function learnRootsAround(element) {
  for (let root = dom.root(element); root instanceof ShadowRoot; root = dom.root(root.host)) {
    if (root.mode === "closed") closedRoots.set(root.host, root);
  }
}

/**
 * Whether a pointer on `hit`, the element at the point, acts on `element`.
 * @param {Element} element
 * @param {Element | null} hit
 * @param {Point} point
 */
export function hitReaches(element, hit, { x, y }) {
  if (!hit) return false;
  if (flatContains(element, hit)) return true;
  const label = closestAcrossRoots(hit, "label");
  if (label instanceof HTMLLabelElement && label.control === element) return !isOtherControl(label, hit);
  if (!flatContains(hit, element)) return false;
  // The text or icon of a button may itself let the pointer through.
  if (hit === closestAcrossRoots(element, controlSelector)) return true;
  // Slotted text reports its host, although it is drawn inside the host's shadow tree.
  const root = dom.root(element);
  const stack = root instanceof ShadowRoot ? root.elementsFromPoint(x, y) : stackInDocument(document, x, y);
  return shadowRootOf(hit) !== null && stack.includes(element);
}

/**
 * Whether `hit` is in a control of its own inside `element`, such as a row's delete button.
 * @param {Element} element
 * @param {Element} hit
 */
export function isOtherControl(element, hit) {
  const control = closestAcrossRoots(hit, controlSelector);
  const ownControl = element instanceof HTMLLabelElement ? element.control : null;
  return control !== null && control !== element && control !== ownControl && flatContains(element, control);
}

/**
 * Input that lands on a frame goes to that frame's document, where this one hears nothing of it.
 * @param {Element | null} element
 */
export function holdsFrame(element) {
  return Reflect.get(element ?? {}, "contentWindow") != null;
}
