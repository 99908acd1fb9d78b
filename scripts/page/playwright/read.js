// What the `page` facade asks about an element.

import { describeElement } from "../aria/describe.js";
import { dom } from "../aria/dom.js";
import { roleOf } from "../aria/roles.js";
import { isSecretField } from "../aria/secrets.js";
import { checkedState, isDisabled, isReadOnly } from "../aria/states.js";
import { isVisible } from "../aria/visibility.js";
import { PageFault } from "../faults.js";
import { elementOf } from "../refs.js";

const VALUE_FIELDS = "input,textarea,select";
const EDITABLE_ROLES =
  /^(checkbox|combobox|grid|gridcell|listbox|radiogroup|slider|spinbutton|textbox|searchbox|switch|treegrid)$/;

/**
 * The control that a question about an element is really about: its label's, or the button around it.
 * @param {Element} element
 */
function questionedControl(element) {
  if (dom.matches(element, VALUE_FIELDS) || /** @type {HTMLElement} */ (element).isContentEditable) return element;
  const control = dom.closest(element, "button,[role=button],[role=checkbox],[role=radio]");
  if (control || dom.matches(element, "a,[role=link],[role=switch]")) return control ?? element;
  return /** @type {HTMLLabelElement | null} */ (dom.closest(element, "label"))?.control ?? element;
}

/**
 * @param {Element} element
 * @param {string} kind
 */
function notOfKind(element, kind) {
  return new PageFault("INVALID_ARGUMENT", `${describeElement(element)} is not ${kind}. Name an element that is.`);
}

/** @type {Record<string, (element: Element, attribute: string) => unknown>} */
const PROPERTY_READERS = {
  attribute: (element, name) => dom.attr(element, name),
  textContent: (element) => dom.text(element),
  innerHTML: (element) => Reflect.get(Element.prototype, "innerHTML", element),
  innerText(element) {
    if (element instanceof HTMLElement) return dom.renderedText(element);
    throw notOfKind(element, "an HTML element");
  },
  value(element) {
    const field = questionedControl(element);
    if (dom.matches(field, VALUE_FIELDS)) return /** @type {HTMLInputElement} */ (field).value;
    throw notOfKind(field, "an <input>, <textarea> or <select>");
  },
  checked(element) {
    const state = checkedState(questionedControl(element));
    if (state === undefined) throw notOfKind(element, "a checkbox or radio button");
    return state === true;
  },
  disabled: (element) => isDisabled(questionedControl(element)),
  enabled: (element) => !isDisabled(questionedControl(element)),
  editable(element) {
    const field = questionedControl(element);
    const takesInput = dom.matches(field, `${VALUE_FIELDS},[contenteditable],[contenteditable] *`);
    if (!takesInput && !EDITABLE_ROLES.test(roleOf(field))) throw notOfKind(field, "a field");
    return !isDisabled(field) && !isReadOnly(field);
  },
  attached: () => true,
  detached: () => false,
  visible: (element) => isVisible(element),
  hidden: (element) => !isVisible(element),
};

/**
 * A property, and the same again as `secret` if it is what a password field holds.
 * @param {Element} element
 * @param {string} property
 * @param {string} attribute
 */
export function readElement(element, property, attribute) {
  const value = PROPERTY_READERS[property](element, attribute);
  const isValue = property === "value" || attribute === "value";
  return { value, secret: isValue && value && isSecretField(questionedControl(element)) ? value : undefined };
}

/**
 * The same for a handle's node, which may be text, or out of the document.
 * @param {(Node | null)[]} nodes
 * @param {string} property
 * @param {string} attribute
 */
export function readHeldNode([node], property, attribute) {
  if (node instanceof Element) return readElement(node, property, attribute);
  if (node && property === "textContent") return { value: dom.text(node) };
  throw new PageFault("INVALID_ARGUMENT", "the handle is not an element of this document. Use a locator.");
}

/**
 * @param {number[]} refs
 * @param {"innerText" | "textContent"} property
 */
export function readElements(refs, property) {
  const isRendered = property === "innerText";
  return refs
    .map(elementOf)
    .map((each) => (isRendered && each instanceof HTMLElement ? dom.renderedText(each) : dom.text(each)));
}

/**
 * Null if the element is in the state, and otherwise words that say it is not.
 * @param {Element} element
 * @param {string} state
 */
export async function missingState(element, state) {
  if (state === "stable" ? await staysInPlace(element) : PROPERTY_READERS[state](element, "")) return null;
  return `${describeElement(element)} is not ${state}`;
}

/** @param {Element} element */
export function hasLayoutBox(element) {
  return Element.prototype.getClientRects.call(element).length > 0;
}

/** @param {Element} element */
async function staysInPlace(element) {
  const twoFrames = 34;
  const before = JSON.stringify(dom.rect(element));
  await new Promise((resolve) => setTimeout(resolve, twoFrames));
  return before === JSON.stringify(dom.rect(element));
}
