import { readableStandIn } from "../../lib/globals/readable.js";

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
