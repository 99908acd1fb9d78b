import { viewBytes } from "./bytes.js";

/**
 * @template T
 * @param {T} root
 * @returns {T}
 */
export function structuredClone(root) {
  const copies = new Map();
  /**
   * @param {any} value
   * @returns {any}
   */
  const clone = (value) => {
    if (typeof value === "function" || typeof value === "symbol" || value instanceof Promise) {
      throw Object.assign(new Error(`${String(value)} could not be cloned.`), { name: "DataCloneError" });
    }
    if (typeof value !== "object" || value === null) return value;
    if (copies.has(value)) return copies.get(value);
    const copy = cloneShell(value, clone);
    copies.set(value, copy);
    if (value instanceof Map) for (const [key, item] of value) copy.set(clone(key), clone(item));
    else if (value instanceof Set) for (const item of value) copy.add(clone(item));
    else if (Array.isArray(copy) || copy.constructor === Object) {
      for (const key of Object.keys(value)) {
        const field = { value: clone(value[key]), writable: true, enumerable: true, configurable: true };
        Object.defineProperty(copy, key, field);
      }
    }
    return copy;
  };
  return clone(root);
}

/**
 * A copy of all but an object's members.
 * @param {any} value
 * @param {(value: any) => any} clone
 * @returns {any}
 */
function cloneShell(value, clone) {
  if (Array.isArray(value)) return new Array(value.length);
  if (value instanceof Map) return new Map();
  if (value instanceof Set) return new Set();
  if (value instanceof Date) return new Date(value);
  if (value instanceof RegExp) return new RegExp(value);
  if (value instanceof ArrayBuffer) return value.slice(0);
  if (value instanceof Error) return Object.assign(new Error(value.message), { name: value.name, stack: value.stack });
  if (!ArrayBuffer.isView(value)) return {};
  const view = /** @type {any} */ (value);
  return new view.constructor(clone(view.buffer), view.byteOffset, view.length ?? view.byteLength);
}

/** @param {() => void} task */
export function queueMicrotask(task) {
  Promise.resolve().then(() => task());
}

/** Holds its target to the end of the body, which the language allows. */
export class LastingWeakRef {
  #target;

  /** @param {object} target */
  constructor(target) {
    this.#target = target;
  }

  deref() {
    return this.#target;
  }
}

export const sandboxCrypto = {
  /** @param {ArrayBufferView} array */
  getRandomValues(array) {
    native.randomize(viewBytes(array));
    return array;
  },
  randomUUID() {
    const bytes = /** @type {any} */ (new Uint8Array(16));
    native.randomize(bytes);
    bytes[6] = (bytes[6] & 0x0f) | 0x40;
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    return bytes.toHex().replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  },
};
