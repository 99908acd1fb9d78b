// The worker is a relay: it passes CDP between sitehand's hub and the tabs that are attached. All page logic is the hub's.
// Listeners are added at the top level, as only those wake a stopped worker.

import { onCommand } from "./commands.js";
import { onDownloadChanged, settlePopup } from "./downloads.js";
import { beat, keepLinked } from "./link.js";
import { onPopupRequest } from "./panel.js";
import { Refusal } from "./policy.js";
import {
  attached,
  detach,
  detachAll,
  keepInBounds,
  onDebuggerEvent,
  onDetached,
  onPopup,
  onTabLost,
} from "./sessions.js";
import { restored, settings } from "./state.js";
import { forgetTab } from "./tabs.js";
import { showState } from "./toolbar.js";

/** The alarm keeps the worker awake, and starts it again if it was stopped. Only an unpacked extension's may be this fast. */
const BEAT_SECONDS = 5;
let beating = false;

function onState() {
  showState(attached.size);
  if (settings.token && !beating) {
    beating = true;
    chrome.alarms.create("beat", { periodInMinutes: BEAT_SECONDS / 60 });
  }
}

restored.then(detachAll).then(() => keepLinked({ onCommand, onState, onDown: detachAll }));

chrome.alarms.onAlarm.addListener(beat);
chrome.runtime.onStartup.addListener(beat);
chrome.runtime.onMessage.addListener((request, _sender, respond) => {
  restored.then(() => onPopupRequest(request)).then(respond);
  return true;
});

chrome.debugger.onDetach.addListener(onDetached);
chrome.debugger.onEvent.addListener(onDebuggerEvent);
chrome.downloads.onChanged.addListener(onDownloadChanged);

chrome.tabs.onRemoved.addListener((tabId) => {
  onTabLost(tabId);
  settlePopup(tabId);
  restored.then(() => forgetTab(tabId));
});
chrome.tabs.onReplaced.addListener((_added, removed) => detach(removed, new Refusal("discarded")));
chrome.tabs.onUpdated.addListener((tabId, { discarded }) => {
  if (discarded) detach(tabId, new Refusal("discarded"));
});
chrome.webNavigation.onCommitted.addListener(({ tabId, frameType, url }) => {
  if (frameType !== "outermost_frame" || url === "about:blank") return;
  keepInBounds(tabId, url);
  settlePopup(tabId);
});
chrome.webNavigation.onCreatedNavigationTarget.addListener(onPopup);
