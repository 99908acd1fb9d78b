import { dom } from "../aria/dom.js";
import { flatParent } from "../aria/flat.js";
import { wordSet } from "../aria/roles.js";

const operableRoles = wordSet(`
  button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio radio searchbox slider spinbutton switch
  tab textbox treeitem`);

/**
 * Whether the element's markup says that a user can act on it.
 * @param {Element} element
 * @param {string} tag
 * @param {string} role
 * @param {string[]} attributes
 */
export function isOperable(element, tag, role, attributes) {
  if (operableRoles.has(role) || tag === "summary" || (role === "option" && tag !== "option")) return true;
  if (tag === "input") return dom.attr(element, "type")?.toLowerCase() !== "hidden";
  for (const name of attributes) {
    if (name === "onclick") return tag !== "body";
    if (name === "contenteditable" && dom.attr(element, name) !== "false") return true;
  }
  return false;
}

/**
 * Whether the pointer cursor starts at this element, which is how a script's click handler shows.
 * @param {Element} element
 */
export function looksClickable(element) {
  if (getComputedStyle(element).cursor !== "pointer" || element instanceof HTMLLabelElement) return false;
  const parent = flatParent(element);
  return parent !== null && getComputedStyle(parent).cursor !== "pointer";
}
