import { dom } from "../aria/dom.js";
import { elementOf } from "../refs.js";

/**
 * The tag, type and box of each element, in its own frame's viewport.
 * @param {number[]} refs
 */
export function readPlaces(refs) {
  return refs.map(elementOf).map((element) => {
    const { x, y, width: w, height: h } = dom.rect(element);
    const type = element instanceof HTMLInputElement ? element.type : (dom.attr(element, "type") ?? "");
    return { tag: dom.tag(element), type: /^[\w-]{1,20}$/.test(type) ? type : "", box: { x, y, w, h } };
  });
}

/**
 * Where the viewport of the element's frame starts.
 * @param {Element} owner
 */
export function frameViewportOrigin(owner) {
  const { x, y } = dom.rect(owner);
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  return {
    x: x + owner.clientLeft + Number.parseFloat(paddingLeft),
    y: y + owner.clientTop + Number.parseFloat(paddingTop),
  };
}
