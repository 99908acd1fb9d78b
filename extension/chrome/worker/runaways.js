// Extensions may not send Runtime.terminateExecution. They may pause a script and end it on resuming,
// but only if the Debugger domain was on before the script ran away.

/** @typedef {chrome.debugger.DebuggerSession} Debuggee */
/** @typedef {{scriptId: string, lineNumber: number, columnNumber: number}} ScriptPlace */

/** @type {Map<Debuggee, Promise<object>>} */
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

/**
 * A pause that is neither a stop nor a `debugger` statement is that of the user's own DevTools.
 * @param {Debuggee} debuggee
 * @param {{callFrames: {location: ScriptPlace}[]}} pause
 */
export async function onPaused(debuggee, { callFrames: [top] }) {
  if (stopping.has(debuggee)) {
    tell(debuggee, "Debugger.resume", { terminateOnResume: true });
  } else if (top && (await isDebuggerStatement(debuggee, top.location))) {
    // A process that learnt of breakpoints being off before its debugger was on heeds only a change.
    for (const active of [true, false]) tell(debuggee, "Debugger.setBreakpointsActive", { active });
    tell(debuggee, "Debugger.resume");
  }
}

/**
 * @param {Debuggee} debuggee
 * @param {ScriptPlace} start
 */
async function isDebuggerStatement(debuggee, start) {
  const end = { ...start, columnNumber: start.columnNumber + 1 };
  /** @type {any} */
  const found = await tell(debuggee, "Debugger.getPossibleBreakpoints", { start, end });
  return found?.locations[0]?.type === "debuggerStatement";
}
