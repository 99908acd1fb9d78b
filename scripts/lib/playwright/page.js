// Playwright's `page`, as a facade over the host API. api.js declares all that it can do.

import { PW_EVENTS } from "./api.js";
import { pwCall } from "./calls.js";
import { PwTabs } from "./context.js";
import { PW, pwFault, pwLabel, pwOptions } from "./declared.js";
import { pwOnElement, pwScreenshot } from "./elements.js";
import { PwConsoleMessage } from "./events.js";
import { PwDocument, pwLoad } from "./frame.js";
import { PwKeyboard, PwMouse } from "./input.js";
import { PwAPIRequestContext } from "./request.js";
import { pwURLTest } from "./urls.js";

/** @typedef {import("./emitter.js").Listener} Listener */
/** @typedef {import("./urls.js").URLMatch} URLMatch */

const pwTabs = new PwTabs((tab) => new PwPage({ tab }));

/**
 * The `page` object for one of the session's pages. Making it costs no host call.
 * @param {string} pageId
 */
export function createPage(pageId) {
  return pwTabs.get(pageId).page;
}

/** @param {string} event */
function pwPageEvent(event) {
  if (Object.hasOwn(PW_EVENTS, event)) return event;
  throw pwFault(`the event "${event}" is not supported. A page has ${Object.keys(PW_EVENTS).join(", ")}.`);
}

export class PwPage extends PwDocument {
  #tab = this[PW].tab;

  get keyboard() {
    return new PwKeyboard(this[PW]);
  }

  get mouse() {
    return new PwMouse(this[PW]);
  }

  get request() {
    return new PwAPIRequestContext(this[PW]);
  }

  context() {
    return pwTabs.context;
  }

