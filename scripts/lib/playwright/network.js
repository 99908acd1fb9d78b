// The requests that a page makes, and their responses.

import { pwCall } from "./calls.js";
import { PW, PwObject } from "./declared.js";

/** @typedef {import("./tab.js").PwTab} PwTab */
/** @typedef {{name: string, value: string}[]} HeaderList */

/**
 * Headers by lower-case name, with repeats joined.
 * @param {HeaderList} list
 */
export function pwHeaderMap(list) {
  /** @type {Map<string, string>} */
  const headers = new Map();
  for (const { name, value } of list) {
    const key = name.toLowerCase();
    headers.set(key, headers.has(key) ? `${headers.get(key)}, ${value}` : value);
  }
  return Object.fromEntries(headers);
}

/** A request with its response, as far as the host has described them. */
class PwExchange {
  request = new PwRequest(this);
  /** @type {PwResponse | null} */
  response = null;
  /** @type {PwExchange | undefined} */
  redirectedFrom;
  /** @type {PwExchange | undefined} */
  redirectedTo;
  /** @type {Json} */
  facts;
  /**
   * What route handlers have changed.
   * @type {Json}
   */
  overrides = {};

  /** @param {PwTab} tab */
  constructor(tab) {
    this.tab = tab;
  }

  /**
   * Waits until the exchange has got so far, or has failed.
   * @param {object} object
   * @param {string} member
   * @param {"response" | "end"} until
   */
  async reach(object, member, until) {
    const { tab, facts } = this;
    tab.requests.update(await pwCall(object, member, { tab }, "awaitExchange", { id: facts.id, until }));
  }
}

/** Keeps one object for each request of a page. */
export class PwRequests {
  /** @type {Map<string, PwExchange>} */
  #byId = new Map();
  #tab;

  /** @param {PwTab} tab */
  constructor(tab) {
    this.#tab = tab;
  }

  /**
   * @param {Json} facts
   * @returns {PwExchange}
   */
  update(facts) {
    const exchange = this.#byId.get(facts.id) ?? new PwExchange(this.#tab);
    this.#byId.set(facts.id, exchange);
    // An event that waited in the queue may know less than the answer to a later call.
    exchange.facts = { ...exchange.facts, ...facts };
    if (facts.response) exchange.response ??= new PwResponse(exchange);
    if (facts.redirectedFrom) {
      exchange.redirectedFrom = this.update(facts.redirectedFrom);
      exchange.redirectedFrom.redirectedTo = exchange;
    }
    return exchange;
  }
}

/**
 * What requests and responses share.
 * @extends {PwObject<PwExchange>}
 */
class PwMessage extends PwObject {
  /** @returns {HeaderList} */
  #headerList() {
    const { facts, overrides } = this[PW];
    return this instanceof PwResponse ? facts.response.headers : (overrides.headers ?? facts.headers);
  }

  headers() {
    return pwHeaderMap(this.#headerList());
  }

  async allHeaders() {
    return pwHeaderMap(await this.headersArray());
  }

  async headersArray() {
    return this.#headerList().map((header) => ({ ...header }));
  }

  /** @param {string} name */
  async headerValue(name) {
    return (await this.allHeaders())[name.toLowerCase()] ?? null;
  }

  frame() {
    return this[PW].tab.frame(this[PW].facts.frame);
  }

  /** @returns {string} */
  url() {
    return this[PW].overrides.url ?? this[PW].facts.url;
  }
}

export class PwRequest extends PwMessage {
  failure() {
    const errorText = this[PW].facts.failure;
    return errorText ? { errorText } : null;
  }

  isNavigationRequest() {
    return this.resourceType() === "document";
  }

  /** @returns {string} */
  method() {
    return this[PW].overrides.method ?? this[PW].facts.method;
  }

  postData() {
    return this.postDataBuffer()?.toString() ?? null;
  }

  postDataBuffer() {
    const body = this[PW].overrides.body ?? this[PW].facts.body;
    return body ? Buffer.from(body, "base64") : null;
  }

  postDataJSON() {
    const text = this.postData();
    if (text === null) return null;
    const isForm = this.headers()["content-type"]?.includes("application/x-www-form-urlencoded");
    return isForm ? Object.fromEntries(new URLSearchParams(text)) : JSON.parse(text);
  }

  /** @returns {PwRequest | null} */
  redirectedFrom() {
    return this[PW].redirectedFrom?.request ?? null;
  }

  /** @returns {PwRequest | null} */
  redirectedTo() {
    return this[PW].redirectedTo?.request ?? null;
  }

  /** @returns {string} */
  resourceType() {
    return this[PW].facts.resourceType;
  }

  /** @returns {Promise<PwResponse | null>} */
  async response() {
    if (!this[PW].response) await this[PW].reach(this, "response", "response");
    return this[PW].response;
  }

  toString() {
    return `${this.method()} ${this.url()}`;
  }
}

/**
 * What follows from `body`, `status` and `url`, for the page's responses and those of `page.request`.
 * @type {ThisType<Json> & Record<string, Function>}
 */
export const PW_BODY_METHODS = {
  async json() {
    return JSON.parse(await this.text());
  },
  ok() {
    return this.status() === 0 || (this.status() >= 200 && this.status() < 300);
  },
  async text() {
    return (await this.body()).toString();
  },
  toString() {
    return `${this.status()} ${this.url()}`;
  },
};

class PwResponse extends PwMessage {
  async body() {
    const { tab, facts } = this[PW];
    return Buffer.from(await pwCall(this, "body", { tab }, "responseBody", { id: facts.id }), "base64");
  }

  async finished() {
    await this[PW].reach(this, "finished", "end");
    const { failure } = this[PW].facts;
    return failure ? new Error(failure) : null;
  }

  request() {
    return this[PW].request;
  }

  status() {
    return this[PW].facts.response.status;
  }

  statusText() {
    return this[PW].facts.response.statusText;
  }
}

Object.assign(PwResponse.prototype, PW_BODY_METHODS);
