// Helpers that run in the page. They share one scope with @medv/finder and redeploy.js.

/** @type {Element[]} The elements as they were last listed. Go knows each by its place here. */
let listed = [];

export function listElements() {
  listed = [...document.querySelectorAll("*")];
  return listed.map((element) => element.localName).join(" ");
}

/** @param {number[]} places */
export function elementsAt(places) {
  return places.map((place) => /** @type {Element} */ (listed[place]));
}

/** @param {number[]} places */
export function finderSelectors(places) {
  // @ts-expect-error finder is linked in beside this file
  const find = finder;
  return elementsAt(places).map((element) => {
    try {
      return find(element);
    } catch {
      return find(element, { timeoutMs: -1 }); // its search can overflow the stack; this is its own fallback
    }
  });
}

/** @param {string[]} selectors */
export function firstMatches(selectors) {
  return selectors.map((selector) => {
    const found = document.querySelectorAll(selector);
    return { first: found[0] ? listed.indexOf(found[0]) : -1, count: found.length };
  });
}

/**
 * The keys by which a control is recognised in another version: the app's own, then its label.
 * @param {(element: Element, label: string) => unknown[]} identify
 * @param {number[]} places
 */
export function keysOf(identify, places) {
  return elementsAt(places).map((element) => {
    const given = ["aria-label", "title", "placeholder"].map((name) => element.getAttribute(name)).find(Boolean);
    const label = (given ?? element.textContent ?? "").replace(/\s+/g, " ").trim().toLowerCase();
    return [...identify(element, label), label].map((key, kind) => (key ? `${kind} ${key}` : ""));
  });
}

/**
 * The places of the visible elements that each selector matches.
 * @param {string[]} selectors
 */
export function labelled(selectors) {
  return selectors.map((selector) => (selector ? visible(selector).map((element) => listed.indexOf(element)) : []));
}

/**
 * @param {string} selector
 * @param {string} [text]
 */
function visible(selector, text = "") {
  return [...document.querySelectorAll(selector)].filter(
    (element) => element.checkVisibility({ visibilityProperty: true }) && element.textContent?.includes(text),
  );
}

/**
 * Waits for a visible element.
 * @param {string} selector
 * @param {string} [text]
 */
export async function shown(selector, text) {
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; await new Promise(requestAnimationFrame)) {
    const [element] = visible(selector, text);
    if (element) return element;
  }
  throw new Error(`${selector} ${text ?? ""} never showed`);
}

/**
 * @param {string} selector
 * @param {string} [text]
 */
export async function click(selector, text) {
  const element = await shown(selector, text);
  const { x, y, width, height } = element.getBoundingClientRect();
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    const at = { clientX: x + width / 2, clientY: y + height / 2 };
    element.dispatchEvent(new PointerEvent(type, { ...at, bubbles: true, cancelable: true, view: window }));
  }
  await settled(300);
}

/**
 * Waits until no element has come or gone for a while.
 * @param {number} calmMs
 */
export function settled(calmMs) {
  return new Promise((resolve) => {
    const done = () => {
      observer.disconnect();
      resolve(null);
    };
    let timer = setTimeout(done, calmMs);
    const observer = new MutationObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(done, calmMs);
    });
    observer.observe(document, { childList: true, subtree: true });
  });
}
