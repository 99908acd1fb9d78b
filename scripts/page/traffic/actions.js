// Tells the recorder of each real action as it happens, so that requests can be traced back to it.

import { collapseSpace, dom } from "../aria/dom.js";
import { nameOf } from "../aria/names.js";
import { roleOf } from "../aria/roles.js";
import { uniqueSelectorOf } from "../selectors/unique.js";
import { watchSecretFields } from "./typed.js";

const actionEvents = ["pointerdown", "pointerup", "click", "keydown", "keyup", "input", "change", "drop"];
const actionControls =
  "a[href], button, input, select, textarea, summary, [role=button], [role=link], [role=tab], [role=option], " +
  "[role^=menuitem], [role=checkbox], [role=switch], [onclick], [contenteditable]";
const actionsKept = 16;

/**
 * The nodes that the latest actions went through, by serial number. An action may remove its own button.
 * @type {Map<number, Node[]>}
 */
const actionPaths = new Map();
let actionSerial = 0;
/** @type {{action: string, target: Element, report: string} | undefined} */
let latestAction;
/** @type {string | undefined} */
let actionUnderWay;
/** @type {AbortController | undefined} */
let actionReporting;

/** @param {string} binding the function through which the host listens */
export function reportActions(binding) {
  stopReportingActions();
  actionReporting = new AbortController();
  /** @param {string} text */
  const send = (text) => Reflect.get(globalThis, binding)?.(text);
  const options = { capture: true, passive: true, signal: actionReporting.signal };
  watchSecretFields(send, options);
  for (const type of actionEvents) addEventListener(type, (event) => reportAction(event, send), options);
}

export function stopReportingActions() {
  actionReporting?.abort();
  actionPaths.clear();
  latestAction = undefined;
}

/** @param {number} serial */
export function pathOfAction(serial) {
  return actionPaths.get(serial) ?? [];
}

/**
 * @param {Event} event
 * @param {(text: string) => void} send
 */
function reportAction(event, send) {
  const path = event.composedPath().filter((node) => node instanceof Node);
  const elements = path.filter((node) => node instanceof Element);
  const target = elements.find((element) => dom.matches(element, actionControls)) ?? elements[0];
  const action = target && actionOf(event, target);
  if (!target || !action) return;
  if (latestAction?.action !== action || latestAction.target !== target || event.type === "pointerdown") {
    actionPaths.set(++actionSerial, path);
    actionPaths.delete(actionSerial - actionsKept);
    latestAction = { action, target, report: JSON.stringify({ serial: actionSerial, action, ...identify(target) }) };
  }
  send(latestAction.report);
  if (!actionUnderWay) {
    // This task runs right after the event's handlers, ahead of any timer that has come due.
    Reflect.get(globalThis, "scheduler").postTask(
      () => {
        actionUnderWay = undefined;
        send("");
      },
      { priority: "user-blocking" },
    );
  }
  actionUnderWay = action;
}

/**
 * @param {Event} event
 * @param {Element} target
 */
function actionOf(event, target) {
  const edits = event.type === "input" || event.type === "change";
  // Choosing an option by script is the one action that has no trusted events.
  if (edits && target instanceof HTMLSelectElement) return "select";
  if (!event.isTrusted) return undefined;
  if (edits) {
    const type = target instanceof HTMLInputElement ? target.type : "text";
    return type === "file" ? "upload" : type === "checkbox" || type === "radio" ? undefined : "fill";
  }
  if (event.type === "keyup") return latestAction?.target === target ? latestAction.action : undefined;
  if (event.type === "keydown") return "press";
  // Enter in a field makes the browser click the form's button.
  return event.type === "drop" ? "drag" : actionUnderWay === "press" ? undefined : "click";
}

/** @param {Element} element */
function identify(element) {
  const role = roleOf(element);
  const isEditable = dom.matches(element, "textarea, [contenteditable]");
  const name = nameOf(element, role) || (isEditable ? "" : collapseSpace(dom.text(element).slice(0, 2000)));
  return { role: role === "generic" ? "" : role, name: name.toWellFormed(), selector: uniqueSelectorOf(element) };
}
