// What every body needs. The other globals are in web.js, which is loaded when one of them is first used.

import { createPage } from "../playwright/page.js";
import { localizeBuiltins } from "./intl.js";
import { readableStandIn } from "./readable.js";

/** What a wait that ran out of time throws. */
export class TimeoutError extends Error {}
Object.assign(TimeoutError.prototype, { name: "TimeoutError", code: "TIMEOUT" });

/**
 * @param {any} items
 * @param {(item: any, index: number) => unknown} map
 */
async function arrayFromAsync(items, map = (item) => item) {
  const array = [];
  for await (const item of items[Symbol.asyncIterator] ? items : Array.from(items)) {
    array.push(await map(item, array.length));
  }
  return array;
}

/**
 * Assigning would look for the name in the global object's prototype, and so load web.js.
 * @param {string} name
 * @param {unknown} value
 */
function defineGlobal(name, value) {
  Object.defineProperty(globalThis, name, { value, writable: true, enumerable: true, configurable: true });
}

Object.assign(globalThis, { TimeoutError });
Object.assign(Array, { fromAsync: arrayFromAsync });
localizeBuiltins();

/**
 * @param {(browserOnly: (index: number) => () => never) => () => Promise<unknown>} wrapped
 * @param {string} pageId
 * @param {string[]} browserOnly The source of the functions that goja cannot compile and only the browser has to run.
 * @returns {Promise<{output?: string, isString?: boolean}>}
 */
export async function runBody(wrapped, pageId, browserOnly) {
  defineGlobal("page", createPage(pageId));
  /** @param {number} index */
  const standIn = (index) => {
    const refuse = () => {
      throw new TypeError("this function uses syntax that only the browser can run");
    };
    return Object.assign(refuse, { toString: () => browserOnly[index] });
  };
  const value = await wrapped(standIn)();
  if (value === undefined) return {};
  return typeof value === "string"
    ? { output: value, isString: true }
    : { output: native.readable(value, readableStandIn) };
}

/**
 * Gives a plugin's tool its globals. Without an id, `page` is the session's current page when it is first used.
 * @param {string} pageId
 */
export function openToolScope(pageId) {
  let id = pageId;
  const get = () => {
    id ||= host.callSync("script.page");
    return createPage(id);
  };
  defineGlobal("host", host);
  Object.defineProperty(globalThis, "page", { get, configurable: true });
}
