// The popup keeps no state: it sends the worker a request, and draws the overview that comes back.

import { parsePairing, readPairing } from "./pairing.js";

/** @typedef {import("../worker/panel.js").Overview} Overview */

const REFRESH_MS = 500;
const NEEDS_PAIRING = ["unpaired", "wrongToken", "stranger"];

const text = chrome.i18n.getMessage;
const element = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const pairing = /** @type {HTMLDetailsElement} */ (document.getElementById("pairing"));
const isPairingTab = location.search === "?pairing";

/** @type {Overview | undefined} */
let shown;
let lastAsked = 0;

/**
 * @param {string} action
 * @param {unknown} [value]
 * @returns {Promise<boolean>} Whether it worked.
 */
async function ask(action, value) {
  const asked = ++lastAsked;
  const reply = await chrome.runtime.sendMessage({ action, value }).catch(() => ({ error: text("noWorker") }));
  // A refresh leaves an action's error in view, and its own is mended by the next.
  if (action !== "overview" || (reply.error && !shown)) showError(reply.error);
  if (reply.overview && asked === lastAsked) draw(reply.overview);
  return !reply.error;
}

/** @param {string} message */
function showError(message) {
  Object.assign(element("error"), { textContent: message, hidden: !message });
}

/** @param {Overview} overview */
function draw(overview) {
  const { state, paused, front, port } = overview;
  if (state !== shown?.state && state !== "connecting") {
    pairing.open = NEEDS_PAIRING.includes(state) || (isPairingTab && !shown);
  }
  if (port !== shown?.port) element("port").value = String(port);
  if (state !== shown?.state || paused !== shown.paused) drawStatus(paused ? "paused" : state, port);
  shown = overview;

  const live = state === "linked" && !paused;
  Object.assign(element("pause"), { textContent: text(paused ? "resume" : "pause"), hidden: state === "unpaired" });
  element("pause").classList.toggle("primary", paused);
  element("controls").hidden = NEEDS_PAIRING.includes(state);
  element("front").textContent = front ? front.title || front.url : text("notWebPage");
  element("front").className = front ? "line" : "quiet";
  element("connect").textContent = text(front?.connected ? "connected" : "connect");
  element("connect").disabled = !front || front.connected;
  element("record").textContent = text(front?.use?.recording ? "stopRecording" : "record");
  element("record").classList.toggle("recording", front?.use?.recording === true);
  element("record").disabled = element("pick").disabled = !front || !live;
  element("restrict").checked = overview.restricted;
  drawTabs(overview.tabs);
}

/**
 * @param {string} state
 * @param {number} port
 */
function drawStatus(state, port) {
  element("status").dataset.state = state;
  element("state").textContent = text(state);
  const parts = text(`${state}Hint`, String(port)).split("`");
  const code = (/** @type {string} */ textContent) => Object.assign(document.createElement("code"), { textContent });
  element("hint").replaceChildren(...parts.map((part, index) => (index % 2 ? code(part) : part)));
}

/**
 * Rows are kept between refreshes, so that a button stays under the pointer and keeps the focus.
 * @param {Overview["tabs"]} tabs
 */
function drawTabs(tabs) {
  const list = element("tabs");
  element("no-tabs").hidden = tabs.length > 0;
  for (const row of [...list.children]) if (!tabs.some(({ id }) => row.id === `tab-${id}`)) row.remove();
  for (const { id, title, url, use } of tabs) {
    const row = document.getElementById(`tab-${id}`) ?? list.appendChild(newRow(id));
    const [name, facts] = row.querySelectorAll(".title, .use");
    Object.assign(name, { textContent: title || url, title: url });
    name.classList.toggle("recording", use?.recording === true);
    facts.textContent = [
      use?.owner ? text("usedBy", use.owner) : text("waiting"),
      (use?.recording || use?.requests) && text("requests", String(use.requests)),
      use?.picks && text("picks", String(use.picks)),
    ]
      .filter(Boolean)
      .join(" · ");
  }
}

/** @param {number} tabId */
function newRow(tabId) {
  const { content } = /** @type {HTMLTemplateElement} */ (document.getElementById("tab"));
  const row = /** @type {HTMLElement} */ (document.importNode(content, true).firstElementChild);
  row.id = `tab-${tabId}`;
  Object.assign(row.lastElementChild ?? {}, { textContent: text("detach"), onclick: () => ask("detach", tabId) });
  return row;
}

/**
 * @param {{port: number, token: string} | null} found
 * @param {string} complaint
 */
function pair(found, complaint) {
  element("file").value = element("token").value = "";
  if (found) ask("pair", found);
  else showError(text(complaint));
}

document.documentElement.lang = text("language");
for (const labelled of document.querySelectorAll("[data-text]")) {
  labelled.textContent = text(labelled.getAttribute("data-text") ?? "");
}
element("pause").onclick = () => ask("pause", !shown?.paused);
element("restrict").onchange = () => ask("restrict", element("restrict").checked);
element("connect").onclick = () => ask("connect", shown?.front?.id);
element("record").onclick = () => ask(shown?.front?.use?.recording ? "stop" : "record", shown?.front?.id);
element("pick").onclick = async () => (await ask("pick", shown?.front?.id)) && window.close();
element("in-tab").hidden = !isPairingTab;
// On some desktops the system's file dialog closes the popup before the file arrives. A tab stays.
element("file").onclick = (event) => {
  if (!chrome.extension.getViews({ type: "popup" }).includes(window)) return;
  event.preventDefault();
  chrome.tabs.create({ url: `${location.href}?pairing` });
};
element("file").onchange = async () => {
  const [file] = element("file").files ?? [];
  if (file) pair(await readPairing(file), "badFile");
};
element("paste").onsubmit = (event) => {
  event.preventDefault();
  pair(parsePairing(element("token").value, element("port").valueAsNumber), "badToken");
};

for (;;) {
  await ask("overview");
  await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
}
