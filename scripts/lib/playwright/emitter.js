import { pwFault } from "./declared.js";

/** @typedef {(value: any) => unknown} Listener */

/** Listeners by event. `onDemand` hears when an event gets its first listener or loses its last. */
export class PwEmitter {
  /** @type {Map<string, {listener: Listener, once: boolean}[]>} */
  #entries = new Map();
  #onDemand;

  /** @param {(event: string, wanted: boolean) => void} onDemand */
  constructor(onDemand) {
    this.#onDemand = onDemand;
  }

  /**
   * @param {string} event
   * @param {Listener} listener
   * @param {boolean} [once]
   */
  add(event, listener, once = false) {
    if (typeof listener !== "function") throw pwFault(`the listener for "${event}" must be a function.`);
    const entries = this.#entries.get(event);
    if (!entries) this.#onDemand(event, true);
    this.#entries.set(event, [...(entries ?? []), { listener, once }]);
  }

  /**
   * Without a listener, removes all that the event has.
   * @param {string} event
   * @param {Listener} [listener]
   */
  remove(event, listener) {
    const entries = this.#entries.get(event);
    if (!entries) return;
    const last = entries.findLast((entry) => entry.listener === listener);
    const kept = listener ? entries.filter((entry) => entry !== last) : [];
    if (kept.length > 0) {
      this.#entries.set(event, kept);
    } else {
      this.#entries.delete(event);
      this.#onDemand(event, false);
    }
  }

  /**
   * Returns whether anything listened. What a listener throws fails the script, as an unhandled rejection.
   * @param {string} event
   * @param {unknown} value
   */
  emit(event, value) {
    const entries = this.#entries.get(event) ?? [];
    for (const { listener, once } of entries) {
      if (once) this.remove(event, listener);
      (async () => listener(value))();
    }
    return entries.length > 0;
  }

  /**
   * Waits for the first value of an event that `accept` agrees to.
   * @param {string} label
   * @param {string} event
   * @param {object} wait
   * @param {number} wait.timeout 0 for none.
   * @param {Listener} [wait.accept]
   * @param {() => unknown} [wait.already] Asked once listening has begun. A truthy answer ends the wait.
   * @param {() => string} [wait.lastSeen] For the timeout's message.
   * @returns {Promise<any>}
   */
  async next(label, event, { timeout, accept, already, lastSeen }) {
    const { promise, resolve, reject } = pwDeferred();
    /** @type {unknown[]} */
    const refused = [];
    /** @type {Listener} */
    const consider = async (value) => {
      try {
        if (!accept || (await accept(value))) resolve(value);
        else refused.push(value);
      } catch (error) {
        reject(error);
      }
    };
    const closed = () => reject(pwFault(`${label}: the page has been closed.`, "PAGE_NOT_FOUND"));
    // Made now, so that its stack leads to the line that waits.
    const overdue = pwFault("", "TIMEOUT");
    const expire = () => {
      const others = refused.length > 0 && `${refused.length} did not match, lately ${refused.slice(-3).join(", ")}`;
      const seen = lastSeen?.() ?? (others || "none came");
      overdue.message = `${label}: Timeout ${timeout}ms exceeded while waiting for event "${event}": ${seen}.`;
      reject(overdue);
    };
    this.add(event, consider);
    if (event !== "close") this.add("close", closed);
    const timer = timeout > 0 ? setTimeout(expire, timeout) : undefined;
    try {
      return already?.() || (await promise);
    } finally {
      clearTimeout(timer);
      this.remove(event, consider);
      this.remove("close", closed);
    }
  }
}

/** A promise with the functions that settle it. */
export function pwDeferred() {
  /** @type {(value?: any) => void} */
  let resolve = () => {};
  /** @type {(reason: unknown) => void} */
  let reject = () => {};
  const promise = new Promise((...settlers) => {
    [resolve, reject] = settlers;
  });
  return { promise, resolve, reject };
}
