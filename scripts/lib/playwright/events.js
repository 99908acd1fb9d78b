// Turns the host's events into the objects that listeners get.

import { pwCall, pwUnlessClosed } from "./calls.js";
import { PW, PwObject, pwOptions } from "./declared.js";
import { pwArgument, pwUpload } from "./elements.js";
import { pwHandle } from "./handles.js";
import { pwUnpack } from "./values.js";

/** @typedef {import("./tab.js").PwTab} PwTab */

/**
 * @param {PwTab} tab
 * @param {{event: string, data: Json}} sent
 */
export function pwDeliverEvent(tab, { event, data }) {
  if (event === "route") return tab.router.handle(data);
  if (event === "binding") return pwAnswerBinding(tab, data);
  const value = pwEventValue(tab, event, data);
  const heard = tab.events.emit(event, value);
  // Its listener left while the dialog was on its way here.
  if (!heard && value instanceof PwDialog) value.dismiss();
}

/**
 * @param {PwTab} tab
 * @param {string} event
 * @param {Json} data
 */
function pwEventValue(tab, event, data) {
  switch (event) {
    case "console":
      return new PwConsoleMessage({ tab, data });
    case "dialog":
      return new PwDialog({ tab, data });
    case "download":
      return new PwDownload({ tab, data });
    case "filechooser":
      return new PwFileChooser({ tab, data });
    case "frameattached":
    case "framedetached":
    case "framenavigated":
      return tab.frame(data.frame);
    case "navigation":
      return data;
    case "pageerror":
      return Object.assign(new Error(data.message), data);
    case "popup":
      return tab.tabs.get(data).page;
    case "request":
    case "requestfailed":
    case "requestfinished":
      return tab.requests.update(data).request;
    case "response":
      return tab.requests.update(data).response;
    default:
      return tab.page;
  }
}

/**
 * Runs an exposed function for the page, and sends back what it returned or threw.
 * @param {PwTab} tab
 * @param {{name: string, call: number, frame: string, args: import("./values.js").Packed}} data
 */
async function pwAnswerBinding(tab, { name, call, frame, args }) {
  const source = { context: tab.tabs.context, page: tab.page, frame: tab.frame(frame) };
  let answer;
  try {
    answer = pwArgument({ name, call, value: await tab.bindings.get(name)?.(source, ...pwUnpack(args, [])) });
  } catch (error) {
    answer = pwArgument({ name, call, error, failed: true });
  }
  await pwCall(tab.page, "exposeBinding", { tab, frame }, "answerBinding", answer).catch(pwUnlessClosed);
}

/**
 * Something that happened on a page.
 * @extends {PwObject<{tab: PwTab, data: Json}>}
 */
class PwHappening extends PwObject {
  page() {
    return this[PW].tab.page;
  }
}

/**
 * Calls the host about a dialog or a download.
 * @param {PwHappening} subject
 * @param {string} member
 * @param {string} method
 * @param {object} [args]
 */
async function pwCallAbout(subject, member, method, args) {
  const { tab, data } = subject[PW];
  return (await pwCall(subject, member, { tab }, method, { id: data.id, ...args })).value;
}

class PwDialog extends PwHappening {
  /** @param {string} [text] */
  accept(text) {
    return pwCallAbout(this, "accept", "answerDialog", { accept: true, text });
  }

  dismiss() {
    return pwCallAbout(this, "dismiss", "answerDialog");
  }

  defaultValue() {
    return this[PW].data.defaultValue;
  }

  message() {
    return this[PW].data.message;
  }

  type() {
    return this[PW].data.type;
  }

  toString() {
    return `${this.type()} ${JSON.stringify(this.message())}`;
  }
}

class PwDownload extends PwHappening {
  cancel() {
    return pwCallAbout(this, "cancel", "cancelDownload");
  }

  failure() {
    return pwCallAbout(this, "failure", "downloadFailure");
  }

  path() {
    return pwCallAbout(this, "path", "downloadPath");
  }

  /** @param {string} path */
  saveAs(path) {
    return pwCallAbout(this, "saveAs", "saveDownload", { path });
  }

  suggestedFilename() {
    return this[PW].data.suggestedFilename;
  }

  url() {
    return this[PW].data.url;
  }

  toString() {
    return `Download ${this.url()}`;
  }
}

class PwFileChooser extends PwHappening {
  element() {
    return pwHandle(this[PW].tab, this[PW].data.element);
  }

  isMultiple() {
    return this[PW].data.multiple;
  }

  /** @param {[files: unknown, options?: object]} args */
  async setFiles(...[files, options]) {
    const { timeout } = pwOptions(this, "setFiles", options);
    const args = { files: [files].flat().map(pwUpload), chooser: { multiple: this.isMultiple() }, timeout };
    await pwCall(this, "setFiles", this.element()[PW], "setInputFiles", args);
  }
}

export class PwConsoleMessage extends PwHappening {
  args() {
    return this[PW].data.args.map((/** @type {Json} */ described) => pwHandle(this[PW].tab, described));
  }

  location() {
    return this[PW].data.location;
  }

  text() {
    return this[PW].data.text;
  }

  type() {
    return this[PW].data.type;
  }

  toString() {
    return this.text();
  }
}
