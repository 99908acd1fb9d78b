// Prepares form fields for trusted input, sets those that have none, and reads them back.

import { describeElement } from "../aria/describe.js";
import { collapseSpace, dom } from "../aria/dom.js";
import { closestAcrossRoots, flatContains, focusedElement } from "../aria/flat.js";
import { isSecretField } from "../aria/secrets.js";
import { checkedState, isDisabled, isReadOnly } from "../aria/states.js";
import { isVisible } from "../aria/visibility.js";
import { PageFault } from "../faults.js";
import { shadowRootOf } from "../tree.js";
import { notYet, whyCovered, whyInert } from "./aim.js";
import { finishInput, guardText, reportInput } from "./guard.js";
import { learnRootsAround } from "./hit.js";

/** @import {NotYet} from "./aim.js" */

const typedTypes = new Set(["text", "search", "url", "tel", "email", "password", "number"]);

/** The browser's time for one edit grows with the square of its lines. */
const maxTypedLines = 500;
const maxEditorLines = 2000;

/** The types that take no typed text, each with a value that it does take. */
const pickedTypes = new Map([
  ["color", "#ff8800"],
  ["date", "2030-12-31"],
  ["datetime-local", "2030-12-31T13:45"],
  ["month", "2030-12"],
  ["range", "a number on one of its steps"],
  ["time", "13:45"],
  ["week", "2030-W05"],
]);

/**
 * The field that is meant when a label, or a component around one field, is named.
 * @param {Element} element
 * @returns {Element}
 */
export function fieldBehind(element) {
  if (dom.matches(element, "input,textarea,select,:read-write")) return element;
  const label = closestAcrossRoots(element, "label");
  if (label instanceof HTMLLabelElement && label.control) return label.control;
  const inner = shadowRootOf(element)?.querySelectorAll("input:not([type=hidden]),textarea,select");
  return inner?.length === 1 ? inner[0] : element;
}

/**
 * @param {Element} field
 * @param {string} reason
 */
export function refuseField(field, reason) {
  return new PageFault("NOT_ACTIONABLE", `${describeElement(field)} ${reason}`);
}

