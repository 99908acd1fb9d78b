// Closed shadow roots. The host compares this document's count of its nodes with the debugger's, which sees into them,
// and hands over the roots that make the difference.

import { withAriaCache } from "../aria/cache.js";
import { dom } from "../aria/dom.js";
import { shadowRootsUnder } from "../aria/flat.js";
import { filledFieldsIn } from "../aria/secrets.js";
import { closedRoots, shadowRootOf } from "../tree.js";

/** @type {ShadowRoot[]} The roots that the last look at every element found. */
let countedRoots = [];
const nodeCounter = new XPathEvaluator().createExpression("count(descendant-or-self::node())");

/**
 * Counts the nodes in the document and its known shadow roots, and lists the fields there that may hold a secret.
 * @param {boolean} [afresh] Whether to look for roots again, which is needed only once the counts have differed.
 */
export function takeCensus(afresh = false) {
  const top = dom.documentElement(document);
  countedRoots = afresh ? shadowRootsUnder(document) : countedRoots.filter((root) => root.isConnected);
  let nodes = top ? countNodes(top) : 0;
  for (const root of countedRoots) {
    for (let child = root.firstChild; child; child = dom.nextSibling(child)) {
      nodes += child instanceof Element ? countNodes(child) : 1;
    }
  }
  return { nodes, fields: withAriaCache(() => [document, ...countedRoots].flatMap(filledFieldsIn)) };
}

/** @param {Element} top */
function countNodes(top) {
  return nodeCounter.evaluate(top, XPathResult.NUMBER_TYPE).numberValue;
}

/**
 * Notes the roots of the nodes, and says whether any was new.
 * @param {(Node | null)[]} nodes
 */
export function adoptShadowRoots(nodes) {
  let learned = false;
  for (const node of nodes) {
    const root = node && dom.root(node);
    if (root instanceof ShadowRoot && !shadowRootOf(root.host)) {
      closedRoots.set(root.host, root);
      learned = true;
    }
  }
  return learned;
}
