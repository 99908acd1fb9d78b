// A ref names one element for as long as it lives. The host hands out the numbers,
// so that no frame or later document of the page uses one again.

import { PageFault } from "./faults.js";

/** @type {WeakMap<Element, number>} */
const refsByElement = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const elementsByRef = new Map();
let nextRef = 1;
let sweepAtSize = 4096;

/**
 * The element's ref number, given on first need.
 * @param {Element} element
 */
export function refOf(element) {
  let ref = refsByElement.get(element);
  if (ref === undefined) {
    ref = nextRef++;
    refsByElement.set(element, ref);
    elementsByRef.set(ref, new WeakRef(element));
  }
  return ref;
}

/**
 * The element behind a ref. Fails with STALE_REF once it has left the document.
 * @param {number} ref
 */
export function elementOf(ref) {
  const element = elementsByRef.get(ref)?.deref();
  if (element?.isConnected) return element;
  const was = element ? ` (a <${element.localName}>)` : "";
  throw new PageFault(
    "STALE_REF",
    `e${ref}${was} has been removed from the page. Take a new snapshot and use its refs.`,
  );
}

/**
 * Starts numbering where the host says. Refs above `acknowledged` came from a call
 * whose reply the host never read, so it may have given those numbers to another frame.
 * @param {number} first
 * @param {number} acknowledged
 */
export function leaseRefs(first, acknowledged) {
  if (nextRef - 1 > acknowledged || elementsByRef.size > sweepAtSize) {
    for (const [ref, weak] of elementsByRef) {
      const element = weak.deref();
      if (element && ref <= acknowledged) continue;
      elementsByRef.delete(ref);
      if (element) refsByElement.delete(element);
    }
    sweepAtSize = Math.max(4096, elementsByRef.size * 2);
  }
  nextRef = first;
}

/** The number that the next ref will get. */
export function nextRefNumber() {
  return nextRef;
}
