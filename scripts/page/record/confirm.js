// Later questions about the elements that a record was made from.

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

/**
 * Where recorded elements are now, and how far the document is scrolled.
 * @param {number} serial
 * @param {number[]} indexes
 */
export function measureRecorded(serial, indexes) {
  const boxes = (serial === recordSerial ? indexes : []).map((index) => {
    const { x, y, width, height } = dom.rect(recordedElements[index]);
    return [x, y, width, height].map(wholePixels);
  });
  return { boxes, scroll: [scrollX, scrollY].map(wholePixels) };
}

/** @param {number} length */
export function wholePixels(length) {
  return Math.round(length) | 0;
}

/** @param {number} serial */
export function releaseRecord(serial) {
  if (serial === recordSerial) recordedElements = [];
}
