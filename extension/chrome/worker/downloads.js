// The debugger says which tab began a download, and the downloads API where the file went. The URL joins the two.
// No other download of the user's is ever reported.

import { emit } from "./link.js";

/** Most popups are pages, and so never come off the list. */
const MAX_EXPECTED = 100;

/** @type {{url: string, tabId: number, id?: string}[]} Those with an id have been announced. */
let expected = [];

/**
 * A tab that opens only to download closes before the debugger is in it, so the file counts as its opener's.
 * @param {{sourceTabId: number, url: string}} popup
 */
export function expectFromPopup({ sourceTabId, url }) {
  expected = [...expected.slice(-MAX_EXPECTED), { url, tabId: sourceTabId }];
}

/**
 * @param {number} tabId
 * @param {{guid: string, url: string, suggestedFilename: string}} download
 */
export function onDownloadBegan(tabId, { guid: id, url, suggestedFilename: name }) {
  expected = [...expected.filter((other) => other.id || other.url !== url), { url, tabId, id }];
  emit("Relay.downloadBegan", { id, tabId, url, name });
}

/** @param {chrome.downloads.DownloadDelta} change */
export async function onDownloadChanged({ id: number, state }) {
  if (expected.length === 0 || !state || state.current === "in_progress") return;
  const [item] = await chrome.downloads.search({ id: number });
  const matches = expected.filter(({ url }) => url === item?.finalUrl || url === item?.url);
  const source = matches.find(({ id }) => id) ?? matches[0];
  if (!source) return;
  expected = expected.filter((other) => other !== source);
  const { id = String(number), tabId, url } = source;
  if (!source.id) emit("Relay.downloadBegan", { id, tabId, url, name: item.filename.split(/[\\/]/).pop() });
  emit("Relay.downloadEnded", { id, path: item.filename, error: item.error });
}
