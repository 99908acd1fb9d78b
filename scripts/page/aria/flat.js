// The flat tree is the one that is drawn: shadow content stands in for a host's children, and slots hold theirs.

import { overlayHosts, shadowRootOf } from "../tree.js";
import { cachedPerWalk } from "./cache.js";
import { dom } from "./dom.js";

/**
 * The parent element, or the host at the top of a shadow tree.
 * @param {Node} node
 * @returns {Element | null}
 */
export function parentOrHost(node) {
  const parent = dom.parentNode(node);
  if (parent instanceof Element) return parent;
  return parent instanceof ShadowRoot ? parent.host : null;
}

/** `assignedSlot` is null under a closed root, so the slots are asked instead. */
const slotsByNode = cachedPerWalk((/** @type {ShadowRoot} */ root) => {
  /** @type {Map<Node, Element>} */
  const slots = new Map();
  for (const slot of root.querySelectorAll("slot")) {
    if (slot instanceof HTMLSlotElement) for (const node of slot.assignedNodes()) slots.set(node, slot);
  }
  return slots;
});

/**
 * The node's parent in the flat tree. A host's child that no slot takes gives the host.
 * @param {Node} node
 * @returns {Element | null}
 */
export function flatParent(node) {
  const parent = dom.parentElement(node);
  if (!parent) return parentOrHost(node);
  const root = shadowRootOf(parent);
  return (root && slotsByNode(root).get(node)) ?? parent;
}

/**
 * The element's children in the flat tree, without sitehand's overlays.
 * @param {Element} element
 * @returns {Node[]}
 */
export function flatChildren(element) {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const children = [];
  for (let child = dom.firstChild(shadowRootOf(element) ?? element); child; child = dom.nextSibling(child)) {
    if (!overlayHosts.has(/** @type {Element} */ (child))) children.push(child);
  }
  return children;
}

/**
 * Whether `node` is `ancestor` or is drawn inside it.
 * @param {Element} ancestor
 * @param {Node | null} node
 */
export function flatContains(ancestor, node) {
  let current = node;
  while (current && current !== ancestor) current = flatParent(current);
  return current !== null;
}

/**
 * The nearest element that matches, from this one up and out of shadow roots.
 * @param {Element | null} element
 * @param {string} css
 * @returns {Element | null}
 */
export function closestAcrossRoots(element, css) {
  if (!element) return null;
  const root = dom.root(element);
  return dom.closest(element, css) ?? (root instanceof ShadowRoot ? closestAcrossRoots(root.host, css) : null);
}

/** The element that has the keyboard, looking inside shadow roots. */
export function focusedElement() {
  let focused = dom.activeElement(document);
  while (focused) {
    const inner = shadowRootOf(focused)?.activeElement;
    if (!inner) break;
    focused = inner;
  }
  return focused;
}
