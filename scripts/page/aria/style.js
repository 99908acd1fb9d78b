// Making a computed style object costs more than reading from it. The object is live, so keeping it is never stale.

/** @type {Record<"" | "::before" | "::after", WeakMap<Element, CSSStyleDeclaration>>} */
const liveStyles = { "": new WeakMap(), "::before": new WeakMap(), "::after": new WeakMap() };

/**
 * @param {Element} element
 * @param {keyof typeof liveStyles} [pseudo]
 */
export function liveStyleOf(element, pseudo = "") {
  const known = liveStyles[pseudo];
  let style = known.get(element);
  if (!style) {
    style = getComputedStyle(element, pseudo || null);
    known.set(element, style);
  }
  return style;
}
