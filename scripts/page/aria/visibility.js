import { cachedPerWalk } from "./cache.js";
import { dom } from "./dom.js";
import { flatChildren, flatParent } from "./flat.js";
import { liveStyleOf } from "./style.js";

/**
 * Whether the element takes up room and is not `visibility: hidden`. It may be transparent, covered or off screen.
 * @param {Element} element
 * @returns {boolean}
 */
export function isVisible(element) {
  if (dom.isRendered(element, { visibilityProperty: true })) {
    const { width, height } = dom.rect(element);
    return width > 0 && height > 0;
  }
  if (getComputedStyle(element).display !== "contents") return false;
  return flatChildren(element).some((child) => (child instanceof Element ? isVisible(child) : isTextVisible(child)));
}

/** @param {Node} node */
function isTextVisible(node) {
  const range = new Range();
  range.selectNode(node);
  const { width, height } = range.getBoundingClientRect();
  return width > 0 && height > 0;
}

/**
 * Whether the element is displayed, at any size. Options and `display: contents` have no box, so their parent decides.
 * @param {Element} element
 * @returns {boolean}
 */
export function isDisplayed(element) {
  if (dom.isRendered(element)) return true;
  const { display } = getComputedStyle(element);
  const boxless = display === "contents" || element instanceof HTMLOptionElement || dom.tag(element) === "optgroup";
  const parent = boxless && display !== "none" ? flatParent(element) : null;
  return parent !== null && isDisplayed(parent);
}

const ariaHiddenAnswers = cachedPerWalk(
  (/** @type {Document} */ _) => /** @type {Map<Element, boolean>} */ (new Map()),
);

/**
 * Whether the element or an ancestor has `aria-hidden="true"`.
 * @param {Element} element
 */
function isUnderAriaHidden(element) {
  const known = ariaHiddenAnswers(document);
  const passed = [];
  let hidden;
  for (let up = /** @type {Element | null} */ (element); up && hidden === undefined; up = flatParent(up)) {
    hidden = dom.attr(up, "aria-hidden")?.toLowerCase() === "true" || known.get(up);
    passed.push(up);
  }
  for (const each of passed) known.set(each, hidden ?? false);
  return hidden ?? false;
}

/**
 * Whether the accessibility tree leaves the element out.
 * @param {Element} element
 */
export function isAriaHidden(element) {
  return !isDisplayed(element) || liveStyleOf(element).visibility !== "visible" || isUnderAriaHidden(element);
}

/**
 * The element's children in the flat tree, but of a closed `<details>` only the summary, and of a `<switch>` its choice.
 * @param {Element} element
 */
export function drawnChildren(element) {
  const children = flatChildren(element);
  if (element instanceof HTMLDetailsElement ? element.open : !(element instanceof SVGSwitchElement)) return children;
  return children.filter((child) => child instanceof Element && isDisplayed(child));
}
