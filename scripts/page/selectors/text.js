// The text that selectors match: an element's whole content, hidden parts too, as in Playwright.

import { cachedPerWalk } from "../aria/cache.js";
import { collapseSpace, dom } from "../aria/dom.js";
import { PageFault } from "../faults.js";
import { searchedRootOf } from "./scope.js";

/** @typedef {{op: string, value: string, flags?: string, ignoreCase?: boolean}} TextSpec */

/**
 * A test on strings.
 * @param {TextSpec} spec
 * @param {(text: string) => string} [normalize] Applied to both sides, unless the test is a regular expression.
 * @returns {(text: string) => boolean}
 */
export function compileTextTest({ op, value, flags, ignoreCase }, normalize = collapseSpace) {
  if (op === "regexp") {
    const pattern = validSyntax(() => new RegExp(value, flags), `/${value}/ is not a valid regular expression`);
    return (text) => text.search(pattern) >= 0;
  }
  const fold = (/** @type {string} */ text) => (ignoreCase ? normalize(text).toLowerCase() : normalize(text));
  const wanted = fold(value);
  switch (op) {
    case "*=":
      return (text) => fold(text).includes(wanted);
    case "^=":
      return (text) => fold(text).startsWith(wanted);
    case "$=":
      return (text) => fold(text).endsWith(wanted);
    case "|=":
      return (text) => `${fold(text)}-`.startsWith(`${wanted}-`);
    case "~=":
      return (text) => fold(text).split(" ").includes(wanted);
    default:
      return (text) => fold(text) === wanted;
  }
}

/**
 * Runs one of the browser's parsers, turning its refusal into INVALID_ARGUMENT.
 * @template T
 * @param {() => T} parse
 * @param {string} complaint
 */
export function validSyntax(parse, complaint) {
  try {
    return parse();
  } catch {
    throw new PageFault("INVALID_ARGUMENT", `${complaint}. Correct the selector, or use a ref from a snapshot.`);
  }
}

const unreadTags = new Set(["head", "noscript", "script", "style"]);

/** @param {Node} node */
function isUnread(node) {
  return node instanceof Element && (unreadTags.has(dom.tag(node)) || dom.parentNode(node) instanceof HTMLHeadElement);
}

/** @param {Node} node */
function buttonValueOf(node) {
  return node instanceof HTMLInputElement && /^(?:submit|button|reset)$/.test(node.type) ? node.value : null;
}

/** Further down than the stack allows, the browser's own `textContent` stands in. */
const maxTextDepth = 1000;
let textDepth = 0;

/**
 * The text in an element and its shadow root.
 * @type {(node: Node) => string}
 */
export const matchableText = cachedPerWalk((node) => {
  if (isUnread(node)) return "";
  if (textDepth >= maxTextDepth) return dom.text(node);
  textDepth++;
  let text = buttonValueOf(node) ?? "";
  for (let child = dom.firstChild(node); child; child = dom.nextSibling(child)) {
    if (child instanceof Text) text += child.data;
    else if (child instanceof Element) text += matchableText(child);
  }
  const root = node instanceof Element && searchedRootOf(node);
  if (root) text += matchableText(root);
  textDepth--;
  return text;
});

/**
 * The runs of text between the node's child elements.
 * @param {Node} node
 */
function ownTextRuns(node) {
  const runs = [buttonValueOf(node) ?? ""];
  for (let child = dom.firstChild(node); child; child = dom.nextSibling(child)) {
    if (child instanceof Text) runs[runs.length - 1] += child.data;
    else if (child instanceof Element && runs.at(-1) !== "") runs.push("");
  }
  return runs.length > 1 ? runs.filter(Boolean) : runs;
}

/**
 * A test on an element's text.
 * @param {TextSpec} spec
 * @returns {(node: Node) => boolean}
 */
export function compileHasText(spec) {
  const test = compileTextTest(spec);
  if (spec.op === "own") return (node) => !isUnread(node) && ownTextRuns(node).some(test);
  return cachedPerWalk((node) => !isUnread(node) && test(matchableText(node)));
}

/**
 * A test for the smallest elements that have the text.
 * @param {TextSpec} spec
 * @returns {(element: Element) => boolean}
 */
export function compileIsText(spec) {
  const hasText = compileHasText(spec);
  if (spec.op === "own") return hasText;
  return (element) => {
    if (!hasText(element)) return false;
    for (let child = dom.firstChild(element); child; child = dom.nextSibling(child)) {
      if (child instanceof Element && hasText(child)) return false;
    }
    const root = searchedRootOf(element);
    return !root || !hasText(root);
  };
}
