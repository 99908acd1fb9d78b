/** @import { Webview } from "../types.js" */

/** A failure with one of sitehand's codes. */
export class Refusal extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** The sidebar's pages, of every conversation. */
export const allViews = () => /** @type {Webview[]} */ ([...document.querySelectorAll("webview")]);

/** @type {WeakMap<Webview, string>} */
const ids = new WeakMap();

/** DSH's own tab ids repeat between conversations, and are issued again. @param {Webview} view */
export function idOf(view) {
  if (!ids.has(view)) ids.set(view, crypto.getRandomValues(new Uint32Array(2)).join("-"));
  return ids.get(view);
}

/** @param {string} id */
export function viewOf(id) {
  const view = allViews().find((view) => ids.get(view) === id);
  if (!view) throw new Refusal("PAGE_NOT_FOUND", "the tab has left DSH's sidebar. Open it again with browser_open.");
  return view;
}

/** The address of the document that has arrived, or "". @param {Webview} view */
export function addressOf(view) {
  try {
    return view.getURL().replace(/^about:blank\b.*/, "");
  } catch {
    return ""; // Electron throws until the guest is attached
  }
}

/** An unselected tab has no size. @param {Element} view */
export const hasSize = (view) => view.getBoundingClientRect().width > 0;

/** A collapsed sidebar keeps its size, but lies outside the window. @param {Element} view */
export function isOnScreen(view) {
  const { left, right, top, bottom } = view.getBoundingClientRect();
  const overlaps = right > Math.max(left, 0) && bottom > Math.max(top, 0) && left < innerWidth && top < innerHeight;
  return overlaps && view.checkVisibility({ visibilityProperty: true });
}

/**
 * Waits until `look` finds something. It looks on a timer, since layout and DSH's stores share no event.
 * @template T
 * @param {() => T} look
 * @param {number} patienceMs
 * @returns {Promise<T>} what it found, or its last empty answer
 */
export async function until(look, patienceMs) {
  for (const deadline = performance.now() + patienceMs; ; ) {
    const found = look();
    if (found || performance.now() > deadline) return found;
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
