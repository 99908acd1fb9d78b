// Passes a command to the tab, frame or worker of its session, if the policy allows it.

import { checkCommand, cookiesOf, Refusal } from "./policy.js";
import { stopAheadOf, stopScript } from "./runaways.js";
import { attached, debuggees, onTabLost } from "./sessions.js";
import { settings } from "./state.js";

/**
 * @param {string} sessionId
 * @param {string} method
 * @param {any} params
 * @returns {Promise<object | undefined>} It never settles if the tab is lost, as the session's end then says why.
 */
export async function forward(sessionId, method, params) {
  const debuggee = debuggees.get(sessionId);
  if (!debuggee) return new Promise(() => {});
  checkCommand(method, params);
  if (method === "Runtime.terminateExecution") return stopScript(debuggee);
  const stopping = stopAheadOf(debuggee, method);
  if (stopping) await stopping;
  const isOwn = method.endsWith("Cookies") && (await cookiesOf(debuggee.tabId));
  if (isOwn && params.cookies && !params.cookies.every(isOwn)) throw new Refusal("command", method);
  try {
    /** @type {any} */
    const result = await chrome.debugger.sendCommand(debuggee, method, params);
    // The answer may be that of a site that is out of bounds.
    if (settings.restricted && !attached.has(debuggee.tabId)) return new Promise(() => {});
    return isOwn && result.cookies ? { cookies: result.cookies.filter(isOwn) } : result;
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    // The page's own refusals come as JSON, and those of the debugger API as a sentence.
    if (message.startsWith("{")) throw new Error(JSON.parse(message).message);
    if (!/detached|attach|cannot access|no tab/i.test(message)) throw error;
    if (debuggees.has(sessionId)) onTabLost(debuggee.tabId);
    return new Promise(() => {});
  }
}
