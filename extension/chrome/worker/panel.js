// What the popup shows and does. Recording and picking happen in the hub, as they do for an agent.

import { emit, linkState, relink } from "./link.js";
import { isWebPage, originOf, Refusal } from "./policy.js";
import { attached, detach, enforceRestriction } from "./sessions.js";
import { memory, saveMemory, saveSettings, settings } from "./state.js";
import { allTabs, findTab, forgetTab, frontTabs } from "./tabs.js";

/**
 * @typedef {{id: number, owner: string, recording: boolean, requests: number, picks: number}} Use
 * @typedef {{uses: Use[], error?: string}} Answer
 * @typedef {Awaited<ReturnType<typeof overview>>} Overview
 */

const ANSWER_PATIENCE_MS = 10_000;
/** A hub that is slow or stuck must not keep the popup, and so Pause, from being drawn. */
const OVERVIEW_PATIENCE_MS = 300;

/** @type {Map<number, (answer: Answer) => void>} */
const waiting = new Map();
let lastRequest = 0;
/** @type {Use[]} What the hub last said of the attached tabs. */
let uses = [];

/** @param {Answer & {id: number}} answer */
export function onAnswer(answer) {
  waiting.get(answer.id)?.(answer);
}

/**
 * @param {"describe" | "hold" | "record" | "stop" | "pick"} action
 * @param {number} [tabId]
 */
async function askHub(action, tabId) {
  if (linkState !== "linked" || settings.paused) return;
  const id = ++lastRequest;
  /** @type {Answer} */
  const answer = await new Promise((resolve) => {
    waiting.set(id, resolve);
    setTimeout(resolve, ANSWER_PATIENCE_MS, { uses: [], error: chrome.i18n.getMessage("noAnswer") });
    emit("Relay.request", { id, action, tabId });
  });
  waiting.delete(id);
  if (answer.error) throw new Error(answer.error);
  if (action === "describe") uses = answer.uses;
}

async function overview() {
  const late = new Promise((resolve) => setTimeout(resolve, OVERVIEW_PATIENCE_MS));
  await Promise.race([askHub("describe").catch(() => {}), late]); // the link's state says what is wrong
  const [tabs, [front]] = await Promise.all([allTabs(), frontTabs()]);
  const withUse = (/** @type {import("./tabs.js").Tab} */ tab) => ({
    ...tab,
    use: uses.find(({ id }) => id === tab.id && attached.has(id)),
  });
  return {
    state: linkState,
    port: settings.port,
    paused: settings.paused,
    restricted: settings.restricted,
    front: front && isWebPage(front.url) ? withUse(front) : null,
    tabs: tabs.filter(({ id, connected }) => connected || attached.has(id)).map(withUse),
  };
}

/**
 * Recording or picking in a tab connects it too.
 * @param {"hold" | "record" | "pick"} action
 * @param {number} tabId
 */
async function connect(action, tabId) {
  memory.connected[tabId] = originOf((await findTab(tabId))?.url ?? "");
  await Promise.all([saveMemory(), askHub(action, tabId)]);
}

/** @type {Record<string, (value: any) => unknown>} */
const ACTIONS = {
  overview() {},
  connect: (tabId) => connect("hold", tabId),
  record: (tabId) => connect("record", tabId),
  pick: (tabId) => connect("pick", tabId),
  stop: (tabId) => askHub("stop", tabId),
  async detach(tabId) {
    forgetTab(tabId);
    await detach(tabId, new Refusal("detached"));
    await enforceRestriction();
  },
  pair: ({ port, token }) => changeLink({ port, token }),
  pause(paused) {
    if (paused) emit("Relay.paused");
    return changeLink({ paused });
  },
  restrict: (restricted) => Promise.all([saveSettings({ restricted }), enforceRestriction()]),
};

/** @param {Partial<typeof settings>} change */
function changeLink(change) {
  const saved = saveSettings(change);
  relink();
  return saved;
}

/**
 * @param {{action: string, value: unknown}} request
 * @returns {Promise<{overview: Overview, error: string}>}
 */
export async function onPopupRequest({ action, value }) {
  let error = "";
  try {
    await ACTIONS[action](value);
  } catch (failure) {
    error = /** @type {Error} */ (failure).message;
  }
  return { overview: await overview(), error };
}
