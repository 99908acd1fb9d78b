/**
 * What a result shows in place of an object that JSON would empty. Both the sandbox and the page run this.
 * @param {any} object
 * @returns {unknown}
 */
export function readableStandIn(object) {
  if (Array.isArray(object) || Object.getPrototypeOf(object) === Object.prototype) return object;
  if (object instanceof Map) return Object.fromEntries(object);
  if (object instanceof Set) return [...object];
  if (object instanceof Error || object instanceof RegExp) return `${object}`;
  if (object instanceof Promise) return "[Promise: await it]";
  if (typeof object.cloneNode === "function") return object.cloneNode(false).outerHTML ?? object.nodeName;
  if (typeof object.item === "function") return Array.from(object);
  return object;
}
