import { parseQueryPairs, URLSearchParams } from "./pairs.js";

/**
 * @param {unknown} url
 * @param {unknown} [base]
 */
function urlParts(url, base) {
  return native.parseURL(`${url}`, base === undefined ? undefined : `${base}`);
}

export class URL {
  /** @type {Record<string, string>} */
  #parts = {};
  /** @type {URLSearchParams | undefined} */
  #query;

  /**
   * @param {unknown} url
   * @param {unknown} [base]
   */
  constructor(url, base) {
    this.#become(urlParts(url, base), url);
  }

  /**
   * @param {unknown} url
   * @param {unknown} [base]
   */
  static canParse(url, base) {
    return urlParts(url, base) !== null;
  }

  /**
   * @param {unknown} url
   * @param {unknown} [base]
   */
  static parse(url, base) {
    return URL.canParse(url, base) ? new URL(url, base) : null;
  }

  /**
   * @param {Record<string, string> | null} parts
   * @param {unknown} given
   */
  #become(parts, given) {
    if (!parts) throw new TypeError(`Invalid URL: ${given}`);
    this.#parts = parts;
    this.#query?._replace(parseQueryPairs(parts.search));
  }

  static {
    for (const part of ["protocol", "username", "password", "host", "hostname", "port", "pathname", "search", "hash"]) {
      Object.defineProperty(URL.prototype, part, {
        /** @this {URL} */
        get() {
          return this.#parts[part];
        },
        /** @this {URL} */
        set(value) {
          this.#become(native.changeURL(this.href, part, `${value}`), value);
        },
      });
    }
  }

  get href() {
    return this.#parts.href;
  }

  set href(url) {
    this.#become(urlParts(url), url);
  }

  /** @returns {string} */
  get origin() {
    const { protocol, host, pathname } = this.#parts;
    if (protocol === "blob:") return URL.parse(pathname)?.origin ?? "null";
    return /^(?:https?|wss?|ftp):$/.test(protocol) ? `${protocol}//${host}` : "null";
  }

  get searchParams() {
    if (!this.#query) {
      this.#query = new URLSearchParams(this.#parts.search);
      this.#query._changed = () => {
        this.#parts = native.changeURL(this.href, "search", `${this.#query}`);
      };
    }
    return this.#query;
  }

  toString() {
    return this.href;
  }

  toJSON() {
    return this.href;
  }
}