/** @param {Element} field */
export function announceChange(field) {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Gives the element the keyboard, and says whether it took it.
 * @param {Element} element
 */
export function focusElement(element) {
  learnRootsAround(element);
  let target = element;
  // Only the outermost editable element of an editor takes the focus.
  while (target instanceof HTMLElement && target.isContentEditable && target.parentElement?.isContentEditable) {
    target = target.parentElement;
  }
  if (target instanceof HTMLElement || target instanceof SVGElement) Reflect.apply(focusMethodOf(target), target, []);
  return flatContains(target, focusedElement());
}

/** @param {Element} element */
function focusMethodOf(element) {
  return (element instanceof SVGElement ? SVGElement : HTMLElement).prototype.focus;
}

/**
 * The value that a slider, colour or date will hold. One that the browser would alter is refused.
 * @param {HTMLInputElement} field
 * @param {string} text
 */
function pickedValue(field, text) {
  const value = field.type === "color" ? text.trim().toLowerCase() : text.trim();
  const trial = /** @type {HTMLInputElement} */ (field.cloneNode());
  trial.value = value;
  if (trial.value !== value && !(field.type === "range" && value !== "" && Number(value) === trial.valueAsNumber)) {
    const limits = field.type === "range" ? ` (${field.min || 0} to ${field.max || 100}, step ${field.step || 1})` : "";
    throw refuseField(
      field,
      `does not take ${JSON.stringify(text)}: malformed value. Give ${pickedTypes.get(field.type)}${limits}.`,
    );
  }
  return trial.value;
}

/**
 * Whether keys would go to the field, or to the editor that it is part of.
 * @param {Element} field
 */
function hasKeyboard(field) {
  const focused = focusedElement();
  const inEditor = focused instanceof HTMLElement && focused.isContentEditable && flatContains(focused, field);
  return inEditor || flatContains(field, focused);
}

/**
 * Leaves the last character to be typed, so that the page still gets a trusted edit, and returns it.
 * @param {HTMLTextAreaElement} field
 * @param {string} text
 */
function setAllButTheEnd(field, text) {
  const [end] = /\r\n$|.$/su.exec(text.slice(-2)) ?? [""];
  field.value = text.slice(0, -end.length).slice(0, field.maxLength < 0 ? undefined : field.maxLength);
  field.setSelectionRange(field.value.length, field.value.length);
  return end;
}

/**
 * Makes a field ready for text that replaces its content.
 * @param {Element} element
 * @param {string} text
 * @param {{force: boolean, exact: boolean}} options
 * @returns {NotYet | {by: "typing" | "setting" | "selecting", secret?: boolean, empty?: boolean, wanted?: string, rest?: string}}
 */
export function beginFill(element, text, { force, exact }) {
  const field = fieldBehind(element);
  const isInput = field instanceof HTMLInputElement;
  const isTextControl = isInput || field instanceof HTMLTextAreaElement;
  if (field instanceof HTMLSelectElement && !exact) return { by: "selecting" };
  if (isInput && !typedTypes.has(field.type) && !pickedTypes.has(field.type)) {
    const instead = field.type === "file" ? "Use site_act's upload" : "Click it";
    throw refuseField(field, `is an input of type ${field.type}, and cannot be filled. ${instead} instead.`);
  }
  if (!isTextControl && !(field instanceof HTMLElement && field.isContentEditable)) {
    throw refuseField(
      field,
      "is not an <input>, <textarea> or editable element. Name the field itself, or click this first.",
    );
  }
  if (!force && !isVisible(field)) return notYet(field, "is not visible");
  if (isDisabled(field)) return notYet(field, "is disabled");
  if (isReadOnly(field)) return notYet(field, "is read-only");
  const covered = !exact && whyCovered(field);
  if (covered) return notYet(field, covered);
  if (isInput && pickedTypes.has(field.type)) {
    const wanted = pickedValue(field, text);
    const inert = !focusElement(field) && !exact && whyInert(field);
    return inert ? notYet(field, inert) : { by: "setting", wanted };
  }
  if (isInput && field.type === "number" && Number.isNaN(Number(text))) {
    throw refuseField(field, "takes numbers only. Give one like 12.5.");
  }
  if (isTextControl && !exact && field.type !== "number" && field.maxLength >= 0 && text.length > field.maxLength) {
    throw refuseField(field, `takes at most ${field.maxLength} characters, not ${text.length}. Shorten the text.`);
  }
  const lines = text.split("\n", maxEditorLines + 1).length;
  if (!isTextControl && lines > maxEditorLines) {
    throw new PageFault("LIMIT", `an editor takes at most ${maxEditorLines} lines at once. Enter the text in parts.`);
  }
  if (!focusElement(field)) return notYet(field, "does not take the focus, perhaps because a dialog has it");
  let rest;
  if (field instanceof HTMLTextAreaElement && lines > maxTypedLines) rest = setAllButTheEnd(field, text);
  else if (isTextControl) field.select();
  else getSelection()?.selectAllChildren(field);
  guardText(field);
  return {
    by: "typing",
    rest,
    secret: isSecretField(field),
    empty: isTextControl && field.value === "" && !field.validity.badInput,
  };
}

/**
 * What the field holds once the page has had its say. Editors redraw from their own model at the next frame.
 * @param {Element} element
 * @param {string | null} picked the value to set first, in a field that takes no typed text
 * @param {string} wanted
 * @param {boolean} ahead whether the text is still on its way
 * @returns {Promise<{value: string, editor: boolean, name: string, gone: boolean, focused: boolean}>}
 */
export async function finishFill(element, picked, wanted, ahead) {
  const field = fieldBehind(element);
  if (picked !== null && field instanceof HTMLInputElement) {
    field.value = picked;
    reportInput("hit");
    announceChange(field);
  }
  const editor = !(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement);
  await finishInput(ahead, editor);
  const value = editor ? dom.renderedText(/** @type {HTMLElement} */ (field)) : field.value;
  const name = value === wanted ? "" : describeElement(field);
  return { value, editor, name, gone: !dom.isConnected(field), focused: hasKeyboard(field) };
}

/**
 * Gives the keyboard back to a field that was filled, and says whether it took it.
 * @param {Element} element
 */
export function refocusField(element) {
  return focusElement(fieldBehind(element));
}

/** @typedef {{text?: string, value?: string, label?: string, index?: number}} Choice `text` is a value or else a label */

/**
 * @param {HTMLOptionElement[]} options
 * @param {Choice} choice
 * @param {boolean} exact
 */
function findOption(options, { text, value, label, index }, exact) {
  const labelled = (/** @type {string} */ wanted) => (/** @type {HTMLOptionElement} */ option) =>
    collapseSpace(option.label) === collapseSpace(wanted);
  if (text !== undefined) {
    const alike = options.filter(
      (option) => collapseSpace(option.label).toLowerCase() === collapseSpace(text).toLowerCase(),
    );
    const loosely = !exact && alike.length === 1 ? alike[0] : undefined;
    return options.find((option) => option.value === text) ?? options.find(labelled(text)) ?? loosely;
  }
  return options.find(
    (option) =>
      (value ?? option.value) === option.value &&
      (index ?? option.index) === option.index &&
      labelled(label ?? option.label)(option),
  );
}

/**
 * Chooses options of a select. Its list is drawn outside the page, where no trusted input reaches.
 * @param {Element} element
 * @param {Choice[]} choices
 * @param {{force: boolean, exact: boolean}} options
 * @returns {Promise<NotYet | {values: string[], focused: boolean} | {other: true}>}
 */
export async function chooseOptions(element, choices, { force, exact }) {
  const select = fieldBehind(element);
  if (!(select instanceof HTMLSelectElement)) return { other: true };
  if (!force && exact && !isVisible(select)) return notYet(select, "is not visible");
  if (!force && isDisabled(select)) return notYet(select, "is disabled");
  if (!exact && !select.multiple && choices.length !== 1) {
    throw refuseField(select, `takes one value, not ${choices.length}. Give an option's value or label.`);
  }
  const options = Array.from(select.options);
  /** @type {HTMLOptionElement[]} */
  const chosen = [];
  for (const choice of select.multiple ? choices : choices.slice(0, 1)) {
    const option = findOption(options, choice, exact);
    const offered = () => JSON.stringify(options.slice(0, 20).map((each) => each.label));
    if (!option) return notYet(select, `has no option ${JSON.stringify(choice.text ?? choice)}, only ${offered()}`);
    if (option.matches(":disabled")) return notYet(option, "is disabled");
    chosen.push(option);
  }
  const inert = !exact && !focusElement(select) && whyInert(select);
  if (inert) return notYet(select, inert);
  select.selectedIndex = -1;
  for (const option of chosen) option.selected = true;
  const values = chosen.map((option) => option.value);
  reportInput("chosen", JSON.stringify(values));
  announceChange(select);
  await finishInput();
  const kept = Array.from(select.selectedOptions, (option) => option.value);
  if (!exact && select.isConnected && values.some((value) => !kept.includes(value))) {
    throw refuseField(select, `went back to ${JSON.stringify(kept)} after the choice. Take a snapshot to see why.`);
  }
  return { values, focused: hasKeyboard(select) };
}

/**
 * @param {Element} element
 * @returns {{checked: boolean, radio: boolean}}
 */
export function readChecked(element) {
  const field = checkedState(element) === undefined ? fieldBehind(element) : element;
  const checked = checkedState(field);
  if (checked === undefined) throw refuseField(field, "is not a checkbox or radio button. Click it instead.");
  return { checked: checked === true, radio: dom.matches(field, "input[type=radio],[role=radio]") };
}
