// Waits inside the page. The host keeps every deadline, and none relies on animation frames alone.

import { dom } from "../aria/dom.js";
import { shadowRootOf } from "../tree.js";

/** Long enough for a busy machine to draw a few frames. */
const framePatienceMs = 500;

/** A frame sandboxed without scripts runs neither timers nor listeners, not even ours. */
export const runsCallbacks = (() => {
  let ran = false;
  const probe = new Text();
  probe.addEventListener("probe", () => {
    ran = true;
  });
  probe.dispatchEvent(new Event("probe"));
  return ran && matchMedia("(scripting: enabled)").matches;
})();

/**
 * Resolves after the timers that are already due.
 * @returns {Promise<void>}
 */
export function afterDueTimers() {
  return new Promise((resolve) => (runsCallbacks ? setTimeout(resolve) : resolve()));
}

/**
 * Resolves after that many frames, or after a while in a document that draws none.
 * @param {number} count
 * @returns {Promise<void>}
 */
export function afterFrames(count) {
  return new Promise((resolve) => {
    if (!runsCallbacks) return resolve();
    const timer = setTimeout(resolve, framePatienceMs);
    const step = (/** @type {number} */ left) => {
      if (left > 0) return void requestAnimationFrame(() => step(left - 1));
      clearTimeout(timer);
      resolve();
    };
    step(count);
  });
}

/**
 * @param {() => void} changed
 * @param {boolean} intoShadowRoots
 */
function observeEverything(changed, intoShadowRoots) {
  const observer = new MutationObserver(changed);
  const observe = (/** @type {Document | ShadowRoot} */ root) => {
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    for (const element of intoShadowRoots ? dom.queryAll(root, "*") : []) {
      const inner = shadowRootOf(element);
      if (inner) observe(inner);
    }
  };
  observe(document);
  return observer;
}

/**
 * Resolves at the document's next change, or after `limitMs`: style and layout can change without a mutation.
 * @param {number} limitMs
 */
export async function afterNextChange(limitMs) {
  const { promise, resolve } = Promise.withResolvers();
  const observer = observeEverything(() => resolve(null), false);
  const timer = setTimeout(resolve, limitMs);
  await promise;
  observer.disconnect();
  clearTimeout(timer);
}

/**
 * Resolves with true once the document has not changed for `quietMs`, or with false after `limitMs`.
 * @param {number} quietMs
 * @param {number} limitMs
 * @returns {Promise<boolean>}
 */
export async function whenDocumentQuiet(quietMs, limitMs) {
  if (!runsCallbacks) return true;
  const { promise, resolve } = Promise.withResolvers();
  let quiet = setTimeout(resolve, quietMs, true);
  const limit = setTimeout(resolve, limitMs, false);
  const observer = observeEverything(() => {
    clearTimeout(quiet);
    quiet = setTimeout(resolve, quietMs, true);
  }, true);
  const settled = await promise;
  observer.disconnect();
  clearTimeout(quiet);
  clearTimeout(limit);
  return settled;
}
