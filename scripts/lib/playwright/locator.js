import { pwCall } from "./calls.js";
import { PW, pwFault, pwOptions } from "./declared.js";
import { pwAddElementMethods } from "./elements.js";
import { PW_BELOW, PwFinders, pwMatchText } from "./finders.js";
import { pwEvaluate, pwHandle, pwQueryAll } from "./handles.js";

/** @typedef {import("./calls.js").Target} Target */
/** @typedef {import("./handles.js").Script} Script */

/**
 * A locator for a selector, or for another locator's selector, after the parts that a target already has.
 * @param {Target} target
 * @param {string | PwLocator} selector
 */
export function pwLocatorBelow(target, selector) {
  const part = typeof selector === "string" ? selector : `internal:chain=${pwNested(target, selector)}`;
  return new PwLocator({ ...target, selector: target.selector ? `${target.selector} >> ${part}` : part, strict: true });
}

/**
 * One locator's selector as it is written inside another's.
 * @param {Target} outer
 * @param {unknown} inner
 */
function pwNested(outer, inner) {
  if (!(inner instanceof PwLocator)) throw pwFault(`expected a locator, not ${inner}. Make one with page.locator().`);
  const { tab, frame, selector } = inner[PW];
  if (tab !== outer.tab || (frame !== outer.frame && tab.frame(frame) !== tab.frame(outer.frame))) {
    throw pwFault("locators that are combined must belong to the same frame.");
  }
  return JSON.stringify(selector);
}

export class PwLocator extends PwFinders {
  #description = "";

  /**
   * @param {string | PwLocator} selector
   * @returns {PwLocator}
   */
  [PW_BELOW](selector) {
    return pwLocatorBelow(this[PW], selector);
  }

  /**
   * @param {object} [options]
   * @returns {PwLocator}
   */
  filter(options) {
    const { has, hasNot, hasText, hasNotText, visible } = pwOptions(this, "filter", options);
    const parts = [
      hasText && `internal:has-text=${pwMatchText(hasText)}`,
      hasNotText && `internal:has-not-text=${pwMatchText(hasNotText)}`,
      has && `internal:has=${pwNested(this[PW], has)}`,
      hasNot && `internal:has-not=${pwNested(this[PW], hasNot)}`,
      visible !== undefined && `visible=${Boolean(visible)}`,
    ].filter(Boolean);
    return parts.length > 0 ? this[PW_BELOW](parts.join(" >> ")) : this;
  }

  /** @param {PwLocator} other */
  and(other) {
    return this[PW_BELOW](`internal:and=${pwNested(this[PW], other)}`);
  }

  /** @param {PwLocator} other */
  or(other) {
    return this[PW_BELOW](`internal:or=${pwNested(this[PW], other)}`);
  }

  first() {
    return this.nth(0);
  }

  last() {
    return this.nth(-1);
  }

  /** @param {number} index */
  nth(index) {
    return this[PW_BELOW](`nth=${index}`);
  }

  contentFrame() {
    return new PwFrameLocator(this);
  }

  /** @param {string} description */
  describe(description) {
    const described = new PwLocator(this[PW]);
    described.#description = description;
    return described;
  }

  page() {
    return this[PW].tab.page;
  }

  async all() {
    return Array.from({ length: await this.count() }, (_, index) => this.nth(index));
  }

  /** @returns {Promise<number>} */
  count() {
    return pwCall(this, "count", this[PW], "count");
  }

  allInnerTexts() {
    return pwCall(this, "allInnerTexts", this[PW], "readAll", { property: "innerText" });
  }

  allTextContents() {
    return pwCall(this, "allTextContents", this[PW], "readAll", { property: "textContent" });
  }

  /**
   * @param {PwLocator} target
   * @param {object} [options]
   */
  async dragTo(target, options) {
    const { noWaitAfter: _, ...args } = pwOptions(this, "dragTo", options);
    if (!(target instanceof PwLocator)) throw pwFault(`locator.dragTo: expected a locator, not ${target}.`);
    const { tab: _tab, ...to } = target[PW];
    await pwCall(this, "dragTo", this[PW], "drag", { ...args, to });
  }

  /** @param {object} [options] */
  async elementHandle(options) {
    const args = { ...pwOptions(this, "elementHandle", options), state: "attached", asHandle: true };
    return pwHandle(this[PW].tab, (await pwCall(this, "elementHandle", this[PW], "waitFor", args)).handle);
  }

  elementHandles() {
    return pwQueryAll(this, "elementHandles", this[PW]);
  }

  /**
   * @param {Script} script
   * @param {unknown} [arg]
   * @param {object} [options]
   */
  async evaluate(script, arg, options) {
    const how = { ...pwOptions(this, "evaluate", options), wait: true };
    return pwEvaluate(this, "evaluate", this[PW], [script, arg], how);
  }

  /**
   * @param {Script} script
   * @param {unknown} [arg]
   * @param {object} [options]
   */
  async evaluateHandle(script, arg, options) {
    const how = { ...pwOptions(this, "evaluateHandle", options), wait: true, asHandle: true };
    return pwEvaluate(this, "evaluateHandle", this[PW], [script, arg], how);
  }

  /** @param {[Script]} args */
  evaluateAll(...args) {
    return pwEvaluate(this, "evaluateAll", this[PW], args, { all: true });
  }

  /** @param {object} [options] */
  async waitFor(options) {
    await pwCall(this, "waitFor", this[PW], "waitFor", pwOptions(this, "waitFor", options));
  }

  toString() {
    return this.#description || `locator('${this[PW].selector}')`;
  }
}

pwAddElementMethods(PwLocator, "ariaSnapshot", "blur", "clear", "pressSequentially");

class PwFrameLocator extends PwFinders {
  #owner;

  /** @param {PwLocator} owner */
  constructor(owner) {
    super(owner[PW]);
    this.#owner = owner;
  }

  /** @param {string | PwLocator} selector */
  [PW_BELOW](selector) {
    return this.#owner[PW_BELOW]("internal:control=enter-frame")[PW_BELOW](selector);
  }

  first() {
    return this.nth(0);
  }

  last() {
    return this.nth(-1);
  }

  /**
   * @param {number} index
   * @returns {PwFrameLocator}
   */
  nth(index) {
    return this.#owner.nth(index).contentFrame();
  }

  owner() {
    return this.#owner;
  }
}
