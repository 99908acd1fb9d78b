// Composes Playwright's selector strings. The host resolves them.

import { PwObject, pwFault, pwOptions } from "./declared.js";

/** @typedef {string | RegExp} Text */

/**
 * A pattern as a selector holds it, with nothing that could be read as a quote or as `>>`.
 * @param {RegExp} pattern
 */
function pwPatternText(pattern) {
  const hex = (/** @type {string} */ mark) => `\\x${mark.charCodeAt(0).toString(16)}`;
  const source = pattern.source.replace(/\\["'`]|\\.|["'`]|(?<=>)>/g, (token) =>
    /^\\[^"'`]/.test(token) ? token : hex(token.slice(-1)),
  );
  return `/${source}/${pattern.flags}`;
}

/**
 * Text to match: a pattern, or a quoted string that is exact (s) or a part in any case (i).
 * @param {Text} text
 * @param {boolean} [exact]
 */
export function pwMatchText(text, exact) {
  if (text instanceof RegExp) return pwPatternText(text);
  if (typeof text !== "string") throw pwFault(`the text to match must be a string or a RegExp, not ${text}.`);
  return `${JSON.stringify(text)}${exact ? "s" : "i"}`;
}

/**
 * The same for an attribute, where a backslash only keeps the next character from being special.
 * @param {Text} text
 * @param {boolean} [exact]
 */
function pwMatchAttribute(text, exact) {
  if (typeof text !== "string") return pwMatchText(text);
  return `"${text.replace(/["\\]/g, "\\$&")}"${exact ? "s" : "i"}`;
}

/** The key of the method that makes a locator for a selector below an object. */
export const PW_BELOW = Symbol("below");

/** The ways to find elements that pages, frames, locators and frame locators share. */
export class PwFinders extends PwObject {
  /**
   * @abstract
   * @param {string | import("./locator.js").PwLocator} _selector
   * @returns {import("./locator.js").PwLocator}
   */
  [PW_BELOW](_selector) {
    throw new TypeError("abstract");
  }

  /**
   * @param {string | import("./locator.js").PwLocator} selector
   * @param {object} [options]
   */
  locator(selector, options) {
    const found = this[PW_BELOW](selector);
    return options ? found.filter(pwOptions(this, "locator", options)) : found;
  }

  /** @param {string} selector */
  frameLocator(selector) {
    return this[PW_BELOW](selector).contentFrame();
  }

  /**
   * @param {string} role
   * @param {object} [options]
   */
  getByRole(role, options) {
    const { name, exact, includeHidden, ...states } = pwOptions(this, "getByRole", options);
    const attributes = {
      ...states,
      "include-hidden": includeHidden,
      name: name === undefined ? undefined : pwMatchAttribute(name, exact),
    };
    const conditions = Object.entries(attributes).map(([key, value]) =>
      value === undefined ? "" : `[${key}=${value}]`,
    );
    return this[PW_BELOW](`internal:role=${role}${conditions.join("")}`);
  }

  /**
   * @param {Text} text
   * @param {object} [options]
   */
  getByText(text, options) {
    return this[PW_BELOW](`internal:text=${pwMatchText(text, pwOptions(this, "getByText", options).exact)}`);
  }

  /**
   * @param {Text} text
   * @param {object} [options]
   */
  getByLabel(text, options) {
    return this[PW_BELOW](`internal:label=${pwMatchText(text, pwOptions(this, "getByLabel", options).exact)}`);
  }

  /** @param {Text} testId */
  getByTestId(testId) {
    return this[PW_BELOW](`internal:testid=[data-testid=${pwMatchAttribute(testId, true)}]`);
  }

  /**
   * @param {Text} text
   * @param {object} [options]
   */
  getByAltText(text, options) {
    return this.#byAttribute("alt", text, pwOptions(this, "getByAltText", options));
  }

  /**
   * @param {Text} text
   * @param {object} [options]
   */
  getByPlaceholder(text, options) {
    return this.#byAttribute("placeholder", text, pwOptions(this, "getByPlaceholder", options));
  }

  /**
   * @param {Text} text
   * @param {object} [options]
   */
  getByTitle(text, options) {
    return this.#byAttribute("title", text, pwOptions(this, "getByTitle", options));
  }

  /**
   * @param {string} name
   * @param {Text} text
   * @param {{exact?: boolean}} options
   */
  #byAttribute(name, text, { exact }) {
    return this[PW_BELOW](`internal:attr=[${name}=${pwMatchAttribute(text, exact)}]`);
  }
}
