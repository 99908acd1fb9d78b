// Makes attached tabs look like the flat sessions of one CDP connection.

import { hasUnseenDialog, showingDialog } from "./dialogs.js";
import { expectFromPopup, onDownloadBegan, settlePopup } from "./downloads.js";
import { emit, linkState, send } from "./link.js";
import { isWebPage, mayUse, mayVisit, Refusal } from "./policy.js";
import { onPaused, tell, watchForRunaways } from "./runaways.js";
import { settings } from "./state.js";
import { findTab, forgetTab, noteOpened, usableTab } from "./tabs.js";
import { showState } from "./toolbar.js";

/** @type {Map<number, string>} The session of each attached tab. */
export const attached = new Map();
/** @type {Map<string, {tabId: number, sessionId?: string}>} Where each session's commands go, frames' and workers' too. */
export const debuggees = new Map();
/** @typedef {[method: string, params: unknown]} TabEvent */
/** @type {Map<number, TabEvent[]>} Tabs that the hub has not yet been told of, each with its events so far. */
const attaching = new Map();
/** @type {Set<number>} Tabs whose banner the user has just cancelled. */
const cancelled = new Set();

/** @param {number} tabId */
const letGo = (tabId) => chrome.debugger.detach({ tabId }).catch(() => {}); // it may have gone already

/** @param {{tabId: number}} request */
export async function attach({ tabId }) {
  const { url, sleeping } = await usableTab(tabId);
  if (!isWebPage(url)) throw new Refusal("protected", url);
  if (sleeping && (await chrome.tabs.get(tabId)).discarded) await chrome.tabs.reload(tabId);
  const held = await takeHold(tabId);
  if (url !== "about:blank") leaveIfStopped(tabId);
  return held;
}

/**
 * Lets go of a tab that only the user can free, and says whether it did.
 * @param {number} tabId
 */
async function leaveIfStopped(tabId) {
  const sessionId = attached.get(tabId);
  const stopped = (await hasUnseenDialog(tabId)) && attached.get(tabId) === sessionId;
  if (stopped) await detach(tabId, new Refusal("dialog"));
  return stopped;
}

/**
 * @param {number} tabId
 * @param {number} [openerId]
 */
async function takeHold(tabId, openerId) {
  if (attached.has(tabId) || attaching.has(tabId)) throw new Refusal("busy");
  /** @type {TabEvent[]} */
  const early = [];
  attaching.set(tabId, early);
  cancelled.delete(tabId);
  // Nothing is awaited between these: a popup may be about to show a dialog, which only a listener from before can answer.
  // While another extension's frame is in a tab, the browser also refuses to detach, so an old attachment may linger.
  letGo(tabId);
  const held = chrome.debugger.attach({ tabId }, "1.3").catch((/** @type {Error} */ { message }) => {
    throw new Refusal(/different extension/.test(message) ? "foreignFrame" : "unattachable", message);
  });
  tell({ tabId }, "Page.enable");
  try {
    const [tab] = await Promise.all([usableTab(tabId), held]);
    // The user may have paused or restricted agents meanwhile.
    const wanted = attaching.get(tabId) === early && linkState === "linked" && !settings.paused;
    if (!wanted || !mayUse(tab)) throw new Refusal("detached");
    attaching.delete(tabId);
    const sessionId = crypto.randomUUID();
    attached.set(tabId, sessionId);
    debuggees.set(sessionId, { tabId });
    watchForRunaways({ tabId });
    emit("Target.attachedToTarget", { sessionId, tab, openerId });
    for (const event of early) onDebuggerEvent({ tabId }, ...event);
    showState(attached.size);
    return { sessionId };
  } catch (error) {
    if (attaching.get(tabId) === early) attaching.delete(tabId);
    if (!attaching.has(tabId) && !attached.has(tabId)) await letGo(tabId);
    throw error;
  }
}

/**
 * Cuts a tab's commands at once, and tells the hub why.
 * @param {number} tabId
 * @param {Refusal | Promise<Refusal>} cause
 */
export async function detach(tabId, cause) {
  attaching.delete(tabId); // the browser may never answer an attach
  const sessionId = attached.get(tabId);
  if (!sessionId) return;
  attached.delete(tabId);
  showingDialog.delete(tabId);
  for (const [id, debuggee] of debuggees) if (debuggee.tabId === tabId) debuggees.delete(id);
  const [{ reason, detail }] = await Promise.all([cause, letGo(tabId)]);
  emit("Relay.detached", { sessionId, reason, detail });
  showState(attached.size);
}

/** Also lets go of the tabs that a stopped worker left attached. */
export async function detachAll() {
  const ours = [...attached.keys()];
  attached.clear();
  attaching.clear();
  debuggees.clear();
  showingDialog.clear();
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
  onTabLost(tabId);
}

/**
 * @param {chrome.debugger.DebuggerSession} source
 * @param {string} method
 * @param {any} params
 */
export function onDebuggerEvent({ tabId = -1, sessionId = attached.get(tabId) ?? "" }, method, params) {
  const debuggee = debuggees.get(sessionId);
  if (!debuggee) {
    attaching.get(tabId)?.push([method, params]);
    return;
  }
  // This comes ahead of any answer from the new document, which webNavigation's word of it may not.
  if (method === "Page.frameNavigated" && !params.frame.parentId && !debuggee.sessionId) {
    keepInBounds(tabId, params.frame.unreachableUrl ?? params.frame.url);
  }
  if (method === "Target.attachedToTarget") {
    const child = { tabId, sessionId: params.sessionId };
    debuggees.set(child.sessionId, child);
    if (params.targetInfo.type === "iframe") watchForRunaways(child);
  }
  if (method === "Target.detachedFromTarget") debuggees.delete(params.sessionId);
  if (method === "Page.javascriptDialogOpening") showingDialog.add(tabId);
  if (method === "Page.javascriptDialogClosed") showingDialog.delete(tabId);
  if (method === "Debugger.paused") onPaused(debuggee, params);
  if (method === "Page.downloadWillBegin") onDownloadBegan(tabId, params);
  if (!method.startsWith("Debugger.") && debuggees.has(sessionId)) send({ sessionId, method, params });
}

/**
 * @param {number} tabId
 * @param {string} url Where the tab has just arrived.
 */
export function keepInBounds(tabId, url) {
  if (!mayVisit(url)) detach(tabId, new Refusal("restricted", `tab ${tabId}`));
}

/** @param {number} tabId */
export function onTabLost(tabId) {
  if (attached.has(tabId)) detach(tabId, explainLoss(tabId));
}

/** @param {{sourceTabId: number, tabId: number, url: string}} popup */
export async function onPopup(popup) {
  const { sourceTabId, tabId, url } = popup;
  if (!attached.has(sourceTabId)) return;
  const held = mayVisit(url) && takeHold(tabId, sourceTabId).catch(() => null); // else it stays the user's
  expectFromPopup(popup);
  noteOpened(tabId);
  if ((await held) && (await leaveIfStopped(tabId))) await leaveIfStopped(sourceTabId);
}
