// Closed shadow roots, which the host finds with the debugger's search and hands over.

import { dom } from "../aria/dom.js";
import { closedRoots, shadowRootOf } from "../tree.js";

/**
 * How many known shadow roots have an element in them. If the search found as many, it found nothing new.
 * @param {ParentNode} [scope]
 * @returns {number}
 */
export function countShadowRoots(scope = document) {
  let count = 0;
  for (const element of dom.queryAll(scope, "*")) {
    const root = shadowRootOf(element);
    if (root?.firstElementChild) count += 1 + countShadowRoots(root);
  }
  return count;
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

/** Answers as soon as the frame's process is free to. */
export function answerHost() {}
