// Accessible names by the W3C's Accessible Name and Description Computation and its HTML mapping.

import { collapseSpace, dom } from "./dom.js";
import { flatChildren } from "./flat.js";
import { generatedTextOf } from "./generated.js";
import { labelElementsOf, referencedElements } from "./labels.js";
import { isPresentational, roleOf, wordSet } from "./roles.js";
import { isSecretField } from "./secrets.js";
import { liveStyleOf } from "./style.js";
import { drawnChildren, isAriaHidden } from "./visibility.js";

const maxNameChars = 2000;
const maxNameNodes = 1000;

const rolesNamedByContent = wordSet(`
  button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio option radio row
  rowheader switch tab tooltip treeitem`);
const rolesWithoutName = wordSet(`
  caption code definition deletion emphasis insertion mark none paragraph presentation strong subscript superscript
  term time`);
const rangeRoles = wordSet("meter progressbar scrollbar slider spinbutton");
const tagsWithoutText = wordSet("script style noscript template iframe title desc");
const captionTags = new Map([
  ["fieldset", "legend"],
  ["figure", "figcaption"],
  ["table", "caption"],
]);

/**
 * @typedef {object} Naming One computation of a name.
 * @property {Set<Element>} visited
 * @property {number} chars How much text has been collected.
 * @property {boolean} hidden Whether hidden content counts, as it does under a hidden label.
 * @property {boolean} referenced Whether this is inside an `aria-labelledby` target, where that is not followed again.
 */

/**
 * The element's accessible name: one line of at most 2,000 characters, from at most 1,000 elements.
 * @param {Element} element
 * @param {string} [role] The element's role, if the caller has it.
 * @param {boolean} [hidden] Whether hidden content counts, for naming an element that is itself hidden.
 */
export function nameOf(element, role = roleOf(element), hidden = false) {
  return computeName(element, role, hidden, isNamedByContent(element, role));
}

/**
 * The name that the element has without its own content.
 * @param {Element} element
 * @param {string} role
 */
export function labelOf(element, role) {
  return computeName(element, role, false, false);
}

/**
 * @param {Element} element
 * @param {string} role
 */
export function isNamedByContent(element, role) {
  return role ? rolesNamedByContent.has(role) : dom.tag(element) === "summary";
}

/**
 * @param {Element} element
 * @param {string} role
 * @param {boolean} hidden
 * @param {boolean} fromContent
 */
function computeName(element, role, hidden, fromContent) {
  if (rolesWithoutName.has(role)) return "";
  const naming = { visited: new Set([element]), chars: 0, hidden, referenced: false };
  const name =
    labelledByText(element, naming) ||
    ownLabel(element, naming) ||
    (fromContent && collapseSpace(contentText(element, naming))) ||
    collapseSpace(dom.attr(element, "title") || placeholderOf(element));
  return name.length > maxNameChars ? name.slice(0, maxNameChars).toWellFormed() : name;
}

/** @param {Element} element */
function placeholderOf(element) {
  const native = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  return (native && element.placeholder) || dom.attr(element, "aria-placeholder") || "";
}

/**
 * @param {Element} element
 * @param {Naming} naming
 */
function labelledByText(element, naming) {
  if (naming.referenced || !dom.hasAttr(element, "aria-labelledby")) return "";
  naming.referenced = true;
  const labels = referencedElements(element, "aria-labelledby");
  // An element may label itself, as in aria-labelledby="this-button that-file".
  if (labels.includes(element)) naming.visited.delete(element);
  const text = textOfLabels(labels, naming);
  naming.referenced = false;
  return text;
}

/**
 * @param {Element[]} labels
 * @param {Naming} naming
 */
function textOfLabels(labels, naming) {
  const { hidden } = naming;
  const texts = labels.map((label) => {
    naming.hidden = hidden || isAriaHidden(label);
    return descendantText(label, naming);
  });
  naming.hidden = hidden;
  return collapseSpace(texts.join(" "));
}

/**
 * The name from `aria-label`, or from the way that HTML or SVG labels this kind of element.
 * @param {Element} element
 * @param {Naming} naming
 * @returns {string}
 */
