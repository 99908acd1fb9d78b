// Text that a style sheet puts before or after an element.

import { shadowRootOf } from "../tree.js";
import { cachedPerWalk } from "./cache.js";
import { dom } from "./dom.js";
import { liveStyleOf } from "./style.js";

/** Beyond this, reading a document's rules would take longer than asking each element. */
const maxScannedRules = 300;
const contentToken = /"((?:[^"\\]|\\.)*)"|[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^")])*\)|\//gs;

/** Whether all of a document's rules could be read, and none gives any element content. */
const generatesNothing = cachedPerWalk((/** @type {Document | ShadowRoot} */ root) => {
  if (!(root instanceof Document)) return false;
  const sheets = ["styleSheets", "adoptedStyleSheets"].flatMap((list) => [
    ...Reflect.get(Document.prototype, list, root),
  ]);
  try {
    if (sheets.reduce((count, sheet) => count + sheet.cssRules.length, 0) > maxScannedRules) return false;
    return sheets.every((sheet) => [...sheet.cssRules].every((rule) => !/@import|[^-]content:/.test(rule.cssText)));
  } catch {
    return false; // a sheet from another origin
  }
});

const noGeneratedText = { before: "", after: "" };

/** An element can be part of several names. */
const readGeneratedText = cachedPerWalk((/** @type {Element} */ element) => ({
  before: pseudoText(element, "::before"),
  after: pseudoText(element, "::after"),
}));

/** @param {Element} element */
export function generatedTextOf(element) {
  return mayHaveGeneratedText(element) ? readGeneratedText(element) : noGeneratedText;
}

/**
 * False if the element surely has no generated text, which spares the browser from working out two more styles.
 * A shadow root's own rules can reach its host and the host's children.
 * @param {Element} element
 */
function mayHaveGeneratedText(element) {
  if (element instanceof SVGGeometryElement) return false;
  if (!generatesNothing(dom.root(element)) || shadowRootOf(element)) return true;
  const parent = dom.parentElement(element);
  return parent !== null && shadowRootOf(parent) !== null;
}

/**
 * The text of the element's `::before` or `::after`, or the alternative text that its `content` gives.
 * @param {Element} element
 * @param {"::before" | "::after"} pseudo
 */
function pseudoText(element, pseudo) {
  const style = liveStyleOf(element, pseudo);
  const content = style.content;
  if (content === "none" || !content.includes('"')) return "";
  if (style.display === "none" || style.visibility !== "visible") return "";
  let text = "";
  for (const [token, quoted] of content.matchAll(contentToken)) {
    if (token === "/") text = "";
    else if (quoted) text += quoted.replace(/\\(?:([0-9a-f]{1,6}) ?|(.))/gis, unescapeCssCharacter);
  }
  return style.display === "inline" ? text : ` ${text} `;
}

/**
 * @param {string} _escape
 * @param {string | undefined} hex
 * @param {string} literal
 */
function unescapeCssCharacter(_escape, hex, literal) {
  return hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : literal;
}
