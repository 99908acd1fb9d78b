// Extensions may not send Runtime.terminateExecution. They may pause a script and end it on resuming,
// but only if the Debugger domain was on before the script ran away.

/** @typedef {chrome.debugger.DebuggerSession} Debuggee */

/** @type {Map<Debuggee, Promise<object>>} A pause anywhere else is that of the user's own DevTools. */
const stopping = new Map();

/**
 * A failure here is also that of the session's next command, which reports it.
 * @param {Debuggee} debuggee
 * @param {string} method
 * @param {Record<string, unknown>} [params]
 */
export const tell = (debuggee, method, params) => chrome.debugger.sendCommand(debuggee, method, params).catch(() => {});

/** @param {Debuggee} debuggee */
export function watchForRunaways(debuggee) {
  tell(debuggee, "Debugger.enable", { maxScriptsCacheSize: 0 });
  tell(debuggee, "Debugger.setBreakpointsActive", { active: false }); // or a `debugger` statement would stop the page
}

/** @param {Debuggee} debuggee */
export function stopScript(debuggee) {
  const stopped = stopping.get(debuggee) ?? pauseNextScript(debuggee).finally(() => stopping.delete(debuggee));
  stopping.set(debuggee, stopped);
  return stopped;
}

/** @param {Debuggee} debuggee */
async function pauseNextScript(debuggee) {
  await tell(debuggee, "Debugger.pause");
  // If no script was running, the pause waits for the next one, which this is.
  await tell(debuggee, "Runtime.evaluate", { expression: "0" });
  return {};
}

/**
 * Returns what a command has to wait for, if anything. A navigation holds back the command that ends a paused script.
 * @param {Debuggee} debuggee
 * @param {string} method
 */
export function stopAheadOf(debuggee, method) {
  return /^Page\.(navigate|reload)/.test(method) ? stopping.get(debuggee) : undefined;
}

/** @param {Debuggee} debuggee */
export function onPaused(debuggee) {
  if (stopping.has(debuggee)) tell(debuggee, "Debugger.resume", { terminateOnResume: true });
}
