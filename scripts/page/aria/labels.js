import { cachedPerWalk } from "./cache.js";
import { dom } from "./dom.js";
import { wordSet } from "./roles.js";

const labelableTags = wordSet("button input meter output progress select textarea");

/**
 * The elements that an attribute such as `aria-labelledby` points to.
 * @param {Element} element
 * @param {string} attribute
 * @returns {Element[]}
 */
export function referencedElements(element, attribute) {
  const ids = dom.attr(element, attribute);
  return ids ? ids.split(/\s+/, 100).flatMap((id) => dom.byId(element, id) ?? []) : [];
}

/** `element.labels` searches the whole tree for each control, so one pass serves a walk instead. */
const labelsByControl = cachedPerWalk((/** @type {ParentNode} */ root) => {
  const labels = /** @type {NodeListOf<HTMLLabelElement>} */ (dom.queryAll(root, "label"));
  return Map.groupBy(labels, (label) => /** @type {Element | null} */ (label.control));
});

/**
 * The `<label>` elements of a control.
 * @param {Element} element
 * @returns {Element[]}
 */
export function labelElementsOf(element) {
  const tag = dom.tag(element);
  const labelable = labelableTags.has(tag) || tag.includes("-");
  return (labelable && labelsByControl(dom.root(element)).get(element)) || [];
}
