// ARIA states. Each function gives undefined where the state does not apply.

import { dom } from "./dom.js";
import { closestAcrossRoots } from "./flat.js";
import { roleOf, wordSet } from "./roles.js";

const checkableRoles = wordSet("checkbox menuitemcheckbox menuitemradio option radio switch treeitem");
const selectableRoles = wordSet("columnheader gridcell option row rowheader tab treeitem");
const leveledRoles = wordSet("heading listitem row treeitem");
const disableableRoles = wordSet(`
  application button checkbox columnheader combobox grid gridcell group link listbox menu menubar menuitem
  menuitemcheckbox menuitemradio option radio radiogroup row rowheader scrollbar searchbox separator slider spinbutton
  switch tab tablist textbox toolbar tree treegrid treeitem`);

/**
 * @param {Element} element
 * @param {string} attribute
 */
function tristate(element, attribute) {
  const value = dom.attr(element, attribute);
  return value === "mixed" ? value : value === "true";
}

/**
 * @param {Element} element
 * @param {string} [role]
 * @returns {boolean | "mixed" | undefined}
 */
export function checkedState(element, role = roleOf(element)) {
  if (element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio")) {
    return element.indeterminate && element.type === "checkbox" ? "mixed" : element.checked;
  }
  return checkableRoles.has(role) ? tristate(element, "aria-checked") : undefined;
}

/**
 * @param {Element} element
 * @param {string} role
 */
export function pressedState(element, role) {
  return role === "button" ? tristate(element, "aria-pressed") : undefined;
}

/**
 * @param {Element} element
 * @param {string} role
 */
export function selectedState(element, role) {
  if (element instanceof HTMLOptionElement) return element.selected;
  return selectableRoles.has(role) ? dom.attr(element, "aria-selected") === "true" : undefined;
}

/** @param {Element} element */
export function expandedState(element) {
  const details = dom.tag(element) === "summary" ? dom.parentElement(element) : element;
  if (details instanceof HTMLDetailsElement) return details.open;
  const value = dom.attr(element, "aria-expanded");
  return value === "true" || value === "false" ? value === "true" : undefined;
}

/**
 * @param {Element} element
 * @param {string} role
 */
export function levelOf(element, role) {
  if (!leveledRoles.has(role)) return undefined;
  const declared = Number(dom.attr(element, "aria-level"));
  if (Number.isInteger(declared) && declared > 0) return declared;
  return element instanceof HTMLHeadingElement ? Number(element.localName[1]) : undefined;
}

/**
 * Whether the element is disabled: itself, by its fieldset, or by `aria-disabled` on a role that takes it.
 * @param {Element} element
 * @param {string} [role]
 */
export function isDisabled(element, role = roleOf(element)) {
  if (dom.matches(element, ":disabled")) return true;
  const nearest =
    disableableRoles.has(role) && closestAcrossRoots(element, "[aria-disabled=true i],[aria-disabled=false i]");
  return Boolean(nearest && dom.attr(nearest, "aria-disabled")?.toLowerCase() === "true");
}

/** @param {Element} element */
export function isReadOnly(element) {
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.readOnly;
  return dom.attr(element, "aria-readonly") === "true";
}