  async consoleMessages() {
    const messages = await pwCall(this, "consoleMessages", this[PW], "consoleMessages");
    return messages.map((/** @type {Json} */ data) => new PwConsoleMessage({ tab: this.#tab, data }));
  }

  async opener() {
    const { value } = await pwCall(this, "opener", this[PW], "opener");
    return value ? createPage(value) : null;
  }

  async bringToFront() {
    await pwCall(this, "bringToFront", this[PW], "bringToFront");
  }

  /** @param {object} [options] */
  async close(options) {
    pwOptions(this, "close", options);
    if (!this.isClosed()) await pwCall(this, "close", this[PW], "close");
  }

  isClosed() {
    return this.#tab.frames().length === 0;
  }

  mainFrame() {
    return this.#tab.frame();
  }

  frames() {
    return this.#tab.frames().map(({ id }) => this.#tab.frame(id));
  }

  /** @param {string | {name?: string, url?: URLMatch}} which */
  frame(which) {
    const { name, url } = typeof which === "string" ? { name: which, url: undefined } : which;
    if (!name && !url) throw pwFault("page.frame: give a name or a url.");
    const found = this.#tab.frames().find((facts) => (name ? facts.name === name : pwURLTest(url)(facts.url)));
    return found ? this.#tab.frame(found.id) : null;
  }

  /** @param {object} [options] */
  async goBack(options) {
    return pwLoad(this, "goBack", "traverse", { ...pwOptions(this, "goBack", options), delta: -1 });
  }

  /** @param {object} [options] */
  async goForward(options) {
    return pwLoad(this, "goForward", "traverse", { ...pwOptions(this, "goForward", options), delta: 1 });
  }

  /** @param {object} [options] */
  async reload(options) {
    return pwLoad(this, "reload", "reload", pwOptions(this, "reload", options));
  }

  /** @param {object} [options] */
  ariaSnapshot(options) {
    return pwOnElement(this, "ariaSnapshot", this[PW], [options]);
  }

  /** @param {object} [options] */
  async screenshot(options) {
    return pwScreenshot(this, this[PW], pwOptions(this, "screenshot", options));
  }

  /** @param {number} milliseconds */
  setDefaultTimeout(milliseconds) {
    this.#tab.timeout = milliseconds;
    if (!this.#tab.navigationTimeoutIsSet) this.#tab.navigationTimeout = milliseconds;
  }

  /** @param {number} milliseconds */
  setDefaultNavigationTimeout(milliseconds) {
    this.#tab.navigationTimeout = milliseconds;
    this.#tab.navigationTimeoutIsSet = true;
  }

  /** @param {object} [options] */
  async emulateMedia(options) {
    await pwCall(this, "emulateMedia", this[PW], "emulateMedia", { media: pwOptions(this, "emulateMedia", options) });
  }

  /** @param {Record<string, string>} headers */
  async setExtraHTTPHeaders(headers) {
    await pwCall(this, "setExtraHTTPHeaders", this[PW], "setExtraHeaders", { headers });
  }

  /** @param {{width: number, height: number}} size */
  async setViewportSize(size) {
    await pwCall(this, "setViewportSize", this[PW], "setViewport", size);
  }

  viewportSize() {
    return host.callSync("pw.viewport", { pageId: this.#tab.id });
  }

  /** @param {[script: string | Function | object, arg?: unknown]} args */
  async addInitScript(...[script, arg]) {
    if (arg !== undefined && typeof script !== "function") {
      throw pwFault("page.addInitScript: only a function can take an argument.");
    }
    const content = typeof script === "function" ? `(${script})(${JSON.stringify(arg) ?? ""})` : script;
    await pwCall(this, "addInitScript", this[PW], "addInitScript", typeof content === "string" ? { content } : content);
  }

  /** @param {[name: string, callback: Function, options?: object]} args */
  async exposeBinding(...[name, callback, options]) {
    pwOptions(this, "exposeBinding", options);
    await this.#expose("exposeBinding", name, callback);
  }

  /** @param {[name: string, callback: Function]} args */
  exposeFunction(...[name, callback]) {
    return this.#expose("exposeFunction", name, (/** @type {unknown[]} */ ...args) => callback(...args.slice(1)));
  }

  /** @param {[member: string, name: string, callback: Function]} args */
  async #expose(...[member, name, callback]) {
    const { bindings } = this.#tab;
    if (bindings.has(name)) throw pwFault(`${pwLabel(this, member)}: Function "${name}" has been already registered.`);
    bindings.set(name, callback);
    this.#tab.listen("binding", true);
    await pwCall(this, member, this[PW], "expose", { name });
  }

  /** @param {[url: URLMatch, handler: Function, options?: object]} args */
  async route(...[url, handler, options]) {
    this.#tab.router.add(url, handler, pwOptions(this, "route", options).times);
  }

  /** @param {[url: URLMatch, handler?: Function]} args */
  async unroute(...args) {
    this.#tab.router.remove(...args);
  }

  /** @param {object} [options] */
  async unrouteAll(options) {
    await this.#tab.router.removeAll(pwOptions(this, "unrouteAll", options).behavior);
  }

  /** @param {[event: string, listener: Listener]} args */
  on(...[event, listener]) {
    this.#tab.events.add(pwPageEvent(event), listener);
    return this;
  }

  /** @param {[event: string, listener: Listener]} args */
  once(...[event, listener]) {
    this.#tab.events.add(pwPageEvent(event), listener, true);
    return this;
  }

  /** @param {[event: string, listener: Listener]} args */
  off(...args) {
    this.#tab.events.remove(...args);
    return this;
  }

  /** @param {[event: string, listener: Listener]} args */
  addListener(...args) {
    return this.on(...args);
  }

  /** @param {[event: string, listener: Listener]} args */
  removeListener(...args) {
    return this.off(...args);
  }

  /** @param {string} [event] */
  removeAllListeners(event) {
    for (const name of event ? [event] : Object.keys(PW_EVENTS)) this.#tab.events.remove(name);
    return this;
  }

  /** @param {[event: string, options?: object | Function]} args */
  async waitForEvent(...[event, options]) {
    const given = typeof options === "function" ? { predicate: options } : options;
    return this.#next("waitForEvent", pwPageEvent(event), pwOptions(this, "waitForEvent", given));
  }

  /** @param {[match: string | RegExp | Listener, options?: object]} args */
  waitForRequest(...args) {
    return this.#nextMessage("waitForRequest", "request", ...args);
  }

  /** @param {[match: string | RegExp | Listener, options?: object]} args */
  waitForResponse(...args) {
    return this.#nextMessage("waitForResponse", "response", ...args);
  }

  /** @param {[member: string, event: string, match: string | RegExp | Listener, options?: object]} args */
  async #nextMessage(...[member, event, match, options]) {
    const matches = typeof match === "function" ? undefined : pwURLTest(match);
    const predicate = matches ? (/** @type {Json} */ message) => matches(message.url()) : match;
    return this.#next(member, event, { ...pwOptions(this, member, options), predicate });
  }

  /** @param {[member: string, event: string, options: {predicate?: Listener, timeout?: number}]} args */
  #next(...[member, event, { predicate, timeout = this.#tab.timeout }]) {
    return this.#tab.events.next(pwLabel(this, member), event, { accept: predicate, timeout });
  }

  toString() {
    return `Page ${this.#tab.id} ${this.url()}`;
  }
}
