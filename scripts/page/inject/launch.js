import { isTopOfSite, whenDocumentHas, whenDocumentReaches } from "./moments.js";
import { readableJSON } from "./result.js";
import { userscriptAPI } from "./userscript.js";

/**
 * @typedef {{source: string, flags: string}} AddressPattern
 * @typedef {object} UserscriptHeader
 * @property {Record<string, string[] | undefined>} keys
 * @property {string} name
 * @property {string} runAt
 * @property {AddressPattern[]} include
 * @property {AddressPattern[]} exclude
 * @property {boolean} frames
 */

/** @param {UserscriptHeader} header */
function userscriptApplies({ include, exclude, frames }) {
  const matches = (/** @type {AddressPattern} */ { source, flags }) => new RegExp(source, flags).test(location.href);
  return (frames || window === top) && (include.length === 0 || include.some(matches)) && !exclude.some(matches);
}

/**
 * Runs an injected script if it belongs here. Resolves to its result as JSON, or to the length of one that is too long.
 * @param {(api?: object) => () => Promise<unknown>} script
 * @param {{id: string, later: boolean, header: UserscriptHeader | null, site: string, waitFor: string, maxChars: number}} plan
 * @returns {Promise<string | number> | undefined}
 */
export function launchInjected(script, { id, later, header, site, waitFor, maxChars }) {
  if (header ? !userscriptApplies(header) : later && !isTopOfSite(site)) return undefined;
  const run = async () => {
    const json = readableJSON(await script(header ? userscriptAPI(header) : undefined).call(window));
    return json.length > maxChars ? json.length : json;
  };
  if (!later) return run();
  /** @type {Promise<string | number>} */
  const outcome = new Promise((resolve) => {
    const ready = () => !waitFor || document.querySelector(waitFor);
    whenDocumentReaches(header?.runAt ?? "document-idle", () => whenDocumentHas(ready, () => resolve(run())));
  });
  Object.defineProperty(globalThis, Symbol.for(id), { value: outcome });
  return outcome;
}
