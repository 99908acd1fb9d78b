// What a line says about its element besides role and name.

import { collapseSpace, dom } from "../aria/dom.js";
import { hrefOf, wordSet } from "../aria/roles.js";
import { isSecretField } from "../aria/secrets.js";
import {
  checkedState,
  expandedState,
  isDisabled,
  isReadOnly,
  levelOf,
  pressedState,
  selectedState,
} from "../aria/states.js";
import { OutlineLine } from "./line.js";

const valuelessInputTypes = wordSet("button checkbox image radio reset submit");
const formattedInputTypes = wordSet("color date datetime-local file month time week");
const valuedRoles = wordSet("meter progressbar scrollbar slider spinbutton");

/**
 * @param {OutlineLine} line
 * @param {Element} element
 * @param {string} role
 */
export function addStates(line, element, role) {
  const add = (/** @type {string} */ name, /** @type {unknown} */ value) => {
    if (value) line.states.push(value === true ? name : `${name}=${value}`);
  };
  if (role !== "listitem") add("level", levelOf(element, role));
  if (role.endsWith("dialog")) add("modal", dom.matches(element, ":modal,[aria-modal=true]"));
  if (role !== "link" && role !== "button") add("selected", selectedState(element, role));
  if (role.endsWith("header")) add("sort", dom.attr(element, "aria-sort")?.match(/^(?:a|de)scending$/)?.[0]);
  if (!line.control) return;
  const expanded = expandedState(element);
  add("checked", checkedState(element, role));
  add("pressed", pressedState(element, role));
  add("disabled", isDisabled(element, role));
  add("expanded", expanded === false ? "false" : expanded);
  add("current", isAriaOn(element, "aria-current"));
  if (role === "link" || dom.tag(element) === "button") return;
  add("readonly", isReadOnly(element));
  add("required", dom.matches(element, ":required,[aria-required=true]"));
  add("invalid", isAriaOn(element, "aria-invalid") || dom.matches(element, ":is(input,select,textarea):user-invalid"));
  if (element instanceof HTMLInputElement && formattedInputTypes.has(element.type)) add("type", element.type);
}

/**
 * @param {Element} element
 * @param {string} attribute
 */
function isAriaOn(element, attribute) {
  const value = dom.attr(element, attribute);
  return Boolean(value) && value !== "false";
}

/**
 * Puts what a field or a gauge holds on its line.
 * @param {OutlineLine} line
 * @param {Element} element
 */
export function readValue(line, element) {
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    if (element instanceof HTMLInputElement && element.files) {
      line.text = Array.from(element.files, (file) => file.name).join(", ");
    } else if (!valuelessInputTypes.has(element.type)) {
      line.text = element.value;
      line.secret = isSecretField(element);
      line.key = element.name || element.id;
      const placeholder = collapseSpace(element.placeholder);
      if (!line.text && placeholder && placeholder !== line.name) {
        const hint = new OutlineLine("placeholder", element);
        hint.text = placeholder;
        line.add(hint);
      }
    } else if (element.type !== "checkbox" && element.type !== "radio" && element.value !== line.name) {
      line.text = collapseSpace(element.value);
    }
  } else if (element instanceof HTMLSelectElement) {
    readOptions(line, element);
  } else if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
    if (element.hasAttribute("value")) line.text = `${element.value} of ${element.max}`;
  } else if (valuedRoles.has(line.role)) {
    line.text = dom.attr(element, "aria-valuetext") ?? dom.attr(element, "aria-valuenow") ?? "";
  }
}

/**
 * A drop-down's options are chosen by filling it, so only a list box's get refs.
 * @param {OutlineLine} line
 * @param {HTMLSelectElement} select
 */
function readOptions(line, select) {
  const isList = select.multiple || select.size > 1;
  if (!isList) line.text = collapseSpace(select.selectedOptions[0]?.label ?? "");
  /** @type {OutlineLine | undefined} */
  let group;
  for (const option of select.options) {
    if (option.hidden) continue;
    const child = new OutlineLine("option", option);
    child.name = collapseSpace(option.label);
    child.control = child.hasRef = isList;
    if (option.selected) child.states.push("selected");
    if (option.disabled) child.states.push("disabled");
    const parent = option.parentElement;
    if (!(parent instanceof HTMLOptGroupElement)) {
      line.add(child);
      continue;
    }
    if (group?.node !== parent) {
      group = new OutlineLine("group", parent);
      group.name = collapseSpace(parent.label);
      line.add(group);
    }
    group.add(child);
  }
}

/**
 * A word from the markup of a control that says nothing, such as its icon's class or file.
 * @param {Element} element
 */
export function markupHintOf(element) {
  const icon = dom.queryAll(element, ":is(i,svg,span)[class]")[0];
  const classes = [icon, element].flatMap((each) => (each && dom.attr(each, "class")?.trim().split(/\s+/)) || []);
  const iconClass = classes.findLast((name) => /(?:^|[-_])(?:fa|bi|mdi|lucide|\w*icon)[-_]\w/.test(name));
  const words = [dom.attr(element, "data-testid"), dom.attr(element, "id"), iconClass, dom.attr(element, "name")];
  const [image] = dom.queryAll(element, "img[src]");
  const address = (image ? dom.attr(image, "src") : hrefOf(element))?.slice(0, 2000);
  // One with digits or capitals may be a token.
  const fileName = address
    ?.split(/[?#]/, 1)[0]
    .split("/")
    .at(-1)
    ?.match(/^[a-z_-]+(?=\.|$)/)?.[0];
  return [...words, fileName, classes.at(-1)].find((word) => word && /^[a-z][\w-]{1,47}$/i.test(word));
}
