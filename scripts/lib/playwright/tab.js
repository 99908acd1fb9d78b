// What the facade knows about each page that a script has met.

import { pwPumpEvents, pwUnlessClosed } from "./calls.js";
import { PwEmitter } from "./emitter.js";
import { pwDeliverEvent } from "./events.js";
import { PwFrame } from "./frame.js";
import { PwRequests } from "./network.js";
import { PwRouter } from "./route.js";

/** @typedef {{id: string, parent: string, name: string, url: string}} FrameFacts */

export class PwTab {
  timeout = 10_000;
  navigationTimeout = 30_000;
  navigationTimeoutIsSet = false;
  events = new PwEmitter((event, wanted) => this.listen(event, wanted));
  requests = new PwRequests(this);
  router = new PwRouter(this);
  /** @type {Map<string, Function>} */
  bindings = new Map();
  /** @type {Map<string, PwFrame>} */
  #frames = new Map();
  /**
   * The last that was seen of each frame, which it keeps once it is gone. The main frame is also under undefined.
   * @type {Map<string | undefined, FrameFacts>}
   */
  #facts = new Map();

  /**
   * @param {string} id
   * @param {import("./context.js").PwTabs} tabs
   * @param {(tab: PwTab) => import("./page.js").PwPage} makePage
   */
  constructor(id, tabs, makePage) {
    this.id = id;
    this.tabs = tabs;
    this.page = makePage(this);
  }

  /**
   * Has the host start or stop sending an event.
   * @param {string} event
   * @param {boolean} wanted
   */
  listen(event, wanted) {
    try {
      host.callSync("pw.listen", { pageId: this.id, event, wanted });
    } catch (error) {
      if (wanted) throw error;
      pwUnlessClosed(error);
    }
    pwPumpEvents((sent) => pwDeliverEvent(this.tabs.get(sent.pageId), sent));
  }

  /**
   * The frames that the page has now, the main one first. A closed page has none.
   * @returns {FrameFacts[]}
   */
  frames() {
    const frames = host.callSync("pw.frames", { pageId: this.id });
    for (const facts of frames) this.#facts.set(facts.id, facts);
    if (frames.length > 0) this.#facts.set(undefined, frames[0]);
    return frames;
  }

  /** @param {string | undefined} id */
  describeFrame(id) {
    this.frames();
    return this.#facts.get(id) ?? { id: id ?? "", parent: "", name: "", url: "" };
  }

  /**
   * The one object for a frame. Without an id, it is the main frame.
   * @param {string} [id]
   */
  frame(id = this.describeFrame(undefined).id) {
    const frame = this.#frames.get(id) ?? new PwFrame({ tab: this, frame: id });
    this.#frames.set(id, frame);
    return frame;
  }
}
