// What an agent may do. It is decided here, where nothing that comes over the socket can change it.

import { memory, settings } from "./state.js";

/** A failure that the hub puts into words: see drivers/relay/faults.go. */
export class Refusal extends Error {
  /**
   * @param {string} reason
   * @param {string} [detail]
   */
  constructor(reason, detail = "") {
    super(reason);
    this.reason = reason;
    this.detail = detail;
  }
}

/** Domains that act on the attached page alone. */
const TAB_DOMAINS = new Set("DOM DOMDebugger DOMSnapshot Emulation Fetch Input Log Runtime".split(" "));

/** The other domains also reach the profile or other tabs, so their commands are listed one by one. */
const TAB_COMMANDS = new Set(
  Object.entries({
    Page: `addScriptToEvaluateOnNewDocument captureScreenshot createIsolatedWorld enable getFrameTree getLayoutMetrics
      getNavigationHistory handleJavaScriptDialog navigate navigateToHistoryEntry reload
      removeScriptToEvaluateOnNewDocument setInterceptFileChooserDialog setLifecycleEventsEnabled startScreencast
      stopLoading`,
    Network: `configureDurableMessages disable enable getCookies getRequestPostData getResponseBody
      setBypassServiceWorker setCacheDisabled setCookies setExtraHTTPHeaders streamResourceContent`,
    Target: "setAutoAttach",
  }).flatMap(([domain, names]) => names.split(/\s+/).map((name) => `${domain}.${name}`)),
);

/**
 * @param {string} method
 * @param {{url?: string}} params
 */
export function checkCommand(method, params) {
  if (!TAB_COMMANDS.has(method) && !TAB_DOMAINS.has(method.split(".")[0])) throw new Refusal("command", method);
  if (params.url) checkSite(params.url);
}

/** @param {string} url */
export function originOf(url) {
  return URL.canParse(url) ? new URL(url).origin : "null";
}

/** @param {string} url */
export function mayVisit(url) {
  if (!settings.restricted || url === "" || url === "about:blank") return true;
  const origin = originOf(url);
  return origin !== "null" && Object.values(memory.connected).includes(origin);
}

/** @param {string} url */
export function checkSite(url) {
  if (!mayVisit(url)) throw new Refusal("restricted", url);
}

/** @param {{id: number, url: string}} tab */
export function mayUse({ id, url }) {
  return !settings.restricted || ((id in memory.connected || id in memory.opened) && mayVisit(url));
}

/**
 * Browsers keep debuggers out of their own pages, their stores and other extensions.
 * @param {string} url
 */
export function isWebPage(url) {
  const store =
    /^https:\/\/(chromewebstore\.google\.com|chrome\.google\.com\/webstore|microsoftedge\.microsoft\.com)\b/;
  return /^(https?:|file:|about:blank|$)/.test(url) && !store.test(url);
}

/**
 * Returns a test for the cookies that belong to the hosts of a tab's own frames, where agents may go.
 * @param {number} tabId
 */
export async function cookiesOf(tabId) {
  const frames = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
  const hosts = frames
    .filter(({ url }) => url.startsWith("http") && mayVisit(url))
    .map(({ url }) => new URL(url).hostname);
  return (/** @type {{domain?: string, url?: string}} */ { domain, url = "" }) => {
    const scope = domain || new URL(url).hostname;
    return hosts.some((host) => host === scope || (scope.startsWith(".") && `.${host}`.endsWith(scope)));
  };
}
