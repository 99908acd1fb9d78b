// Extensions may not send Runtime.terminateExecution. They may pause a script and end it on resuming,
// but only if the Debugger domain was on before the script ran away.

/** @typedef {chrome.debugger.DebuggerSession} Debuggee */

/** @type {Set<Debuggee>} A pause anywhere else is that of the user's own DevTools. */
const stopping = new Set();

/**
 * A failure here is also that of the session's next command, which reports it.
 * @param {Debuggee} debuggee
 * @param {string} method
 * @param {Record<string, unknown>} [params]
 */
const tell = (debuggee, method, params) => chrome.debugger.sendCommand(debuggee, method, params).catch(() => {});

/** @param {Debuggee} debuggee */
export function watchForRunaways(debuggee) {
  tell(debuggee, "Debugger.enable", { maxScriptsCacheSize: 0 });
  tell(debuggee, "Debugger.setBreakpointsActive", { active: false }); // or a `debugger` statement would stop the page
}

/** @param {Debuggee} debuggee */
export async function stopScript(debuggee) {
  stopping.add(debuggee);
  await tell(debuggee, "Debugger.pause");
  // If no script was running, the pause waits for the next one, which this is.
  await tell(debuggee, "Runtime.evaluate", { expression: "0" });
  stopping.delete(debuggee);
  return {};
}

/** @param {Debuggee} debuggee */
export function onPaused(debuggee) {
  if (stopping.has(debuggee)) tell(debuggee, "Debugger.resume", { terminateOnResume: true });
}
