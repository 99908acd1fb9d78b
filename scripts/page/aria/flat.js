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
  for (let inner = element; inner; ) {
    const found = dom.closest(inner, css);
    if (found) return found;
    const root = dom.root(inner);
    inner = root instanceof ShadowRoot ? root.host : null;
  }
  return null;
}

/**
 * The shadow roots on and below the scope, each before those inside it.
 * @param {ParentNode} scope
 * @param {(element: Element) => ShadowRoot | null} [rootOf] Which roots count.
 */
export function shadowRootsUnder(scope, rootOf = shadowRootOf) {
  const rootsIn = (/** @type {ParentNode} */ tree) => {
    const elements = dom.queryAll(tree, "*");
    const own = [];
    for (let i = 0; i < elements.length; i++) {
      const root = rootOf(elements[i]);
      if (root) own.push(root);
    }
    return own.reverse();
  };
  const roots = [];
  const pending = rootsIn(scope);
  const first = scope instanceof Element && rootOf(scope);
  for (let root = first || pending.pop(); root; root = pending.pop()) {
    roots.push(root);
    for (const inner of rootsIn(root)) pending.push(inner);
  }
  return roots;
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
