// Unlike the other page scripts, this runs in the page's own world, where a script's functions must run.
// The host keeps it inside a closure, so the page cannot reach it.

import { pwPack, pwUnpack } from "../../lib/playwright/values.js";

/** @typedef {import("../../lib/playwright/values.js").Packed} Packed */

/** The interface that each family of events is made with. */
const EVENT_FAMILIES = {
  PointerEvent: /^(pointer|gotpointer|lostpointer)/,
  MouseEvent: /^(mouse(?!wheel)|(aux|dbl)?click$|contextmenu$)/,
  WheelEvent: /^wheel$/,
  KeyboardEvent: /^key(down|up|press)$/,
  DragEvent: /^(drag|drop$)/,
  FocusEvent: /^(focus|focusin|focusout|blur)$/,
  TouchEvent: /^touch/,
};

/** @param {unknown} value */
function nameUncopyable(value) {
  if (value instanceof globalThis.Window) return "ref: <Window>";
  if (value instanceof globalThis.Document) return "ref: <Document>";
  return value instanceof globalThis.Node ? "ref: <Node>" : undefined;
}

export const mainWorldHelper = {
  /**
   * @param {(...args: unknown[]) => unknown} script
   * @param {ArrayLike<any>} given The request, then the subject's objects, then those of the argument's handles.
   */
  async run(script, given) {
    /** @type {{arg?: Packed, subject: "" | "one" | "all", subjects: number, copy: boolean}} */
    const { arg, subject, subjects, copy } = given[0];
    const objects = Array.prototype.slice.call(given, 1);
    const value = arg && pwUnpack(arg, objects.slice(subjects));
    const first = subject === "all" ? objects.slice(0, subjects) : objects[0];
    const result = await (subject ? script(first, value) : script(value));
    return copy ? pwPack(result, nameUncopyable) : result;
  },

  /**
   * @param {Node} target
   * @param {[type: string, init: object]} event
   */
  dispatch(target, [type, init]) {
    const [family] = Object.entries(EVENT_FAMILIES).find(([, pattern]) => pattern.test(type)) ?? ["Event"];
    const Family = /** @type {typeof Event} */ (Reflect.get(globalThis, family));
    target.dispatchEvent(new Family(type, { bubbles: true, cancelable: true, composed: true, ...init }));
  },

  /**
   * Defines a global function whose calls go to the host through a CDP binding.
   * @param {string} name
   * @param {string} binding
   */
  expose(name, binding) {
    const send = Reflect.get(globalThis, binding);
    const { stringify } = JSON;
    /** @type {Map<number, PromiseWithResolvers<unknown>>} */
    const waiting = new Map();
    const exposed = (/** @type {unknown[]} */ ...args) => {
      // Random, so that an answer meant for an earlier document settles nothing in this one.
      const call = Math.random();
      const answer = Promise.withResolvers();
      waiting.set(call, answer);
      send(stringify({ call, args: pwPack(args, nameUncopyable) }));
      return answer.promise;
    };
    /** @param {{call: number, failed?: boolean, value?: unknown, error?: unknown}} answer */
    exposed.settle = ({ call, failed, value, error }) => {
      waiting.get(call)?.[failed ? "reject" : "resolve"](failed ? error : value);
      waiting.delete(call);
    };
    exposed.withdraw = () => {
      for (const { reject } of waiting.values()) reject(new Error(`the script that exposed ${name} has ended`));
      Reflect.deleteProperty(globalThis, name);
      Reflect.deleteProperty(globalThis, binding);
    };
    Reflect.set(globalThis, name, exposed);
  },
};
