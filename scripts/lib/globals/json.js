// Both the sandbox and the page run this file.

/**
 * JSON for a reader: as JSON.stringify, but it keeps what that would drop or refuse.
 * @param {unknown} root
 * @returns {string}
 */
export function readableJSON(root) {
  /** @type {unknown[]} The objects that lead to the current value, each followed by what stands for it. */
  const path = [];
  /**
   * @this {unknown}
   * @param {string} _key
   * @param {any} value
   */
  function replace(_key, value) {
    if (typeof value === "bigint") return `${value}`;
    if (typeof value !== "object" || value === null) return value;
    while (path.length > 0 && path[path.length - 1] !== this) path.length -= 2;
    if (path.includes(value)) return "[Circular]";
    const standIn = readableStandIn(value);
    path.push(value, standIn);
    return standIn;
  }
  return JSON.stringify(root, replace) ?? "null";
}

/** @param {any} object */
function readableStandIn(object) {
  if (Array.isArray(object) || Object.getPrototypeOf(object) === Object.prototype) return object;
  if (object instanceof Map) return Object.fromEntries(object);
  if (object instanceof Set) return [...object];
  if (object instanceof Error || object instanceof RegExp) return `${object}`;
  if (object instanceof Promise) return "[Promise: await it]";
  if (typeof object.cloneNode === "function") return object.cloneNode(false).outerHTML ?? object.nodeName;
  if (typeof object.item === "function") return Array.from(object);
  return object;
}
