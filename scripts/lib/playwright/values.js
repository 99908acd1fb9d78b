// JavaScript values as JSON, for the trip between a script and a page. Both sides run this file.
// Plain data stands for itself. Anything else becomes an object whose "$" names its kind.

const PW_TYPED_ARRAYS = /^(?:Big)?(?:Int|Uint|Float)\d+(?:Clamped)?Array$/;
const PW_MAX_PACKED_SIZE = 64_000_000;
/** What any value counts for, besides its characters. */
const PW_VALUE_SIZE = 8;

/**
 * @typedef {object} Packed
 * @property {any} json
 * @property {boolean} plain The JSON is the value, and needs no unpacking.
 */

/**
 * @param {unknown} root
 * @param {(value: any) => unknown} substitute Gives the JSON for an object or function that cannot be copied.
 * @returns {Packed}
 */
export function pwPack(root, substitute) {
  /** @type {Map<unknown, number>} */
  const visited = new Map();
  let plain = true;
  let size = 0;

  /**
   * @param {string} kind
   * @param {unknown} [value]
   */
  const tagged = (kind, value) => {
    plain = false;
    return { $: kind, value };
  };

  /**
   * @param {any} value
   * @returns {unknown}
   */
  const pack = (value) => {
    const type = typeof value;
    size += PW_VALUE_SIZE + (type === "string" ? value.length : 0);
    if (size > PW_MAX_PACKED_SIZE) {
      const message = "the value is too large to be copied. Return a part of it, or use a handle.";
      throw Object.assign(new RangeError(message), { code: "LIMIT" });
    }
    if (value === null || type === "string" || type === "boolean") return value;
    if (type === "number") {
      if (Object.is(value, -0)) return tagged("number", "-0");
      return Number.isFinite(value) ? value : tagged("number", `${value}`);
    }
    if (type === "bigint") return tagged("bigint", `${value}`);
    if (type === "undefined" || type === "symbol") return tagged("undefined");
    const substituted = substitute(value);
    if (substituted !== undefined) {
      plain = false;
      return substituted;
    }
    if (type === "function") return tagged("undefined");
    if (visited.has(value)) return tagged("visited", visited.get(value));
    return Array.isArray(value) ? packArray(value) : packObject(value);
  };

  /** @param {unknown[]} array */
  const packArray = (array) => {
    visited.set(array, visited.size);
    const items = [];
    for (let index = 0; index < array.length; index++) items[index] = pack(array[index]);
    return items;
  };

  /** @param {any} object */
  const packObject = (object) => {
    // The class name, unlike instanceof, also knows objects from other frames.
    const kind = Object.prototype.toString.call(object).slice(8, -1);
    if (kind === "Date") return tagged("date", pack(object.getTime()));
    if (kind === "RegExp") return tagged("regexp", [object.source, object.flags]);
    if (kind === "URL" || object.constructor?.name === "URL") return tagged("url", object.href);
    if (kind === "Error" || object instanceof Error) {
      return tagged("error", { name: object.name, message: object.message, stack: object.stack });
    }
    if (PW_TYPED_ARRAYS.test(kind)) return tagged("typed", [kind, Array.from(object, pack)]);
    const keys = Object.keys(object).filter((key) => key !== "__proto__");
    // A DOMRect and its like have no own fields, but say what they hold.
    if (keys.length === 0 && typeof object.toJSON === "function") return pack(object.toJSON());
    visited.set(object, visited.size);
    /** @type {Record<string, unknown>} */
    const fields = {};
    for (const key of keys) {
      let field;
      try {
        field = object[key];
      } catch {
        continue;
      }
      size += key.length;
      fields[key] = pack(field);
    }
    return "$" in fields ? tagged("object", fields) : fields;
  };

  const json = pack(root);
  return { json, plain };
}

/**
 * @param {Packed} packed
 * @param {unknown[]} handles What the kind "handle" refers to, by index.
 * @returns {any}
 */
export function pwUnpack(packed, handles) {
  if (packed.plain) return packed.json;
  /** @type {unknown[]} */
  const visited = [];

  /** @param {any} container */
  const unpackMembers = (container) => {
    visited.push(container);
    for (const key of Object.keys(container)) container[key] = unpack(container[key]);
    return container;
  };

  /**
   * @param {any} json
   * @returns {any}
   */
  const unpack = (json) => {
    if (json === null || typeof json !== "object") return json;
    const { $: kind, value } = json;
    switch (kind) {
      case "undefined":
        return undefined;
      case "number":
        return Number(value);
      case "bigint":
        return BigInt(value);
      case "date":
        return new Date(unpack(value));
      case "regexp":
        return new RegExp(value[0], value[1]);
      case "url":
        return new URL(value);
      case "error":
        return Object.assign(new Error(value.message), { name: value.name, stack: value.stack });
      case "typed":
        return new /** @type {any} */ (globalThis)[value[0]](value[1].map(unpack));
      case "handle":
        return handles[value];
      case "visited":
        return visited[value];
      case "object":
        return unpackMembers(value);
      default:
        return unpackMembers(json);
    }
  };

  return unpack(packed.json);
}
