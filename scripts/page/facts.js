// What a reply says about the document. The host runs this as each document starts, and again to ask, so it
// declares no name. Telling at the load event saves waiting behind the first paint, which comes right after.

if (!Object.hasOwn(globalThis, "documentFacts")) {
  const facts = () => {
    const [entry] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    return { title: Reflect.get(Document.prototype, "title", document), status: entry?.responseStatus ?? 0 };
  };
  Object.defineProperty(globalThis, "documentFacts", { value: facts });
  const tell = () => Reflect.get(globalThis, "sitehandLoaded")?.(JSON.stringify(facts()));
  if (self === top) {
    // Added last, the listener sees a title that the page's own have set.
    const listenLast = () => document.readyState === "complete" && addEventListener("load", tell, { once: true });
    addEventListener("readystatechange", listenLast, true);
  }
}
