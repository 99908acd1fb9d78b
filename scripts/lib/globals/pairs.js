import { Buffer } from "./bytes.js";

/** Names and values in order: what URLSearchParams, Headers and FormData have in common. */
class PairList {
  /** @type {[string, string][]} */
  #pairs = [];

  /** @param {any} [init] Pairs, or an object. */
  constructor(init) {
    if (init) {
      for (const [name, value] of init[Symbol.iterator] ? init : Object.entries(init)) {
        this.#pairs.push([this._name(name), `${value}`]);
      }
    }
  }

  /** @param {unknown} name */
  _name(name) {
    return `${name}`;
  }

  /** @param {[string, string][]} pairs */
  _replace(pairs) {
    this.#pairs = pairs;
  }

  _changed() {}

  /**
   * @param {string} name
   * @param {unknown} value
   */
  append(name, value) {
    this.#pairs.push([this._name(name), `${value}`]);
    this._changed();
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  set(name, value) {
    const key = this._name(name);
    const first = this.#pairs.find((pair) => pair[0] === key);
    this.#pairs = this.#pairs.filter((pair) => pair[0] !== key || pair === first);
    if (first) first[1] = `${value}`;
    else this.#pairs.push([key, `${value}`]);
    this._changed();
  }

  /**
   * @param {string} name
   * @param {unknown} [value]
   */
  delete(name, value) {
    const key = this._name(name);
    this.#pairs = this.#pairs.filter((pair) => pair[0] !== key || (value !== undefined && pair[1] !== `${value}`));
    this._changed();
  }

  /** @param {string} name */
  getAll(name) {
    const key = this._name(name);
    return this.#pairs.filter((pair) => pair[0] === key).map((pair) => pair[1]);
  }

  /**
   * @param {string} name
   * @returns {string | null}
   */
  get(name) {
    return this.getAll(name)[0] ?? null;
  }

  /**
   * @param {string} name
   * @param {unknown} [value]
   */
  has(name, value) {
    return this.getAll(name).some((held) => value === undefined || held === `${value}`);
  }

  get size() {
    return this.#pairs.length;
  }

  entries() {
    return this.#pairs.map((pair) => /** @type {[string, string]} */ ([...pair])).values();
  }

  keys() {
    return Array.from(this, (pair) => pair[0]).values();
  }

  values() {
    return Array.from(this, (pair) => pair[1]).values();
  }

  /** @param {(value: string, name: string, list: this) => void} visit */
  forEach(visit) {
    for (const [name, value] of this) visit(value, name, this);
  }

  [Symbol.iterator]() {
    return this.entries();
  }
}

/** @param {string} text */
function formEncode(text) {
  return encodeURIComponent(Buffer.from(text).toString())
    .replace(/[!'()~]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`)
    .replaceAll("%20", "+");
}

/** @param {string} text */
function formDecode(text) {
  return text
    .replaceAll("+", " ")
    .replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
}

/**
 * @param {string} query
 * @returns {[string, string][]}
 */
export function parseQueryPairs(query) {
  const fields = query.replace(/^\?/, "").split("&").filter(Boolean);
  return fields.map((field) => {
    const [name, ...value] = field.split("=");
    return [formDecode(name), formDecode(value.join("="))];
  });
}

/** @type {(a: [string, string], b: [string, string]) => number} */
const byPairName = ([a], [b]) => Number(a > b) - Number(a < b);

export class URLSearchParams extends PairList {
  /** @param {any} [init] A query, pairs, or an object. */
  constructor(init) {
    super(typeof init === "string" ? parseQueryPairs(init) : init);
  }

  sort() {
    this._replace([...this].sort(byPairName));
    this._changed();
  }

  toString() {
    return Array.from(this, (pair) => pair.map(formEncode).join("=")).join("&");
  }
}

export class FetchHeaders extends PairList {
  /** @param {unknown} name */
  _name(name) {
    return `${name}`.toLowerCase();
  }

  /** @param {string} name */
  get(name) {
    return this.has(name) ? this.getAll(name).join(", ") : null;
  }

  entries() {
    /** @type {[string, string][]} */
    const merged = [];
    for (const pair of [...super.entries()].sort(byPairName)) {
      const last = merged.at(-1);
      if (last?.[0] === pair[0] && pair[0] !== "set-cookie") last[1] += `, ${pair[1]}`;
      else merged.push(pair);
    }
    return merged.values();
  }

  toJSON() {
    return Object.fromEntries(this);
  }
}

/** Holds text fields only. */
export class FetchFormData extends PairList {}