function ownLabel(element, naming) {
  const ariaLabel = dom.attr(element, "aria-label");
  if (ariaLabel?.trim()) return collapseSpace(ariaLabel);
  const labels = naming.referenced ? [] : labelElementsOf(element);
  const labelled = labels.length > 0 ? textOfLabels(labels, naming) : "";
  if (labelled) return labelled;
  const tag = dom.tag(element);
  if (tag === "input" && element instanceof HTMLInputElement) return collapseSpace(inputButtonText(element));
  if (tag === "img" || tag === "area") return collapseSpace(dom.attr(element, "alt") ?? "");
  if (tag === "option" || tag === "optgroup") return collapseSpace(dom.attr(element, "label") ?? "");
  const captionTag = element instanceof SVGElement ? "title" : captionTags.get(tag);
  if (!captionTag) return "";
  const caption = flatChildren(element).find((child) => child instanceof Element && dom.tag(child) === captionTag);
  if (!(caption instanceof Element)) return "";
  return collapseSpace(captionTag === "title" ? dom.text(caption) : descendantText(caption, naming));
}

/** @param {HTMLInputElement} input */
function inputButtonText(input) {
  const value = input.getAttribute("value");
  switch (input.type) {
    case "button":
      return value ?? "";
    case "submit":
      return value ?? "Submit";
    case "reset":
      return value ?? "Reset";
    case "image":
      return input.alt || value || input.title || "Submit";
    case "file":
      return input.title || "Choose File";
    default:
      return "";
  }
}

/**
 * @param {Element} element
 * @param {Naming} naming
 * @param {boolean} [ownTextShows] False under `visibility: hidden`, which a descendant may undo.
 */
function contentText(element, naming, ownTextShows = true) {
  const generated = generatedTextOf(element);
  let text = generated.before;
  const children = naming.hidden ? flatChildren(element) : drawnChildren(element);
  if (dom.hasAttr(element, "aria-owns")) children.push(...referencedElements(element, "aria-owns"));
  for (const child of children) {
    if (naming.chars > maxNameChars || naming.visited.size > maxNameNodes) return text;
    if (child instanceof Text && ownTextShows) {
      const data = child.length > 200 ? child.data.slice(0, 50 * maxNameChars).replace(/\s+/g, " ") : child.data;
      naming.chars += data.length;
      text += data;
    } else if (child instanceof Element && !isNestedGroup(element, child)) {
      text += descendantText(child, naming);
    }
  }
  return text + generated.after;
}

/**
 * A tree item is not named after the items below it.
 * @param {Element} parent
 * @param {Element} child
 */
function isNestedGroup(parent, child) {
  return dom.attr(child, "role") === "group" && dom.attr(parent, "role") === "treeitem";
}

/**
 * What an element adds to the name of another.
 * @param {Element} element
 * @param {Naming} naming
 * @returns {string}
 */
function descendantText(element, naming) {
  const tag = dom.tag(element);
  if (naming.visited.has(element) || tagsWithoutText.has(tag)) return "";
  naming.visited.add(element);
  const style = liveStyleOf(element);
  const { display } = style;
  const gap = tag === "br" || (display !== "inline" && display !== "contents") ? " " : "";
  if (!naming.hidden) {
    if (display === "none" || display === "" || dom.attr(element, "aria-hidden") === "true") return "";
    if (style.visibility !== "visible") return gap + contentText(element, naming, false) + gap;
  }
  const role = roleOf(element);
  const label =
    labelledByText(element, naming) ||
    (embeddedValue(element, role) ?? (isPresentational(role) ? "" : ownLabel(element, naming)));
  if (label) return gap + label + gap;
  const content = contentText(element, naming);
  return gap + (content.trim() ? content : (dom.attr(element, "title") ?? content)) + gap;
}

/**
 * A control inside a label stands for its value: "Repeat [3] times".
 * @param {Element} element
 * @param {string} role
 */
function embeddedValue(element, role) {
  if (element instanceof HTMLSelectElement) {
    return Array.from(element.selectedOptions, (option) => option.label).join(" ") || " ";
  }
  const typed = role === "textbox" || role === "searchbox" || role === "combobox";
  if (!typed && !rangeRoles.has(role)) return null;
  if (isSecretField(element)) return " ";
  const declared = typed ? null : (dom.attr(element, "aria-valuetext") ?? dom.attr(element, "aria-valuenow"));
  const native = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  return (declared ?? (native ? element.value : dom.text(element))).slice(0, maxNameChars) || " ";
}
