// Where a selector looks: under a scope, and in the shadow roots below it.

import { cachedPerWalk, withAriaCache } from "../aria/cache.js";
import { dom } from "../aria/dom.js";
import { parentOrHost, shadowRootsUnder } from "../aria/flat.js";
import { overlayHosts, shadowRootOf } from "../tree.js";

/** @typedef {Document | ShadowRoot | Element} SelectorScope */

let searchesClosedRoots = false;

/**
 * Runs one search.
 * @template T
 * @param {boolean} closed Whether it looks into closed shadow roots as well as open ones.
 * @param {() => T} search
 */
export function withSearchedRoots(closed, search) {
  searchesClosedRoots = closed;
  return withAriaCache(search);
}

/**
 * The element's shadow root, if this search looks into it.
 * @param {Element} element
 */
export function searchedRootOf(element) {
  const root = shadowRootOf(element);
  return root && (searchesClosedRoots || root.mode === "open") && !overlayHosts.has(element) ? root : null;
}

/**
 * The scope and every searched shadow root below it.
 * @type {(scope: SelectorScope) => SelectorScope[]}
 */
export const searchedScopes = cachedPerWalk((scope) => [scope, ...shadowRootsUnder(scope, searchedRootOf)]);

/**
 * The elements under the scope that match, in its own tree first and then root by root.
 * @param {SelectorScope} scope
 * @param {string} css A selector without combinators.
 */
export function queryThroughRoots(scope, css) {
  return searchedScopes(scope).flatMap((inner) => queryOwnTree(inner, css));
}

/**
 * @param {SelectorScope} scope
 * @param {string} css
 */
export function queryOwnTree(scope, css) {
  return Array.from(dom.queryAll(scope, css)).filter((element) => !overlayHosts.has(element));
}

/**
 * The elements once each, in document order, with a host's shadow content after its children.
 * @param {Element[]} elements
 */
export function inDocumentOrder(elements) {
  const wanted = new Set(elements);
  if (wanted.size < 2) return [...wanted];
  /** @type {Set<Node>} */
  const onTheWay = new Set();
  for (const element of wanted) {
    /** @type {Element | null} */
    let step = element;
    for (; step && !onTheWay.has(step); step = parentOrHost(step)) onTheWay.add(step);
  }
  /** @type {Element[]} */
  const ordered = [];
  /** @type {(Node | null)[]} The next sibling to look at, on each level. */
  const pending = [dom.firstChild(document)];
  while (pending.length > 0) {
    const node = pending.pop();
    if (!node) continue;
    pending.push(dom.nextSibling(node));
    if (!onTheWay.has(node) || !(node instanceof Element)) continue;
    if (wanted.has(node)) ordered.push(node);
    pending.push(shadowRootOf(node)?.firstChild ?? null, dom.firstChild(node));
  }
  return ordered;
}
