// Holds scripts to the declared API: a member or an option that it lacks is refused by name.

import { PW_API } from "./api.js";

/** The key of what an object keeps to itself. */
export const PW = Symbol("internal");

const PW_OPTION_LIST = /options\?: \{([^}]*)\}/;
const PW_NO_COOKIES = "Scripts have no cookie jar; page.request and fetch send the tab's cookies for you.";
const PW_USE_CLICK = "Use click.";

/** @type {Record<string, string>} */
const PW_ALTERNATIVES = {
  accessibility: "Use page.ariaSnapshot().",
  addCookies: PW_NO_COOKIES,
  addInitScript: "Call it on the page.",
  clearCookies: PW_NO_COOKIES,
  cookies: PW_NO_COOKIES,
  exposeFunction: "Call it on the page.",
  length: "Use await locator.count().",
  route: "Call it on the page.",
  setExtraHTTPHeaders: "Call it on the page.",
  storageState: PW_NO_COOKIES,
  tap: PW_USE_CLICK,
  touchscreen: PW_USE_CLICK,
};

/**
 * @param {string} message
 * @param {string} [code]
 */
export function pwFault(message, code = "INVALID_ARGUMENT") {
  return Object.assign(code === "TIMEOUT" ? new TimeoutError(message) : new Error(message), { code });
}

/**
 * The signatures that a class or group of the API has, with those that it includes.
 * @param {string} kind
 * @returns {Record<string, string>}
 */
export function pwMembers(kind) {
  if (kind === "SelectorMethods") {
    const withSelector = Object.entries(PW_API.ElementMethods).map(([name, signature]) => [
      name,
      signature.replace("(", "(selector: string, ").replace(PW_OPTION_LIST, "options?: {$1, strict}"),
    ]);
    return Object.fromEntries(withSelector);
  }
  const { includes, ...own } = PW_API[kind];
  return Object.assign({}, ...(includes?.split(" ").map(pwMembers) ?? []), own);
}

/** @param {string} signature */
export function pwOptionNames(signature) {
  return PW_OPTION_LIST.exec(signature)?.[1].split(", ") ?? [];
}

/** @type {Record<string, Record<string, string>>} */
const pwMembersByKind = {};

/** @param {object} object */
function pwKind(object) {
  return object.constructor.name.slice("Pw".length);
}

/**
 * How messages name a member, such as `locator.click`.
 * @param {object} object
 * @param {string} member
 */
export function pwLabel(object, member) {
  return `${pwKind(object).replace(/^(API|JS|.)/, (start) => start.toLowerCase())}.${member}`;
}

/**
 * Returns the options of a call, if the member declares them all.
 * @param {object} object
 * @param {string} member
 * @param {unknown} options
 * @returns {Json}
 */
export function pwOptions(object, member, options) {
  if (options === undefined || options === null) return {};
  if (typeof options !== "object") {
    throw pwFault(`${pwLabel(object, member)}: options must be an object, not ${JSON.stringify(options)}.`);
  }
  const kind = pwKind(object);
  pwMembersByKind[kind] ??= pwMembers(kind);
  const known = pwOptionNames(pwMembersByKind[kind][member]);
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || known.includes(name)) continue;
    const rest = known.length > 0 ? `Its options are ${known.sort().join(", ")}.` : "It has none.";
    throw pwFault(`${pwLabel(object, member)}: the option "${name}" is not supported. ${rest}`);
  }
  return options;
}

/**
 * The base of all that the facade hands to a script.
 * @template [State=import("./calls.js").Target]
 */
export class PwObject {
  /** @type {State} */
  [PW];

  /** @param {State} state */
  constructor(state) {
    this[PW] = state;
  }

  toString() {
    return pwKind(this);
  }

  toJSON() {
    return this.toString();
  }
}

// Only a name that no class has gets this far up the prototype chain.
Object.setPrototypeOf(
  PwObject.prototype,
  new Proxy(
    {},
    {
      get(base, name, object) {
        if (typeof name === "symbol" || name === "then" || name in base) return Reflect.get(base, name, object);
        const advice =
          PW_ALTERNATIVES[name] ??
          `It has ${Object.keys(pwMembers(pwKind(object)))
            .sort()
            .join(", ")}.`;
        throw pwFault(`${pwLabel(object, name)} is not supported. ${advice}`, "SCRIPT_ERROR");
      },
    },
  ),
);
