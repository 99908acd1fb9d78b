/**
 * Calls back as soon as the document satisfies the test. At first, that is before the page's own scripts run.
 * @param {() => unknown} test
 * @param {() => void} then
 */
export function whenDocumentHas(test, then) {
  if (test()) return then();
  const observer = new MutationObserver(() => {
    if (!test()) return;
    observer.disconnect();
    then();
  });
  observer.observe(document, { childList: true, subtree: true, attributes: true });
}

/**
 * Calls back at a userscript's `@run-at`, in a document that has only begun.
 * @param {string} moment
 * @param {() => void} then
 */
export function whenDocumentReaches(moment, then) {
  if (moment === "document-start") return whenDocumentHas(() => document.documentElement, then);
  if (moment === "document-body") return whenDocumentHas(() => document.body, then);
  // An event reaches the window after the page's own listeners on the document.
  (moment === "document-end" ? document : window).addEventListener("DOMContentLoaded", () => then(), { once: true });
}

/**
 * Whether this is a top document of the site that the address belongs to.
 * @param {string} address
 */
export function isTopOfSite(address) {
  const { protocol, host } = new URL(address);
  return window === top && location.protocol === protocol && location.host === host;
}

/** Resolves once the tasks that are due have run, the reports of unhandled rejections among them. */
export function afterQueuedTasks() {
  return new Promise((resolve) => setTimeout(resolve));
}
