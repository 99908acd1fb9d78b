// Tabs as the hub sees them. Nothing here attaches to one, so a frozen tab holds nothing up.

import { checkSite, mayUse, Refusal } from "./policy.js";
import { memory, saveMemory } from "./state.js";

/** @typedef {ReturnType<typeof describe>} Tab */

/**
 * @param {chrome.tabs.Tab} tab
 * @param {chrome.windows.Window} [window]
 */
function describe(tab, window) {
  const id = Number(tab.id);
  return {
    id,
    url: tab.url || tab.pendingUrl || "",
    title: tab.title ?? "",
    active: tab.active,
    windowId: tab.windowId,
    windowType: window?.type ?? "normal",
    sleeping: tab.discarded || tab.frozen === true,
    connected: id in memory.connected,
    lastAccessed: tab.lastAccessed ?? 0,
  };
}

/** @param {number} tabId */
export async function findTab(tabId) {
  const tab = await chrome.tabs.get(tabId).catch(() => null);
  return tab && describe(tab);
}

/** @param {number} tabId */
export async function usableTab(tabId) {
  const tab = await findTab(tabId);
  if (!tab) throw new Refusal("closed");
  if (!mayUse(tab)) throw new Refusal("restricted", `tab ${tabId}`);
  return tab;
}

export async function allTabs() {
  const windows = await chrome.windows.getAll({ populate: true, windowTypes: ["normal", "popup", "app"] });
  return windows.flatMap((window) => (window.tabs ?? []).map((tab) => describe(tab, window)));
}

/** The tab in front of each window, the one that the user last looked at first. */
export async function frontTabs() {
  const [tabs, focused] = await Promise.all([allTabs(), chrome.windows.getLastFocused().catch(() => null)]);
  // The popup can be opened as a tab, and then stands for the tab that it covers.
  const others = tabs.filter(({ url }) => !url.startsWith(location.origin));
  others.sort((a, b) => Number(b.active) - Number(a.active) || b.lastAccessed - a.lastAccessed);
  const front = others.filter((tab, index) => others.findIndex(({ windowId }) => windowId === tab.windowId) === index);
  return front.sort((a, b) => Number(b.windowId === focused?.id) - Number(a.windowId === focused?.id));
}

/**
 * Opens a blank tab behind the user's, for the hub to take to the URL once it is listening.
 * @param {{url: string}} request
 */
export async function openTab({ url }) {
  checkSite(url);
  const [window] = await chrome.windows.getAll({ windowTypes: ["normal"] });
  const created = window
    ? await chrome.tabs.create({ url: "about:blank", active: false })
    : (await chrome.windows.create({ url: "about:blank", focused: false }))?.tabs?.[0];
  if (!created) throw new Refusal("closed");
  const tab = describe(created);
  noteOpened(tab.id);
  return tab;
}

/** @param {number} tabId */
export function noteOpened(tabId) {
  memory.opened[tabId] = true;
  saveMemory();
}

/** @param {number} tabId */
export function forgetTab(tabId) {
  delete memory.connected[tabId];
  delete memory.opened[tabId];
  saveMemory();
}

/** @param {{tabId: number}} request */
export async function closeTab({ tabId }) {
  await usableTab(tabId);
  // The debugger's way does not wait for a page that is stuck or asks to stay, but works only on an attached tab.
  const targetId = (await chrome.debugger.getTargets()).find((target) => target.tabId === tabId)?.id;
  await chrome.debugger.sendCommand({ tabId }, "Target.closeTarget", { targetId }).catch(async () => {
    if (await findTab(tabId)) await chrome.tabs.remove(tabId);
  });
}

/** @param {{tabId: number}} request */
export async function focusTab({ tabId }) {
  const { windowId } = await usableTab(tabId);
  await Promise.all([chrome.tabs.update(tabId, { active: true }), chrome.windows.update(windowId, { focused: true })]);
}

/** @param {{tabId: number}} request */
export async function diagnoseTab({ tabId }) {
  await usableTab(tabId);
  const { id, url, pendingUrl, title, status, active, discarded, windowId, index } = await chrome.tabs.get(tabId);
  const [{ type, state }, everyTarget, frames] = await Promise.all([
    chrome.windows.get(windowId),
    chrome.debugger.getTargets(),
    chrome.webNavigation.getAllFrames({ tabId }),
  ]);
  const targets = everyTarget.filter((target) => target.tabId === tabId);
  return {
    tab: { id, url, pendingUrl, title, status, active, discarded, windowId, index },
    window: { id: windowId, type, state },
    targets: targets.map(({ id, type, url, title, attached }) => ({ id, type, url, title, attached })),
    frames: (frames ?? []).map(({ frameId, parentFrameId, url }) => ({ frameId, parentFrameId, url })),
    targetCount: targets.length,
  };
}
