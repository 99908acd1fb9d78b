// Evaluation, and the handles that it gives.

import { pwCall, pwUnlessClosed } from "./calls.js";
import { PW, PwObject, pwFault, pwLabel, pwOptions } from "./declared.js";
import { pwAddElementMethods, pwArgument } from "./elements.js";
import { pwUnpack } from "./values.js";

/** @typedef {import("./calls.js").Target} Target */
/** @typedef {string | Function} Script */

const PW_METHOD_START = /^(async\s+)?(?!function\b|async\b)(?=[\w$]+\s*\()/;

/**
 * What the host needs to run a function or an expression in the page.
 * @param {object} object
 * @param {string} member
 * @param {Script} script
 * @param {unknown} arg
 */
export function pwScript(object, member, script, arg) {
  const isFunction = typeof script === "function";
  if (!isFunction && typeof script !== "string") {
    throw pwFault(`${pwLabel(object, member)}: expected a function or a string, not ${script}.`);
  }
  // A method's source, `name() {}`, is no expression until it is made a function.
  const source = isFunction ? `${script}`.replace(PW_METHOD_START, "$1function ") : script;
  return { source, isFunction, ...pwArgument(arg) };
}

/**
 * Runs a script in the page. The target's element or handle, if it has one, is the script's first argument.
 * @param {object} object
 * @param {string} member
 * @param {Target} target
 * @param {[script: Script, arg?: unknown, ...extra: unknown[]]} args
 * @param {{asHandle?: boolean, all?: boolean, wait?: boolean, timeout?: number}} [how]
 */
export async function pwEvaluate(object, member, target, [script, arg, ...extra], how = {}) {
  if (extra.length > 0) {
    throw pwFault(`${pwLabel(object, member)}: Too many arguments. To pass several, wrap them in an object or array.`);
  }
  const result = await pwCall(object, member, target, "evaluate", { ...pwScript(object, member, script, arg), ...how });
  return how.asHandle ? pwHandle(target.tab, result.handle) : pwUnpack(result.value, []);
}

/**
 * @param {import("./tab.js").PwTab} tab
 * @param {{id: number, frame: string, isNode: boolean, preview: string} | undefined} described
 * @returns {any}
 */
export function pwHandle(tab, described) {
  if (!described) return null;
  const target = { tab, frame: described.frame, handle: described.id };
  return new (described.isNode ? PwElementHandle : PwJSHandle)(target, described.preview);
}

/**
 * Handles for all that a target's selector matches now.
 * @param {object} object
 * @param {string} member
 * @param {Target} target
 */
export async function pwQueryAll(object, member, target) {
  const found = await pwCall(object, member, target, "queryAll");
  return found.map((/** @type {Json} */ described) => pwHandle(target.tab, described));
}

/**
 * The `$` family, which documents and element handles share.
 * @type {ThisType<{[PW]: Target}> & Record<string, Function>}
 */
export const PW_QUERIES = {
  async $(/** @type {string} */ selector, /** @type {object=} */ options) {
    const found = await pwCall(this, "$", { ...this[PW], selector }, "query", pwOptions(this, "$", options));
    return pwHandle(this[PW].tab, found.handle);
  },
  $$(/** @type {string} */ selector) {
    return pwQueryAll(this, "$$", { ...this[PW], selector });
  },
  $eval(/** @type {string} */ selector, /** @type {[Script]} */ ...args) {
    return pwEvaluate(this, "$eval", { ...this[PW], selector }, args);
  },
  $$eval(/** @type {string} */ selector, /** @type {[Script]} */ ...args) {
    return pwEvaluate(this, "$$eval", { ...this[PW], selector }, args, { all: true });
  },
  async waitForSelector(/** @type {string} */ selector, /** @type {object=} */ options) {
    const args = { ...pwOptions(this, "waitForSelector", options), asHandle: true };
    const found = await pwCall(this, "waitForSelector", { ...this[PW], selector }, "waitFor", args);
    return pwHandle(this[PW].tab, found.handle);
  },
};

class PwJSHandle extends PwObject {
  #preview;

  /**
   * @param {Target} target
   * @param {string} preview
   */
  constructor(target, preview) {
    super(target);
    this.#preview = preview;
  }

  /** @returns {PwElementHandle | null} */
  asElement() {
    return this instanceof PwElementHandle ? this : null;
  }

  async dispose() {
    await pwCall(this, "dispose", this[PW], "dispose").catch(pwUnlessClosed);
  }

  /** @param {[Script]} args */
  evaluate(...args) {
    return pwEvaluate(this, "evaluate", this[PW], args);
  }

  /** @param {[Script]} args */
  evaluateHandle(...args) {
    return pwEvaluate(this, "evaluateHandle", this[PW], args, { asHandle: true });
  }

  async getProperties() {
    const keys = (/** @type {object} */ value) => Object.keys(value ?? {});
    const properties = new Map();
    for (const name of await pwEvaluate(this, "getProperties", this[PW], [keys])) {
      properties.set(name, await this.getProperty(name));
    }
    return properties;
  }

  /** @param {string} name */
  getProperty(name) {
    const read = (/** @type {Json} */ value, /** @type {string} */ key) => value[key];
    return pwEvaluate(this, "getProperty", this[PW], [read, name], { asHandle: true });
  }

  jsonValue() {
    return pwEvaluate(this, "jsonValue", this[PW], [(/** @type {unknown} */ value) => value]);
  }

  toString() {
    return this.#preview;
  }
}

class PwElementHandle extends PwJSHandle {
  async contentFrame() {
    const { value } = await pwCall(this, "contentFrame", this[PW], "contentFrame");
    return value ? this[PW].tab.frame(value) : null;
  }

  async ownerFrame() {
    return this[PW].tab.frame(this[PW].frame);
  }

  /**
   * @param {string} state
   * @param {object} [options]
   */
  async waitForElementState(state, options) {
    const member = "waitForElementState";
    await pwCall(this, member, this[PW], "waitFor", { ...pwOptions(this, member, options), state });
  }
}

pwAddElementMethods(PwElementHandle);
Object.assign(PwElementHandle.prototype, PW_QUERIES);
