// Makes attached tabs look like the flat sessions of one CDP connection.

import { expectFromPopup, onDownloadBegan, settlePopup } from "./downloads.js";
import { emit, linkState, send } from "./link.js";
import { checkCommand, cookiesOf, isWebPage, mayUse, Refusal } from "./policy.js";
import { onPaused, stopScript, watchForRunaways } from "./runaways.js";
import { findTab, forgetTab, noteOpened, usableTab } from "./tabs.js";
import { showState } from "./toolbar.js";

/** @type {Map<number, string>} The session of each attached tab. */
export const attached = new Map();
/** @type {Map<string, {tabId: number, sessionId?: string}>} Where each session's commands go, frames' and workers' too. */
const debuggees = new Map();
/** @type {Set<number>} */
const attaching = new Set();

/** @param {number} tabId */
const letGo = (tabId) => chrome.debugger.detach({ tabId }).catch(() => {}); // it may have gone already

/**
 * @param {{tabId: number}} request
 * @param {number} [openerId]
 */
export async function attach({ tabId }, openerId) {
  const tab = await usableTab(tabId);
  if (!isWebPage(tab.url)) throw new Refusal("protected", tab.url);
  if (attached.has(tabId) || attaching.has(tabId)) throw new Refusal("busy");
  attaching.add(tabId);
  await takeHold(tab).finally(() => attaching.delete(tabId));
  // The user may have paused or restricted agents meanwhile.
  if (linkState !== "linked" || !mayUse(tab)) {
    await letGo(tabId);
    throw new Refusal("detached");
  }
  const sessionId = crypto.randomUUID();
  attached.set(tabId, sessionId);
  debuggees.set(sessionId, { tabId });
  watchForRunaways({ tabId });
  emit("Target.attachedToTarget", { sessionId, tab, openerId });
  showState(attached.size);
  return { sessionId };
}

/** @param {import("./tabs.js").Tab} tab */
async function takeHold({ id: tabId, sleeping }) {
  if (sleeping && (await chrome.tabs.get(tabId)).discarded) await chrome.tabs.reload(tabId);
  // While another extension's frame is in a tab, the browser also refuses to detach, so an old attachment may linger.
  await letGo(tabId);
  await chrome.debugger.attach({ tabId }, "1.3").catch((/** @type {Error} */ { message }) => {
    throw new Refusal(/different extension/.test(message) ? "foreignFrame" : "unattachable", message);
  });
}

/**
 * Cuts a tab's commands at once, and tells the hub why.
 * @param {number} tabId
 * @param {Refusal | Promise<Refusal>} cause
 */
export async function detach(tabId, cause) {
  const sessionId = attached.get(tabId);
  if (!sessionId) return;
  attached.delete(tabId);
  for (const [id, debuggee] of debuggees) if (debuggee.tabId === tabId) debuggees.delete(id);
  const [{ reason, detail }] = await Promise.all([cause, letGo(tabId)]);
  emit("Relay.detached", { sessionId, reason, detail });
  showState(attached.size);
}

/** Also lets go of the tabs that a stopped worker left attached. */
export async function detachAll() {
  const ours = [...attached.keys()];
  attached.clear();
  debuggees.clear();
  await Promise.all(ours.map(letGo));
  const targets = await chrome.debugger.getTargets();
  await Promise.all(targets.map(({ attached, tabId }) => attached && tabId && letGo(tabId)));
  showState(0);
}

/** Detaches from the tabs that the user's present choices put out of bounds. */
export async function enforceRestriction() {
  for (const tab of await Promise.all([...attached.keys()].map(findTab))) {
    if (tab && !mayUse(tab)) await detach(tab.id, new Refusal("restricted", `tab ${tab.id}`));
  }
}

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
  const isOwn = method.endsWith("Cookies") && (await cookiesOf(debuggee.tabId));
  if (isOwn && params.cookies && !params.cookies.every(isOwn)) throw new Refusal("command", method);
  try {
    /** @type {any} */
    const result = await chrome.debugger.sendCommand(debuggee, method, params);
    return isOwn && result.cookies ? { cookies: result.cookies.filter(isOwn) } : result;
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    // The page's own refusals come as JSON, and those of the debugger API as a sentence.
    if (message.startsWith("{")) throw new Error(JSON.parse(message).message);
    if (!/detached|attach|cannot access|no tab/i.test(message)) throw error;
    if (debuggees.has(sessionId)) detach(debuggee.tabId, explainLoss(debuggee.tabId));
    return new Promise(() => {});
  }
}

/** @type {Set<number>} Tabs whose banner the user has just cancelled. */
const cancelled = new Set();

/**
 * Chrome gives one reason for nearly every detach, so the tab has to tell.
 * @param {number} tabId
 */
async function explainLoss(tabId) {
  const [tab] = await Promise.all([chrome.tabs.get(tabId).catch(() => null), settlePopup(tabId)]);
  if (cancelled.delete(tabId)) return new Refusal("cancelled");
  if (!tab) return new Refusal("closed");
  if (tab.discarded) return new Refusal("discarded");
  const url = tab.pendingUrl ?? tab.url ?? "";
  return isWebPage(url) ? new Refusal("foreignFrame") : new Refusal("protected", url);
}

/**
 * @param {chrome.debugger.Debuggee} source
 * @param {string} reason
 */
export function onDetached({ tabId = -1 }, reason) {
  if (reason === "canceled_by_user") {
    cancelled.add(tabId);
    forgetTab(tabId);
  }
  if (attached.has(tabId)) detach(tabId, explainLoss(tabId));
}

/**
 * @param {chrome.debugger.DebuggerSession} source
 * @param {string} method
 * @param {any} params
 */
export function onDebuggerEvent({ tabId = -1, sessionId = attached.get(tabId) ?? "" }, method, params) {
  const debuggee = debuggees.get(sessionId);
  if (!debuggee) return;
  if (method === "Target.attachedToTarget") {
    const child = { tabId, sessionId: params.sessionId };
    debuggees.set(child.sessionId, child);
    if (params.targetInfo.type === "iframe") watchForRunaways(child);
  }
  if (method === "Target.detachedFromTarget") debuggees.delete(params.sessionId);
  if (method === "Debugger.paused") onPaused(debuggee);
  if (method === "Page.downloadWillBegin") onDownloadBegan(tabId, params);
  if (!method.startsWith("Debugger.")) send({ sessionId, method, params });
}

/** @param {number} tabId */
export function onTabClosed(tabId) {
  detach(tabId, explainLoss(tabId));
}

/** @param {{sourceTabId: number, tabId: number, url: string}} popup */
export function onPopup(popup) {
  const { sourceTabId, tabId } = popup;
  if (!attached.has(sourceTabId)) return;
  expectFromPopup(popup);
  noteOpened(tabId);
  attach({ tabId }, sourceTabId).catch(() => {}); // one that is out of bounds, or gone, stays the user's
}
