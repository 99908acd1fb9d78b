// The places of a document in which credentials are kept.

import { dom } from "../aria/dom.js";
import { uniqueSelectorOf } from "../selectors/unique.js";
import { storagePlaces } from "./storage.js";

/** @typedef {{kind: string, name: string, value: string, selector?: string}} CredentialPlace */

const placeBudgetChars = 4_000_000;
const longestPlaceChars = 1_000_000;

/**
 * @param {boolean} withMarkup whether to look beyond web storage
 * @returns {CredentialPlace[]} the likeliest to be on every page of the site come first
 */
export function credentialPlaces(withMarkup) {
  let budget = placeBudgetChars;
  const all = withMarkup ? [...metaPlaces(), ...storagePlaces(), ...markupPlaces()] : [...storagePlaces()];
  return all.filter(({ value }) => {
    if (!value || value.length > Math.min(budget, longestPlaceChars)) return false;
    budget -= value.length;
    return true;
  });
}

/** @returns {Generator<CredentialPlace>} */
function* metaPlaces() {
  for (const meta of dom.queryAll(document, "meta[name][content]")) {
    const name = meta.getAttribute("name") ?? "";
    yield { kind: "meta", name, value: meta.getAttribute("content") ?? "", selector: namedSelector("meta", name) };
  }
}

/** @returns {Generator<CredentialPlace>} */
function* markupPlaces() {
  const holders = "html, body, [hx-headers], [data-token], [data-csrf], [data-csrf-token], [data-api-key], [data-page]";
  for (const element of [...dom.queryAll(document, holders)].slice(0, 20)) {
    const selector = uniqueSelectorOf(element);
    for (const { name, value } of dom.attributes(element)) yield { kind: "attribute", name, value, selector };
  }
  const names = new Set();
  for (const field of dom.queryAll(document, "input[type=hidden][name]")) {
    const { name, value } = /** @type {HTMLInputElement} */ (field);
    if (!names.has(name)) yield { kind: "input", name, value, selector: namedSelector("input[type=hidden]", name) };
    names.add(name);
  }
  for (const script of dom.queryAll(document, "script:not([src])")) {
    const selector = script.id ? `#${CSS.escape(script.id)}` : "";
    yield { kind: "script", name: "", value: dom.text(script), selector };
  }
}

/**
 * @param {string} base
 * @param {string} name
 */
function namedSelector(base, name) {
  return `${base}[name='${name.replace(/['\\\n\r\f]/g, (c) => `\\${c.charCodeAt(0).toString(16)} `)}']`;
}
