// What can be done with an element that its role does not say.

import { dom } from "../aria/dom.js";
import { labelElementsOf } from "../aria/labels.js";
import { liveStyleOf } from "../aria/style.js";
import { isVisible } from "../aria/visibility.js";
import { targetRoles } from "./line.js";
import { clickListeners } from "./listeners.js";

/** @typedef {import("./line.js").OutlineLine} OutlineLine */

/** An element that listens for clicks over more controls than this is passing them on, not a target itself. */
const maxControlsInClickable = 3;

/**
 * Whether the input is out of sight, and is worked through its label.
 * @param {HTMLInputElement} input
 */
export function hasStandIn(input) {
  const { type } = input;
  if (type !== "checkbox" && type !== "radio" && type !== "file") return false;
  return !isVisible(input) && labelElementsOf(input).some(isVisible);
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function isScrollPane(element, style) {
  const overflow = style.overflowY;
  if ((overflow !== "auto" && overflow !== "scroll") || element instanceof HTMLHtmlElement) return false;
  return (
    dom.scrollHeight(element) > dom.clientHeight(element) + 1 || dom.scrollWidth(element) > dom.clientWidth(element) + 1
  );
}

/**
 * Whether an empty element says something by its tooltip, as a status light does.
 * @param {Element} element
 */
export function isTitledIcon(element) {
  return dom.hasAttr(element, "title") && isVisible(element);
}

/**
 * How an element that is no control by its role can be acted on, or "".
 * @param {Element} element
 * @param {string} tag
 * @param {boolean} pointer
 */
export function actionMarkOf(element, tag, pointer) {
  if (dom.hasAttrs(element)) {
    if (dom.hasAttr(element, "contenteditable") && dom.matches(element, ":read-write")) return "editable";
    if (dom.attr(element, "draggable") === "true") return "draggable";
    if (/^\d/.test(dom.attr(element, "tabindex") ?? "")) return "clickable";
  }
  if (tag === "body" && dom.matches(element, ":read-write")) return "editable";
  if (tag === "details" && !dom.matches(element, ":has(> summary)")) return "clickable";
  return (pointer || clickListeners.has(element)) && tag !== "html" && tag !== "body" ? "clickable" : "";
}

/**
 * A list or table that listens for clicks does so for its items; a large container, for its controls.
 * @param {OutlineLine} line
 * @param {Element} element
 */
export function settleClickable(line, element) {
  const items = line.children.filter((child) => child.role === "listitem" || child.role === "row");
  const forItems = items.length > 1 && items.length === line.children.length;
  if (forItems) {
    for (const item of items) item.control = item.hasRef = item.control || item.controlsBelow === 0;
    line.controlsBelow += items.length;
  }
  const passesOn = line.controlsBelow > maxControlsInClickable && liveStyleOf(element).cursor !== "pointer";
  if (!forItems && (!passesOn || line.role === "row" || line.role === "listitem")) return;
  line.states.shift();
  line.control = false;
  line.hasRef = targetRoles.has(line.role) || line.states.length > 0;
}
