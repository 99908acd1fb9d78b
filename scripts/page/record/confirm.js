// Holds selectors that were ranked over a record against the elements that the record was made from.

import { dom } from "../aria/dom.js";

/** @type {Element[]} */
let recordedElements = [];
let recordSerial = 0;

/**
 * Keeps the elements of the latest record, and returns its serial number.
 * @param {Element[]} elements
 */
export function keepForConfirming(elements) {
  recordedElements = elements;
  return ++recordSerial;
}

/**
 * For each check, what its selector matches in the element's root: 1 for the element alone, a larger count if it
 * matches others too, 0 if it misses the element, and -1 if the element is gone.
 * @param {number} serial
 * @param {{element: number, selector: string}[]} checks
 */
export function confirmSelectors(serial, checks) {
  return checks.map(({ element: index, selector }) => {
    const element = serial === recordSerial ? recordedElements[index] : undefined;
    if (!element || !dom.isConnected(element)) return -1;
    try {
      return dom.matches(element, selector) ? dom.queryAll(dom.root(element), selector).length : 0;
    } catch {
      return 0; // a plugin's selector that is not CSS
    }
  });
}

/** @param {number} serial */
export function releaseRecord(serial) {
  if (serial === recordSerial) recordedElements = [];
}
