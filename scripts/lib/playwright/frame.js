// What a page and a frame share, and frames themselves.

import { pwCall } from "./calls.js";
import { PW, pwFault, pwLabel, pwOptions } from "./declared.js";
import { pwAddSelectorMethods } from "./elements.js";
import { PW_BELOW, PwFinders } from "./finders.js";
import { PW_QUERIES, pwEvaluate, pwHandle, pwScript } from "./handles.js";
import { pwLocatorBelow } from "./locator.js";
import { pwURLTest } from "./urls.js";

/** @typedef {import("./calls.js").Target} Target */
/** @typedef {import("./handles.js").Script} Script */
/** @typedef {import("./urls.js").URLMatch} URLMatch */

/**
 * Calls a host method that loads or awaits a document, and returns the document's response.
 * @param {PwDocument} document
 * @param {string} member
 * @param {string} method
 * @param {Json} args
 */
export async function pwLoad(document, member, method, args) {
  const { tab } = document[PW];
  const timeout = args.timeout ?? tab.navigationTimeout;
  const { exchange } = await pwCall(document, member, document[PW], method, { ...args, timeout });
  return exchange ? tab.requests.update(exchange).response : null;
}

export class PwDocument extends PwFinders {
  /** @param {string | import("./locator.js").PwLocator} selector */
  [PW_BELOW](selector) {
    return pwLocatorBelow(this[PW], selector);
  }

  /** @param {[Script]} args */
  evaluate(...args) {
    return pwEvaluate(this, "evaluate", this[PW], args);
  }

  /** @param {[Script]} args */
  evaluateHandle(...args) {
    return pwEvaluate(this, "evaluateHandle", this[PW], args, { asHandle: true });
  }

  /** @returns {string} */
  url() {
    return this[PW].tab.describeFrame(this[PW].frame).url;
  }

  title() {
    return pwCall(this, "title", this[PW], "title");
  }

  content() {
    return pwCall(this, "content", this[PW], "content");
  }

  /**
   * @param {string} html
   * @param {object} [options]
   */
  async setContent(html, options) {
    await pwLoad(this, "setContent", "setContent", { ...pwOptions(this, "setContent", options), html });
  }

  /** @param {object} [options] */
  addScriptTag(options) {
    return this.#addTag("addScriptTag", "script", options);
  }

  /** @param {object} [options] */
  addStyleTag(options) {
    return this.#addTag("addStyleTag", "style", options);
  }

  /**
   * @param {string} member
   * @param {string} tag
   * @param {object} [options]
   */
  async #addTag(member, tag, options) {
    const added = await pwCall(this, member, this[PW], "addTag", { ...pwOptions(this, member, options), tag });
    return pwHandle(this[PW].tab, added);
  }

  /**
   * @param {string} source
   * @param {string} target
   * @param {object} [options]
   */
  async dragAndDrop(source, target, options) {
    const { noWaitAfter: _, ...args } = pwOptions(this, "dragAndDrop", options);
    const to = { frame: this[PW].frame, selector: target, strict: args.strict };
    await pwCall(this, "dragAndDrop", { ...this[PW], selector: source }, "drag", { ...args, to });
  }

  /**
   * @param {string} url
   * @param {object} [options]
   */
  async goto(url, options) {
    return pwLoad(this, "goto", "goto", { ...pwOptions(this, "goto", options), url });
  }

  /**
   * @param {Script} script
   * @param {unknown} [arg]
   * @param {object} [options]
   */
  async waitForFunction(script, arg, options) {
    const member = "waitForFunction";
    const { polling = "raf", timeout } = pwOptions(this, member, options);
    if (polling !== "raf" && !(polling > 0)) {
      throw pwFault(`${pwLabel(this, member)}: polling must be "raf" or a number of milliseconds above 0.`);
    }
    const args = { ...pwScript(this, member, script, arg), timeout, interval: polling === "raf" ? undefined : polling };
    return pwHandle(this[PW].tab, await pwCall(this, member, this[PW], member, args));
  }

  /**
   * @param {string} [state]
   * @param {object} [options]
   */
  async waitForLoadState(state, options) {
    const member = "waitForLoadState";
    await pwLoad(this, member, member, { ...pwOptions(this, member, options), waitUntil: state });
  }

  /** @param {object} [options] */
  async waitForNavigation(options) {
    return this.#nextNavigation("waitForNavigation", pwOptions(this, "waitForNavigation", options));
  }

  /**
   * @param {URLMatch} url
   * @param {object} [options]
   */
  async waitForURL(url, options) {
    const args = pwOptions(this, "waitForURL", options);
    await this.#nextNavigation("waitForURL", { ...args, url }, true);
  }

  /**
   * @param {string} member
   * @param {{url?: URLMatch, timeout?: number, waitUntil?: string}} options
   * @param {boolean} [orCurrent] Whether the URL that the frame has already will do.
   */
  async #nextNavigation(member, { url, timeout = this[PW].tab.navigationTimeout, waitUntil }, orCurrent = false) {
    const { tab } = this[PW];
    const { id } = tab.describeFrame(this[PW].frame);
    const matches = pwURLTest(url);
    const started = Date.now();
    const navigation = await tab.events.next(pwLabel(this, member), "navigation", {
      accept: (event) => event.frame === id && matches(event.url),
      already: () => orCurrent && matches(this.url()) && {},
      lastSeen: () => `the URL is ${this.url()}`,
      timeout,
    });
    const left = timeout && Math.max(1, timeout - (Date.now() - started));
    const response = await pwLoad(this, member, "waitForLoadState", { waitUntil, timeout: left });
    return navigation.sameDocument ? null : response;
  }

  /** @param {number} milliseconds */
  async waitForTimeout(milliseconds) {
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
  }
}

pwAddSelectorMethods(PwDocument);
Object.assign(PwDocument.prototype, PW_QUERIES);

export class PwFrame extends PwDocument {
  childFrames() {
    const { tab, frame } = this[PW];
    return tab.frames().flatMap(({ id, parent }) => (parent === frame ? [tab.frame(id)] : []));
  }

  async frameElement() {
    return pwHandle(this[PW].tab, await pwCall(this, "frameElement", this[PW], "frameElement"));
  }

  isDetached() {
    return !this[PW].tab.frames().some(({ id }) => id === this[PW].frame);
  }

  name() {
    return this[PW].tab.describeFrame(this[PW].frame).name;
  }

  page() {
    return this[PW].tab.page;
  }

  /** @returns {PwFrame | null} */
  parentFrame() {
    const { parent } = this[PW].tab.describeFrame(this[PW].frame);
    return parent ? this[PW].tab.frame(parent) : null;
  }

  toString() {
    return `Frame ${this.url()}`;
  }
}
