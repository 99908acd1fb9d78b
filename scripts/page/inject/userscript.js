import { addInjectedStyle } from "./style.js";
import { userscriptRequest } from "./xhr.js";

/**
 * The calls that a userscript manager would give. hostapi/inject lists their names.
 * @param {import("./launch.js").UserscriptHeader} header
 */
export function userscriptAPI({ keys, name, runAt }) {
  const [namespace, version, description] = ["namespace", "version", "description"].map((key) => keys[key]?.[0] ?? "");
  const lists = { matches: keys.match ?? [], includes: keys.include ?? [], excludes: keys.exclude ?? [] };
  const info = { scriptHandler: "sitehand", script: { name, namespace, version, description, runAt, ...lists } };
  /** @type {Record<string, (...args: any[]) => unknown>} */
  const calls = {
    ...userscriptValues(`sitehand:${JSON.stringify([namespace, name])}:`),
    addStyle: addInjectedStyle,
    addElement: userscriptElement,
    xmlhttpRequest: userscriptRequest,
    log: (...values) => console.log(...values),
    notification: (details) => console.info(`Notification: ${details?.text ?? details}`),
    openInTab: (url) => window.open(url, "_blank"),
    setClipboard: (text) => navigator.clipboard.writeText(text),
    registerMenuCommand(caption) {
      console.info(`There is no menu to show the command ${JSON.stringify(caption)} in.`);
      return caption;
    },
    unregisterMenuCommand() {},
  };
  /** @type {Record<string, unknown>} */
  const GM = { info, xmlHttpRequest: userscriptRequest };
  /** @type {Record<string, unknown>} */
  const api = { GM, GM_info: info, unsafeWindow: window };
  for (const [call, work] of Object.entries(calls)) {
    api[`GM_${call}`] = work;
    GM[call] = async (/** @type {unknown[]} */ ...args) => work(...args);
  }
  return api;
}

/**
 * Values live in the site's local storage: only that can be read at once, and is written before a reload.
 * @param {string} prefix
 */
function userscriptValues(prefix) {
  /** @type {Map<number, {key: string, listener: (...args: unknown[]) => void}>} */
  const listeners = new Map();
  let lastListener = 0;
  const parse = (/** @type {string | null} */ json) => (json === null ? undefined : JSON.parse(json));
  /** @type {(stored: string | null, before: string | null, after: string | null, remote: boolean) => void} */
  const announce = (stored, before, after, remote) => {
    for (const { key, listener } of listeners.values()) {
      if (prefix + key === stored && before !== after) listener(key, parse(before), parse(after), remote);
    }
  };
  const onStorage = (/** @type {StorageEvent} */ event) => announce(event.key, event.oldValue, event.newValue, true);
  /** @type {(key: string, value?: unknown) => void} */
  const setValue = (key, value) => {
    const before = localStorage.getItem(prefix + key);
    const after = JSON.stringify(value) ?? null;
    if (after === null) localStorage.removeItem(prefix + key);
    else localStorage.setItem(prefix + key, after);
    announce(prefix + key, before, after, false);
  };
  return {
    setValue,
    deleteValue: (/** @type {string} */ key) => setValue(key),
    getValue(/** @type {string} */ key, /** @type {unknown} */ fallback) {
      const json = localStorage.getItem(prefix + key);
      return json === null ? fallback : parse(json);
    },
    listValues: () =>
      Object.keys(localStorage).flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : [])),
    addValueChangeListener(/** @type {string} */ key, /** @type {(...args: unknown[]) => void} */ listener) {
      addEventListener("storage", onStorage);
      listeners.set(++lastListener, { key, listener });
      return lastListener;
    },
    removeValueChangeListener: (/** @type {number} */ id) => void listeners.delete(id),
  };
}

/** @param {any[]} args An optional parent, a tag name and its attributes. */
function userscriptElement(...args) {
  const parent = typeof args[0] === "string" ? undefined : args.shift();
  const [tag, { textContent = "", ...attributes } = {}] = args;
  if (tag === "style" && !parent) return addInjectedStyle(textContent);
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(textContent);
  return (parent ?? document.body ?? document.documentElement).appendChild(element);
}
