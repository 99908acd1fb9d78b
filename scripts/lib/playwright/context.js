// The session's pages, as Playwright's browser context.

import { pwCall } from "./calls.js";
import { PW, PwObject, pwFault, pwOptions } from "./declared.js";
import { PwEmitter } from "./emitter.js";
import { PwAPIRequestContext } from "./request.js";
import { PwTab } from "./tab.js";

/** One tab for each page id, and the context that they share. */
export class PwTabs {
  /** @type {Map<string, PwTab>} */
  #byId = new Map();
  #makePage;
  /** @type {PwBrowserContext | undefined} */
  #context;
  /** @param {unknown} page */
  #announce = (page) => this.events.emit("page", page);
  #announcing = false;
  events = new PwEmitter((event, wanted) => {
    if (event !== "page") return;
    this.#announcing = wanted;
    for (const { events } of this.#byId.values()) events[wanted ? "add" : "remove"]("popup", this.#announce);
  });

  /** @param {(tab: PwTab) => import("./page.js").PwPage} makePage */
  constructor(makePage) {
    this.#makePage = makePage;
  }

  /** @param {string} id */
  get(id) {
    let tab = this.#byId.get(id);
    if (!tab) {
      tab = new PwTab(id, this, this.#makePage);
      this.#byId.set(id, tab);
      if (this.#announcing) tab.events.add("popup", this.#announce);
    }
    return tab;
  }

  /** @returns {PwBrowserContext} */
  get context() {
    const [first] = this.#byId.values();
    this.#context ??= new PwBrowserContext({ tab: first });
    return this.#context;
  }
}

class PwBrowserContext extends PwObject {
  #tabs = this[PW].tab.tabs;

  get request() {
    return new PwAPIRequestContext(this[PW]);
  }

  pages() {
    return host.callSync("pw.pages").map((/** @type {string} */ id) => this.#tabs.get(id).page);
  }

  async newPage() {
    const { page } = this.#tabs.get(await pwCall(this, "newPage", this[PW], "newPage"));
    this.#tabs.events.emit("page", page);
    return page;
  }

  /** @param {[string, import("./emitter.js").Listener]} args */
  on(...[event, listener]) {
    this.#tabs.events.add(pwContextEvent(event), listener);
    return this;
  }

  /** @param {[string, import("./emitter.js").Listener]} args */
  once(...[event, listener]) {
    this.#tabs.events.add(pwContextEvent(event), listener, true);
    return this;
  }

  /** @param {[string, import("./emitter.js").Listener]} args */
  off(...[event, listener]) {
    this.#tabs.events.remove(event, listener);
    return this;
  }

  /**
   * @param {string} event
   * @param {object | Function} [options]
   */
  async waitForEvent(event, options) {
    const given = typeof options === "function" ? { predicate: options } : options;
    const { predicate, timeout = this[PW].tab.timeout } = pwOptions(this, "waitForEvent", given);
    return this.#tabs.events.next("browserContext.waitForEvent", pwContextEvent(event), { accept: predicate, timeout });
  }
}

/** @param {string} event */
function pwContextEvent(event) {
  if (event === "page") return event;
  throw pwFault(`the event "${event}" is not supported on a context, which has only "page". Listen on the page.`);
}
