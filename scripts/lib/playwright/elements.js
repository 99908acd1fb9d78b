// What can be done to one element. Locators, element handles and the older `page.click(selector)` forms
// all get these methods from their declarations, and each is one host call.

import { PW_API } from "./api.js";
import { pwBase64, pwCall } from "./calls.js";
import { PW, PwObject, pwFault, pwLabel, pwOptions } from "./declared.js";
import { pwPack } from "./values.js";

/** @typedef {import("./calls.js").Target} Target */
/** @typedef {[method: string, args: object]} HostCall */
/** @typedef {(...args: any[]) => HostCall | Promise<HostCall>} Wire */

/** @type {(name: string) => Wire} */
const pwRead = (name) => () => ["read", { property: name }];
/** @type {Wire} */
const pwType = (text) => ["type", { text }];

/**
 * How the arguments before `options` become a host call. A method that is not here has none, and keeps its name.
 * @type {Record<string, Wire>}
 */
const PW_WIRES = {
  check: () => ["setChecked", { checked: true }],
  clear: () => ["fill", { text: "" }],
  dblclick: () => ["click", { clickCount: 2 }],
  dispatchEvent: (type, eventInit) => ["dispatchEvent", pwArgument([type, eventInit ?? {}])],
  fill: (text) => ["fill", { text }],
  getAttribute: (attribute) => ["read", { property: "attribute", attribute }],
  innerHTML: pwRead("innerHTML"),
  innerText: pwRead("innerText"),
  inputValue: pwRead("value"),
  isChecked: pwRead("checked"),
  isDisabled: pwRead("disabled"),
  isEditable: pwRead("editable"),
  isEnabled: pwRead("enabled"),
  isHidden: () => ["isInState", { state: "hidden" }],
  isVisible: () => ["isInState", { state: "visible" }],
  press: (text) => ["press", { text }],
  pressSequentially: pwType,
  selectOption: async (values) => ["selectOption", { choices: await Promise.all([values ?? []].flat().map(pwChoice)) }],
  setChecked: (checked) => ["setChecked", { checked }],
  setInputFiles: (files) => ["setInputFiles", { files: [files].flat().map(pwUpload) }],
  textContent: pwRead("textContent"),
  type: pwType,
  uncheck: () => ["setChecked", { checked: false }],
};

/** @param {Json} choice */
async function pwChoice(choice) {
  if (typeof choice === "string") return { text: choice };
  const isHandle = typeof choice?.evaluate === "function";
  return isHandle ? { index: await choice.evaluate((/** @type {Json} */ option) => option.index) } : choice;
}

/** @param {Json} file */
export function pwUpload(file) {
  return typeof file === "string" ? { path: file } : { ...file, buffer: pwBase64(file.buffer) };
}

/**
 * A value for the page, with the handles in it listed apart.
 * @param {unknown} value
 */
export function pwArgument(value) {
  /** @type {number[]} */
  const handles = [];
  const arg = pwPack(value, (member) => {
    if (typeof member === "function") throw pwFault("a function cannot be sent to the page as an argument.");
    if (!(member instanceof PwObject)) return undefined;
    const { handle, selector } = /** @type {Json} */ (member)[PW] ?? {};
    if (handle === undefined || selector) {
      throw pwFault(`${member} cannot be sent to the page. Pass a handle, as from locator.elementHandle().`);
    }
    return { $: "handle", value: handles.push(handle) - 1 };
  });
  return { arg, handles };
}

/**
 * Takes a screenshot of a page or an element.
 * @param {object} object
 * @param {Target} target
 * @param {Json} options
 */
export async function pwScreenshot(object, target, { mask, ...options }) {
  const masks = mask?.map((/** @type {Json} */ locator) => ({
    frame: locator[PW].frame,
    selector: locator[PW].selector,
  }));
  return Buffer.from(await pwCall(object, "screenshot", target, "screenshot", { ...options, masks }), "base64");
}

/**
 * @param {object} object
 * @param {string} member
 * @param {Target} target
 * @param {unknown[]} args
 */
export async function pwOnElement(object, member, target, args) {
  const wire = PW_WIRES[member] ?? (() => [member, {}]);
  // Playwright too has made `noWaitAfter` mean nothing, except to the two actions that wait for a navigation.
  const { noWaitAfter, ...options } = pwOptions(object, member, args[wire.length]);
  if (member === "screenshot") return pwScreenshot(object, target, options);
  if (wire.length > 0 && args[0] === undefined) throw pwFault(`${pwLabel(object, member)}: an argument is missing.`);
  const [method, positional] = await wire(...args);
  if (method === "click" || method === "press") options.noWaitAfter = noWaitAfter;
  const result = await pwCall(object, member, target, method, { ...positional, ...options });
  return result.value;
}

/**
 * Gives a class whose objects are elements the shared methods, and those named.
 * @param {Function} type
 * @param {string[]} more
 */
export function pwAddElementMethods(type, ...more) {
  for (const member of [...Object.keys(PW_API.ElementMethods), ...Object.keys(PW_API.BoxMethods), ...more]) {
    type.prototype[member] = function (/** @type {unknown[]} */ ...args) {
      return pwOnElement(this, member, this[PW], args);
    };
  }
}

/**
 * Gives a class whose objects are documents the forms that take a selector first.
 * @param {Function} type
 */
export function pwAddSelectorMethods(type) {
  for (const member of Object.keys(PW_API.ElementMethods)) {
    type.prototype[member] = function (/** @type {string} */ selector, /** @type {unknown[]} */ ...args) {
      return pwOnElement(this, member, { ...this[PW], selector: selector ?? "" }, args);
    };
  }
}
