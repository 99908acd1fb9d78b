// The page may change between aiming and the input's arrival. A guard looks again when the first event
// comes, swallows input that would land elsewhere, and tells the host at once, before any navigation can.

import { describeElement } from "../aria/describe.js";
import { dom } from "../aria/dom.js";
import { flatContains, focusedElement } from "../aria/flat.js";
import { boxesOf } from "./geometry.js";
import { elementAtPoint, hitReaches } from "./hit.js";
import { afterDueTimers, afterFrames, runsCallbacks } from "./timing.js";

const pressEvents = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
const guardLifetimeMs = 30000;

/** @type {AbortController | null} */
let armedGuard = null;
/** Resolved at the last event of the input that is being guarded. */
let inputEnd = Promise.withResolvers();

/**
 * A reply can be lost to a navigation or wait behind a dialog. This cannot.
 * @param {"hit" | "missed" | "slipped" | "changed" | "dropped" | "chosen" | "download"} verdict
 * @param {Element | string | null} [about]
 */
export function reportInput(verdict, about) {
  const detail = about instanceof Element ? describeElement(about) : (about ?? "nothing");
  Reflect.get(globalThis, "sitehandInput")(`${verdict} ${detail}`);
}

/**
 * @param {string[]} types
 * @param {(event: any) => void} listener
 */
function armGuard(types, listener) {
  disarmGuard();
  armedGuard = new AbortController();
  inputEnd = Promise.withResolvers();
  const { signal } = armedGuard;
  const expires = performance.now() + guardLifetimeMs;
  const guarded = (/** @type {Event} */ event) => event.isTrusted && performance.now() < expires && listener(event);
  for (const type of types) addEventListener(type, guarded, { capture: true, signal });
  const onNavigate = (/** @type {any} */ event) => event.downloadRequest !== null && reportInput("download");
  Reflect.get(globalThis, "navigation")?.addEventListener("navigate", onNavigate, { signal });
  return runsCallbacks;
}

/** @param {Event} event */
function swallowEvent(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Guards a click on an element, or with `null`, a click that belongs to one of this document's frames.
 * Returns whether a verdict will come.
 * @param {Element | null} element
 */
export function guardPress(element) {
  /** @type {"waiting" | "hit" | "missed" | "done"} */
  let state = "waiting";
  return armGuard(pressEvents, (/** @type {MouseEvent} */ event) => {
    const point = { x: event.clientX, y: event.clientY };
    if (event.type === "pointerup") endInput();
    if (state === "waiting") {
      const hit = elementAtPoint(point);
      state = element && hitReaches(element, hit, point) ? "hit" : "missed";
      reportInput(state, state === "missed" ? hit : null);
    } else if (state === "hit" && element && event.type === "pointerup") {
      state = "done";
      const hit = elementAtPoint(point);
      if (hitReaches(element, hit, point)) return;
      reportInput(drawnBoxesOf(element).length > 0 && !isUnderPoint(element, point) ? "slipped" : "changed", hit);
    }
    if (state === "missed") swallowEvent(event);
  });
}

/** @param {Element} element */
function drawnBoxesOf(element) {
  return dom.isConnected(element) ? boxesOf(element) : [];
}

/**
 * @param {Element} element
 * @param {import("./hit.js").Point} point
 */
function isUnderPoint(element, { x, y }) {
  return drawnBoxesOf(element).some((box) => x >= box.left && x < box.right && y >= box.top && y < box.bottom);
}

/**
 * Follows a drag to its target. What is dragged covers the target, so only the place counts.
 * A sortable list moves the target aside once the pointer is on it.
 * @param {Element} element
 */
export function guardDrop(element) {
  const types = ["pointerover", "pointermove", "pointerup", "dragenter", "dragover", "drop"];
  return armGuard(types, (/** @type {MouseEvent} */ event) => {
    const point = { x: event.clientX, y: event.clientY };
    if (isUnderPoint(element, point)) reportInput("hit");
    else if (event.type === "drop" || event.type === "pointerup") reportInput("changed", elementAtPoint(point));
    if (event.type === "drop") reportInput("dropped");
  });
}

/** @param {Element | null} element */
export function guardHover(element) {
  return armGuard(["pointermove"], (/** @type {MouseEvent} */ event) => {
    const point = { x: event.clientX, y: event.clientY };
    // The event's own target was found before any style for hovering applied.
    const hit = /** @type {Element} */ (event.composedPath()[0]);
    const reached = element && (hitReaches(element, hit, point) || hitReaches(element, elementAtPoint(point), point));
    reportInput(reached ? "hit" : "missed", reached ? null : hit);
  });
}

/**
 * Guards text that is meant for an element which has the focus now.
 * @param {Element} element
 */
export function guardText(element) {
  return armGuard(["beforeinput"], (event) => {
    const focused = focusedElement();
    const reached = focused !== null && (flatContains(element, focused) || flatContains(focused, element));
    if (!reached) swallowEvent(event);
    reportInput(reached ? "hit" : "missed", reached ? null : focused);
    // With no timer to wait for, the field would be read before the text is in it.
    if (runsCallbacks) endInput();
  });
}

/** The host calls this too, for input whose last event this document did not see. */
export function endInput() {
  inputEnd.resolve(null);
}

export function disarmGuard() {
  armedGuard?.abort();
  endInput();
}

/**
 * Lets the handlers' immediate timers run, and takes the guard away.
 * @param {boolean} [ahead] whether the input is still on its way
 * @param {boolean} [redraws] whether the page answers it only at the next frame
 */
export async function finishInput(ahead, redraws) {
  // The host may give up on this call, and arm the next guard, before the timer runs.
  const guard = armedGuard;
  // The guard hears an event before the page does, so the page's timers come after this first one.
  if (ahead) await inputEnd.promise.then(afterDueTimers);
  if (redraws) await afterFrames(1);
  await afterDueTimers();
  guard?.abort();
}
