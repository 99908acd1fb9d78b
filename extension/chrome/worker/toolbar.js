// The toolbar icon: coloured while linked, with a badge for a pause, a fault or the number of attached tabs.

import { linkState } from "./link.js";
import { settings } from "./state.js";

let shown = "";

/** @param {number} tabCount */
function badgeFor(tabCount) {
  if (settings.paused) return { text: "II", color: "#f5b83d" };
  if (linkState === "linked") return { text: tabCount ? String(tabCount) : "", color: "#14532d" };
  return { text: linkState === "absent" || linkState === "connecting" ? "" : "!", color: "#c62f2f" };
}

/** @param {number} tabCount */
export function showState(tabCount) {
  const state = settings.paused ? "paused" : linkState;
  if (shown === state + tabCount) return;
  shown = state + tabCount;
  const icon = state === "linked" ? "on" : "off";
  const { text, color } = badgeFor(tabCount);
  chrome.action.setIcon({ path: { 16: `/icons/${icon}-16.png`, 32: `/icons/${icon}-32.png` } });
  chrome.action.setBadgeText({ text });
  chrome.action.setBadgeBackgroundColor({ color });
  chrome.action.setTitle({ title: `sitehand: ${chrome.i18n.getMessage(state)}` });
}
