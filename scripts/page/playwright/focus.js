// The two actions of the `page` facade that no tool has.

import { fieldBehind, focusElement } from "../act/fields.js";
import { missingState } from "./read.js";

/** @param {Element} element */
export function blurElement(element) {
  (element instanceof SVGElement ? SVGElement : HTMLElement).prototype.blur.call(element);
}

/**
 * Selects all of an element's text, or says what that waits for.
 * @param {Element} element
 * @param {boolean} force
 */
export async function selectTextOf(element, force) {
  const missing = force ? null : await missingState(element, "visible");
  if (missing) return missing;
  const field = fieldBehind(element);
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  else getSelection()?.selectAllChildren(field);
  focusElement(field);
  return null;
}
