import { collapseSpace, dom } from "./dom.js";
import { nameOf } from "./names.js";
import { isPresentational, roleOf } from "./roles.js";
import { isAriaHidden } from "./visibility.js";

const maxDescriptionChars = 80;

/**
 * Names an element in a message: `button "Save"`, or `<div#veil> "Loading"` if it has no role.
 * @param {Element} element
 */
export function describeElement(element) {
  const role = roleOf(element);
  const name = nameOf(element, role, isAriaHidden(element));
  if (role && name) return `${role} ${quoteBriefly(name)}`;
  const id = dom.attr(element, "id");
  const firstClass = dom.attr(element, "class")?.trim().split(/\s/, 1)[0];
  const mark = id ? `#${CSS.escape(id)}` : firstClass ? `.${CSS.escape(firstClass)}` : "";
  const tag = `<${dom.tag(element)}${mark.length > maxDescriptionChars ? "" : mark}>`;
  const text = name || (element instanceof HTMLElement ? collapseSpace(dom.renderedText(element).slice(0, 1000)) : "");
  return [isPresentational(role) ? "" : role, tag, text && quoteBriefly(text)].filter(Boolean).join(" ");
}

/**
 * A run of ASCII is kept whole or dropped, since the host could not recognise and redact part of a secret.
 * @param {string} text
 */
function quoteBriefly(text) {
  if (text.length <= maxDescriptionChars) return JSON.stringify(text.toWellFormed());
  const start = text.slice(0, maxDescriptionChars).replace(/[!-~]+$|[\ud800-\udbff]$/, "");
  return JSON.stringify(`${start.toWellFormed()}…`);
}
