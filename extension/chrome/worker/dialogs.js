// The browser neither reports a dialog that opened before the debugger came, nor lets the debugger answer it.
// Its tab is then silent, and this tells that silence from a busy page's.

import { tell } from "./runaways.js";

const SILENCE_MS = 1500;

/** @type {Set<number>} Tabs with a dialog that was reported. It also stops the tabs that share their process. */
export const showingDialog = new Set();

/** @param {number} tabId */
export async function hasUnseenDialog(tabId) {
  // The second of these interrupts a script, so a page that is only busy answers it.
  const signOfLife = Promise.race([tell({ tabId }, "Page.enable"), tell({ tabId }, "Performance.getMetrics")]);
  const staysSilent = () =>
    Promise.race([signOfLife.then(() => false), new Promise((resolve) => setTimeout(resolve, SILENCE_MS, true))]);
  if (!(await staysSilent())) return false;
  // A navigation holds commands back too.
  const tab = await chrome.tabs.get(tabId).catch(() => null);
  if (!tab || tab.pendingUrl || showingDialog.size > 0) return false;
  // Under a dialog the browser drops input, and so answers without the page.
  await Promise.race([signOfLife, tell({ tabId }, "Input.dispatchKeyEvent", { type: "keyUp" })]);
  return (await staysSilent()) && showingDialog.size === 0;
}
