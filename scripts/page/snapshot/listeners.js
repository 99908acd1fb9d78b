// Only the debugger can see a page's event listeners, so the host says which elements have one for clicks.

import { dom } from "../aria/dom.js";

/** @type {WeakSet<Node>} */
export const clickListeners = new WeakSet();

/**
 * @param {(Node | null)[]} nodes
 * @param {boolean} listening Whether they have gained a listener or lost their last.
 * @returns {boolean} Whether a snapshot could show the difference.
 */
export function markClickListeners(nodes, listening) {
  let matters = false;
  for (const node of nodes) {
    if (!(node instanceof Element)) continue;
    if (listening) clickListeners.add(node);
    else clickListeners.delete(node);
    matters ||= dom.isConnected(node) && !dom.matches(node, "a[href],button,input,select,textarea");
  }
  return matters;
}
