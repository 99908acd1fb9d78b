import { dom } from "../aria/dom.js";

const namingAttributes = ["data-testid", "data-test", "data-qa", "data-cy", "id", "name", "aria-label", "href"];

/**
 * A selector that matches only this element, with `>>>` at each shadow root. It is quick enough for an event
 * handler; a capture ranks more durable ones.
 * @param {Element} element
 * @returns {string}
 */
export function uniqueSelectorOf(element) {
  const root = dom.root(element);
  const steps = [];
  for (let step = /** @type {Element | null} */ (element); step; step = dom.parentElement(step)) {
    const own = ownSelectorsOf(step).find((css) => dom.queryAll(root, css).length === 1);
    steps.unshift(own ?? positionalStepOf(step, root));
    if (own) break;
  }
  const path = steps.join(" > ");
  return root instanceof ShadowRoot ? `${uniqueSelectorOf(root.host)} >>> ${path}` : path;
}

/** @param {Element} element */
function ownSelectorsOf(element) {
  const tag = CSS.escape(dom.tag(element));
  const named = namingAttributes.flatMap((name) => {
    const value = dom.attr(element, name);
    if (!value || value.length > 80 || /["?\\\p{Cc}]/u.test(value)) return [];
    return name === "id" ? `#${CSS.escape(value)}` : `${name.startsWith("data-") ? "" : tag}[${name}="${value}"]`;
  });
  const classes = dom.attr(element, "class")?.match(/\S+/g) ?? [];
  return [...named, ...classes.slice(0, 3).map((name) => `${tag}.${CSS.escape(name)}`), tag];
}

/**
 * @param {Element} element
 * @param {Node} root
 */
function positionalStepOf(element, root) {
  let position = 1;
  for (let other = dom.previousElement(element); other; other = dom.previousElement(other)) {
    if (dom.tag(other) === dom.tag(element)) position++;
  }
  const step = `${CSS.escape(dom.tag(element))}:nth-of-type(${position})`;
  return dom.parentNode(element) === root ? `${step}:not(* > *)` : step;
}
