// What the host has told this document about its own structure, and ways to move through it.

/** @type {WeakMap<Element, ShadowRoot>} */
export const closedRoots = new WeakMap();

/**
 * The CDP frame id of each frame element.
 * @type {WeakMap<Element, string>}
 */
export const frameIds = new WeakMap();

/**
 * The hosts of sitehand's own overlays, which every walk leaves out.
 * @type {WeakSet<Element>}
 */
export const overlayHosts = new WeakSet();

/**
 * The element's shadow root, open or closed.
 * @param {Element} element
 */
export function shadowRootOf(element) {
  const open = element.shadowRoot;
  return open instanceof ShadowRoot ? open : (closedRoots.get(element) ?? null);
}
