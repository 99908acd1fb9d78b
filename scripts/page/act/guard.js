// The page may change between aiming and the input's arrival. A guard looks again when the first event
// comes, swallows input that would land elsewhere, and tells the host at once, before any navigation can.

import { describeElement } from "../aria/describe.js";
import { dom } from "../aria/dom.js";
import { flatContains, focusedElement } from "../aria/flat.js";
import { frameIds } from "../tree.js";
import { boxesOf } from "./geometry.js";
import { elementAtPoint, hitReaches } from "./hit.js";
import { afterDueTimers, runsCallbacks } from "./timing.js";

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

/**
 * @param {"hit" | "missed" | "slipped" | "changed" | "download"} verdict
 * @param {Element | null} [element]
 */
function reportInput(verdict, element) {
  Reflect.get(globalThis, "sitehandInput")(`${verdict} ${element ? describeElement(element) : "nothing"}`);
}

/**
 * @param {string[]} types
 * @param {(event: any) => void} listener
 */
function armGuard(types, listener) {
  disarmGuard();
  armedGuard = new AbortController();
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
    if (state === "waiting") {
      const hit = elementAtPoint(point);
      state = element && hitReaches(element, hit, point) ? "hit" : "missed";
      reportInput(state, state === "missed" ? hit : null);
    } else if (state === "hit" && element && event.type === "pointerup") {
      state = "done";
      const hit = elementAtPoint(point);
      if (hitReaches(element, hit, point)) return;
      const boxes = dom.isConnected(element) ? boxesOf(element) : [];
      const under = boxes.some(
        (box) => point.x >= box.left && point.x < box.right && point.y >= box.top && point.y < box.bottom,
      );
      reportInput(boxes.length > 0 && !under ? "slipped" : "changed", hit);
    }
    if (state === "missed") swallowEvent(event);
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
  });
}

export function disarmGuard() {
  armedGuard?.abort();
}

/** Lets the handlers' immediate timers run, and takes the guard away. */
export async function finishInput() {
  // The host may give up on this call, and arm the next guard, before the timer runs.
  const guard = armedGuard;
  await afterDueTimers();
  guard?.abort();
}

/** The id of the child frame that has the focus, if any, once this document's immediate timers have run. */
export async function focusedFrameAfterTimers() {
  await afterDueTimers();
  const focused = focusedElement();
  return (focused && frameIds.get(focused)) ?? "";
}
