// What the `page` facade asks of a document, and does to it.

import { dom } from "../aria/dom.js";
import { PageFault } from "../faults.js";
import { refOf } from "../refs.js";

/** @type {WeakMap<Element, Promise<string>>} */
const addedTagFailures = new WeakMap();

export function documentMarkup() {
  const [doctype, root] = [Reflect.get(Document.prototype, "doctype", document), dom.documentElement(document)];
  return (doctype ? new XMLSerializer().serializeToString(doctype) : "") + (root?.outerHTML ?? "");
}

export function userAgent() {
  return navigator.userAgent;
}

export function windowSize() {
  return { width: innerWidth, height: innerHeight };
}

/**
 * @param {string} html
 * @param {"commit" | "domcontentloaded" | "load"} until
 */
export async function writeDocument(html, until) {
  const { open, write, close } = Document.prototype;
  Reflect.apply(open, document, []);
  // Opening removes all listeners, so this one comes after.
  const event = until === "load" ? "load" : "DOMContentLoaded";
  const reached = new Promise((resolve) => addEventListener(event, resolve, { once: true }));
  write.call(document, html);
  close.call(document);
  if (until !== "commit") await reached;
}

/**
 * Adds a script or a style sheet, from a URL or else from content, and returns its element's ref.
 * @param {"script" | "style"} tag
 * @param {string} type
 * @param {string} url
 * @param {string} content
 */
export function addTag(tag, type, url, content) {
  const isLink = tag === "style" && url;
  const element = Document.prototype.createElement.call(document, isLink ? "link" : tag);
  if (type) element.setAttribute("type", type);
  if (isLink) Object.assign(element, { rel: "stylesheet", href: url });
  else Object.assign(element, url ? { src: url } : { textContent: content });
  const failure = new Promise((resolve) => {
    element.addEventListener("load", () => resolve(""));
    element.addEventListener("error", () => resolve(`${url || "the content"} did not load`));
    // An inline script has no event of its own. A policy that blocks it says so in the next task.
    if (tag === "style" || url) return;
    element.addEventListener("securitypolicyviolation", () => resolve("the script was blocked"));
    setTimeout(resolve, 0, "");
  });
  addedTagFailures.set(element, failure);
  (Reflect.get(Document.prototype, "head", document) ?? dom.documentElement(document))?.append(element);
  return refOf(element);
}

/** @param {Element} element */
export async function awaitAddedTag(element) {
  const failure = await addedTagFailures.get(element);
  const advice = "Check it against the page's Content Security Policy, or use page.evaluate.";
  if (failure) throw new PageFault("SCRIPT_ERROR", `${failure}. ${advice}`);
}
