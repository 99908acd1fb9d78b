// `innerText`, continued into what it leaves out: shadow roots, frames, and content that is not laid out yet.

import { withAriaCache } from "../aria/cache.js";
import { dom } from "../aria/dom.js";
import { flatChildren, flatParent } from "../aria/flat.js";
import { liveStyleOf } from "../aria/style.js";
import { drawnChildren } from "../aria/visibility.js";
import { PageFault } from "../faults.js";
import { elementOf } from "../refs.js";
import { frameIds, overlayHosts, shadowRootOf } from "../tree.js";
import { maxOutlineChars, maxOutlineDepth } from "./limits.js";

/**
 * The visible text, with each child frame's id between two NUL characters.
 * @param {number} ref The element to read, or 0 for the document.
 */
export function readVisibleText(ref) {
  const root = ref ? elementOf(ref) : (dom.body(document) ?? dom.documentElement(document));
  const text = root ? withAriaCache(() => textUnder(root, partialUnder(root), 0)) : "";
  if (text.length <= maxOutlineChars) return text.toWellFormed();
  throw new PageFault("LIMIT", `the text has over ${maxOutlineChars} characters. Give a selector to read a part.`);
}

const whenLaidOut = { contentVisibilityAuto: true };

/**
 * The displayed elements whose `innerText` would miss something.
 * @param {Element} root
 */
function partialUnder(root) {
  /** @type {Set<Element>} */
  const partial = new Set();
  const pending = [root];
  for (let element = pending.pop(); element; element = pending.pop()) {
    if (overlayHosts.has(element)) continue;
    const laidOut = dom.isRendered(element, whenLaidOut);
    // The browser puts off laying out some elements, or their content, until they near the screen.
    const deferred = laidOut
      ? dom.firstChild(element) instanceof Text && liveStyleOf(element).contentVisibility === "auto"
      : dom.isRendered(element);
    if (!laidOut && !deferred && element !== root && liveStyleOf(element).display !== "contents") continue;
    const reorders = shadowRootOf(element) !== null || dom.tag(element) === "slot";
    if (reorders || deferred || frameIds.has(element)) {
      /** @type {Element | null} */
      let up = element;
      for (; up && !partial.has(up); up = flatParent(up)) partial.add(up);
    }
    if (reorders) {
      for (const child of flatChildren(element)) if (child instanceof Element) pending.push(child);
    } else {
      for (let child = dom.firstElement(element); child; child = dom.nextElement(child)) pending.push(child);
    }
  }
  return partial;
}

/**
 * @param {Element} element
 * @param {Set<Element>} partial
 * @param {number} depth
 * @returns {string}
 */
function textUnder(element, partial, depth) {
  if (depth > maxOutlineDepth) return `[elements nested over ${maxOutlineDepth} deep are left out]`;
  if (frameIds.has(element)) return `\n\0${frameIds.get(element)}\0\n`;
  if (element instanceof HTMLElement && !partial.has(element)) return dom.renderedText(element).replaceAll("\0", "");
  const style = getComputedStyle(element);
  const showsText = style.visibility === "visible";
  const keepsSpace = style.whiteSpaceCollapse !== "collapse";
  let text = "";
  let atLineStart = true;
  const add = (/** @type {string} */ more) => {
    text += more;
    if (more) atLineStart = more.endsWith("\n");
  };
  for (const child of style.contentVisibility === "hidden" ? [] : drawnChildren(element)) {
    if (child instanceof Text && showsText) {
      const data = child.data.replaceAll("\0", "");
      add(keepsSpace ? data : (atLineStart ? data.trimStart() : data).replace(/\s+/g, " "));
    } else if (child instanceof Element) {
      const { display } = getComputedStyle(child);
      if (display !== "contents" && !dom.isRendered(child)) continue;
      const isBlock = !/^(?:inline|contents|ruby|table-cell)/.test(display);
      if (isBlock && !atLineStart) add("\n");
      add(dom.tag(child) === "br" ? "\n" : textUnder(child, partial, depth + 1));
      add(isBlock && !atLineStart ? "\n" : display === "table-cell" ? "\t" : "");
    }
  }
  return text;
}
