// The facade's way to the host, and the way back for events.

import { pwLabel } from "./declared.js";

/**
 * What a call is about: a page, and within it perhaps a frame, a handle, and a selector below either.
 * @typedef {object} Target
 * @property {import("./tab.js").PwTab} tab
 * @property {string} [frame]
 * @property {number} [handle]
 * @property {string} [selector]
 * @property {boolean} [strict]
 */

/** @type {((event: Json) => void) | undefined} */
let pwDeliver;

/**
 * Calls the host for a member of the API, whose name then starts any error.
 * @param {object} object
 * @param {string} member
 * @param {Target} target
 * @param {string} method
 * @param {Json} [args]
 * @returns {Promise<Json>}
 */
export async function pwCall(object, member, { tab, ...target }, method, args = {}) {
  try {
    const timeout = args.timeout ?? tab.timeout;
    return await host.call(`pw.${method}`, { pageId: tab.id, ...target, ...args, timeout });
  } catch (error) {
    const failure = /** @type {Fault} */ (error);
    failure.message = `${pwLabel(object, member)}: ${failure.message.replace(`pw.${method}: `, "")}`;
    throw failure;
  } finally {
    // What a call set off is heard before the call returns.
    pwDrainEvents();
  }
}

/**
 * Rethrows an error, unless it only says that there is no page left to tidy up or to answer.
 * @param {unknown} error
 */
export function pwUnlessClosed(error) {
  if (/** @type {Fault} */ (error).code !== "PAGE_NOT_FOUND") throw error;
}

/**
 * Hands the host's events to `deliver` until the script ends.
 * @param {(event: Json) => void} deliver
 */
export async function pwPumpEvents(deliver) {
  if (pwDeliver) return;
  pwDeliver = deliver;
  for (;;) {
    await host.call("pw.awaitEvents");
    pwDrainEvents();
  }
}

function pwDrainEvents() {
  if (!pwDeliver) return;
  for (const event of host.callSync("pw.takeEvents")) pwDeliver(event);
}

/**
 * Bytes travel as base64. What is neither text nor bytes is sent as JSON.
 * @param {unknown} body
 */
export function pwBase64(body) {
  if (body === undefined || body === null) return undefined;
  if (body instanceof Uint8Array) return Buffer.from(body).toString("base64");
  return Buffer.from(typeof body === "string" ? body : JSON.stringify(body)).toString("base64");
}
