import { createPage } from "../playwright/page.js";
import { FetchAbortController, FetchAbortSignal } from "./abort.js";
import {
  arrayFromAsync,
  LastingWeakRef,
  queueMicrotask,
  sandboxCrypto,
  structuredClone,
  TimeoutError,
} from "./builtins.js";
import { atob, Buffer, btoa, TextDecoder, TextEncoder } from "./bytes.js";
import { createConsole } from "./console.js";
import { fetchInTab } from "./fetch.js";
import { createIntl, localizeBuiltins } from "./intl.js";
import { readableJSON } from "./json.js";
import { FetchFormData, FetchHeaders, URLSearchParams } from "./pairs.js";
import { createSite } from "./site.js";
import { URL } from "./url.js";

const bodyTimeOrigin = Date.now();

Object.assign(globalThis, {
  AbortController: FetchAbortController,
  AbortSignal: FetchAbortSignal,
  Buffer,
  FormData: FetchFormData,
  Headers: FetchHeaders,
  Intl: createIntl(),
  TextDecoder,
  TextEncoder,
  TimeoutError,
  URL,
  URLSearchParams,
  WeakRef: LastingWeakRef,
  atob,
  btoa,
  console: createConsole(),
  crypto: sandboxCrypto,
  fetch: fetchInTab,
  performance: { timeOrigin: bodyTimeOrigin, now: () => Date.now() - bodyTimeOrigin },
  queueMicrotask,
  site: createSite(),
  structuredClone,
});
Object.assign(Array, { fromAsync: arrayFromAsync });
localizeBuiltins();

/**
 * @param {(browserOnly: (index: number) => () => never) => () => Promise<unknown>} wrapped
 * @param {string} pageId
 * @param {string[]} browserOnly The source of the functions that goja cannot compile and only the browser has to run.
 * @returns {Promise<{output?: string, isString?: boolean}>}
 */
export async function runBody(wrapped, pageId, browserOnly) {
  Object.assign(globalThis, { page: createPage(pageId) });
  /** @param {number} index */
  const standIn = (index) => {
    const refuse = () => {
      throw new TypeError("this function uses syntax that only the browser can run");
    };
    return Object.assign(refuse, { toString: () => browserOnly[index] });
  };
  const value = await wrapped(standIn)();
  if (value === undefined) return {};
  return typeof value === "string" ? { output: value, isString: true } : { output: readableJSON(value) };
}
