export class FetchAbortSignal {
  aborted = false;
  /** @type {unknown} */
  reason;
  /** @type {Set<() => void>} */
  #listeners = new Set();

  /** @param {number} ms */
  static timeout(ms) {
    const signal = new FetchAbortSignal();
    const reason = new TimeoutError(`The operation was aborted after ${ms} ms.`);
    setTimeout(() => signal._abort(reason), ms);
    return signal;
  }

  /**
   * @param {"abort"} _type
   * @param {() => void} listener
   */
  addEventListener(_type, listener) {
    this.#listeners.add(listener);
  }

  /**
   * @param {"abort"} _type
   * @param {() => void} listener
   */
  removeEventListener(_type, listener) {
    this.#listeners.delete(listener);
  }

  throwIfAborted() {
    if (this.aborted) throw this.reason;
  }

  /** @param {unknown} reason */
  _abort(reason) {
    if (this.aborted) return;
    this.aborted = true;
    this.reason = reason;
    for (const listener of this.#listeners) listener();
  }
}

export class FetchAbortController {
  signal = new FetchAbortSignal();

  /** @param {unknown} reason */
  abort(reason = Object.assign(new Error("This operation was aborted"), { name: "AbortError" })) {
    this.signal._abort(reason);
  }
}
