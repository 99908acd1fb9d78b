// The debugger says which tab began a download, and the downloads API where the file went. The URL joins the two.
// No other download of the user's is ever reported.

import { emit } from "./link.js";

/**
 * @typedef {object} Source
 * @property {string} url
 * @property {number} tabId
 * @property {string} [since] When its popup opened, as an earlier download of the URL is not this one.
 * @property {string} [id] Set once the hub has been told.
 * @property {Promise<void>} [settled]
 * @property {(value?: unknown) => void} [onAnnounced]
 */

const NAMING_PATIENCE_MS = 2000;

/** @type {Set<Source>} */
const expected = new Set();
/** @type {Map<number, Source>} Popups that have not yet shown whether they are a page or a file. */
const undecided = new Map();

/**
 * A tab that opens only to download may close before the debugger is in it, so the file counts as its opener's.
 * @param {{sourceTabId: number, tabId: number, url: string}} popup
 */
export function expectFromPopup({ sourceTabId, tabId, url }) {
  if (url === "about:blank") return;
  const source = { url, tabId: sourceTabId, since: new Date(Date.now() - NAMING_PATIENCE_MS).toISOString() };
  expected.add(source);
  undecided.set(tabId, source);
}

/**
 * Call it when a tab shows a page or closes. It returns once the download that a popup turned out to be is announced.
 * @param {number} tabId
 */
export function settlePopup(tabId) {
  const source = undecided.get(tabId);
  if (source) source.settled ??= settle(tabId, source);
  return source?.settled;
}

/**
 * @param {number} tabId
 * @param {Source} source
 */
async function settle(tabId, source) {
  const items = await chrome.downloads.search({ url: source.url, startedAfter: source.since, limit: 1 });
  if (items.length > 0 && !source.id) {
    await new Promise((resolve) => {
      source.onAnnounced = resolve;
      setTimeout(resolve, NAMING_PATIENCE_MS);
    });
  }
  undecided.delete(tabId);
  if (items.length === 0) expected.delete(source);
}

/**
 * @param {Source} source
 * @param {string} id
 * @param {string} name
 */
function announce(source, id, name) {
  source.id = id;
  expected.add(source);
  emit("Relay.downloadBegan", { id, tabId: source.tabId, url: source.url, name });
  source.onAnnounced?.();
}

/**
 * @param {number} tabId
 * @param {{guid: string, url: string, suggestedFilename: string}} download
 */
export function onDownloadBegan(tabId, { guid, url, suggestedFilename }) {
  if (!undecided.has(tabId)) announce({ url, tabId }, guid, suggestedFilename);
}

/** @param {chrome.downloads.DownloadDelta} change */
export async function onDownloadChanged({ id, state }) {
  if (expected.size === 0) return;
  const [item] = await chrome.downloads.search({ id });
  const source = item && [...expected].find(({ url }) => url === item.finalUrl || url === item.url);
  const ended = state && state.current !== "in_progress";
  if (!source || !(item.filename || ended)) return;
  if (!source.id) announce(source, String(id), item.filename.split(/[\\/]/).pop() ?? "");
  if (!ended) return;
  expected.delete(source);
  emit("Relay.downloadEnded", { id: source.id, path: item.filename, error: item.error });
}
