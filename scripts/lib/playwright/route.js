// `page.route`: the host pauses each request, and the script's handlers decide what becomes of it.

import { pwBase64, pwCall, pwUnlessClosed } from "./calls.js";
import { PW, PwObject, pwFault, pwOptions } from "./declared.js";
import { pwDeferred } from "./emitter.js";
import { PwAPIResponse, pwFetch, pwHeaderList } from "./request.js";
import { pwURLTest } from "./urls.js";

/** @typedef {import("./urls.js").URLMatch} URLMatch */
/** @typedef {ReturnType<import("./network.js").PwRequests["update"]>} Exchange */
/**
 * @typedef {object} Rule
 * @property {URLMatch} url
 * @property {(url: string) => boolean} matches
 * @property {Function} handler
 * @property {number} times
 * @property {boolean} [ignoreErrors]
 */

export class PwRouter {
  /**
   * The newest first, as that is the order in which they are asked.
   * @type {Rule[]}
   */
  #rules = [];
  /** @type {Map<Promise<unknown>, Rule>} */
  #running = new Map();
  #intercepting = false;
  #tab;

  /** @param {import("./tab.js").PwTab} tab */
  constructor(tab) {
    this.#tab = tab;
  }

  /**
   * @param {URLMatch} url
   * @param {Function} handler
   * @param {number} [times]
   */
  add(url, handler, times = Number.POSITIVE_INFINITY) {
    if (typeof handler !== "function") throw pwFault("page.route: the handler must be a function.");
    this.#rules.unshift({ url, matches: pwURLTest(url), handler, times });
    // It then stays on until the script ends, so that no request is let go while its handler is at work.
    if (!this.#intercepting) this.#tab.listen("route", true);
    this.#intercepting = true;
  }

  /**
   * @param {URLMatch} url
   * @param {Function} [handler]
   */
  remove(url, handler) {
    const isSame = (/** @type {Rule} */ rule) =>
      rule.url === url || (url instanceof RegExp && `${rule.url}` === `${url}`);
    this.#rules = this.#rules.filter((rule) => !isSame(rule) || (handler && rule.handler !== handler));
  }

  /** @param {string} [behavior] What to do about handlers that are at work. */
  async removeAll(behavior) {
    this.#rules = [];
    if (behavior === "wait") await Promise.allSettled(this.#running.keys());
    if (behavior === "ignoreErrors") for (const rule of this.#running.values()) rule.ignoreErrors = true;
  }

  /** @param {{id: string, exchange: Json}} paused */
  async handle(paused) {
    const exchange = this.#tab.requests.update(paused.exchange);
    for (const rule of [...this.#rules]) {
      if (rule.times <= 0 || !this.#rules.includes(rule) || !rule.matches(exchange.request.url())) continue;
      rule.times--;
      const decision = pwDeferred();
      this.#run(rule, new PwRoute(paused.id, exchange, decision.resolve));
      if (await decision.promise) return;
    }
    await new PwRoute(paused.id, exchange, () => {}).continue();
  }

  /**
   * @param {Rule} rule
   * @param {PwRoute} route
   */
  async #run(rule, route) {
    const work = (async () => rule.handler(route, route.request()))();
    this.#running.set(work, rule);
    try {
      await work;
    } catch (error) {
      if (!rule.ignoreErrors) throw error;
    } finally {
      this.#running.delete(work);
    }
  }
}

class PwRoute extends PwObject {
  #id;
  #exchange;
  /** @type {((handled: boolean) => void) | undefined} */
  #decide;

  /**
   * @param {string} id
   * @param {Exchange} exchange
   * @param {(handled: boolean) => void} decide
   */
  constructor(id, exchange, decide) {
    super({ tab: exchange.tab });
    this.#id = id;
    this.#exchange = exchange;
    this.#decide = decide;
  }

  request() {
    return this.#exchange.request;
  }

  /** @param {string} [errorCode] */
  async abort(errorCode = "failed") {
    await this.#finish("abort", "abortRoute", { errorCode });
  }

  /** @param {object} [options] */
  async continue(options) {
    this.#override(pwOptions(this, "continue", options));
    await this.#finish("continue", "continueRoute", this.#exchange.overrides);
  }

  /** @param {object} [options] */
  async fallback(options) {
    this.#override(pwOptions(this, "fallback", options));
    this.#settle("fallback", false);
  }

  /** @param {object} [options] */
  async fetch(options) {
    const { postData, ...rest } = pwOptions(this, "fetch", options);
    return pwFetch(this, "fetch", this[PW], this.request(), { ...rest, data: postData });
  }

  /** @param {object} [options] */
  async fulfill(options) {
    const { body, contentType, headers, json, path, response, status } = pwOptions(this, "fulfill", options);
    if (json !== undefined && body !== undefined) throw pwFault("route.fulfill: give either body or json.");
    if (response && !(response instanceof PwAPIResponse)) {
      throw pwFault("route.fulfill: response must come from route.fetch or page.request.");
    }
    const base = response?.[PW] ?? {};
    const text = json === undefined ? body : JSON.stringify(json);
    await this.#finish("fulfill", "fulfillRoute", {
      status: status ?? base.status ?? 200,
      headers: headers ? pwHeaderList(headers) : base.headers,
      contentType: contentType ?? (json === undefined ? undefined : "application/json"),
      body: pwBase64(text) ?? base.body,
      path,
    });
  }

  /** @param {Json} options */
  #override({ url, method, headers, postData }) {
    const changes = { url, method, headers: headers && pwHeaderList(headers), body: pwBase64(postData) };
    for (const [name, value] of Object.entries(changes)) {
      if (value !== undefined) this.#exchange.overrides[name] = value;
    }
  }

  /**
   * @param {string} member
   * @param {boolean} handled
   */
  #settle(member, handled) {
    if (!this.#decide) throw pwFault(`route.${member}: Route is already handled!`);
    this.#decide(handled);
    this.#decide = undefined;
  }

  /**
   * @param {string} member
   * @param {string} method
   * @param {object} args
   */
  #finish(member, method, args) {
    this.#settle(member, true);
    return pwCall(this, member, this[PW], method, { id: this.#id, ...args }).catch(pwUnlessClosed);
  }
}
