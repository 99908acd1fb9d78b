// What sitehand draws over a page. It is built from nodes and a constructed style sheet, which no content policy
// forbids, and lies in a closed shadow root in the top layer, where it takes no pointer events.

import { dom } from "../aria/dom.js";
import { overlayHosts } from "../tree.js";

const overlayCss = `
  :host { all: initial !important; display: contents !important; }
  * { box-sizing: border-box; }
  [hidden] { display: none !important; }
  ::backdrop { background: none; }
  .layer, dialog { font: 13px/1.4 system-ui, sans-serif; color: #fff; direction: ltr; }
  .layer {
    position: fixed; inset: 0; width: auto; height: auto; margin: 0; padding: 0; border: 0; background: none;
    overflow: hidden; pointer-events: none;
  }
  .layer > * { position: absolute; }
  .cursor { width: 18px; height: 26px; filter: drop-shadow(0 0 1px #fff) drop-shadow(0 0 1px #fff) drop-shadow(0 1px 2px #0008); }
  .cursor::before {
    content: ""; display: block; height: 100%; background: #2563eb;
    clip-path: polygon(0 0, 100% 62%, 58% 64%, 80% 94%, 62% 100%, 40% 70%, 0 88%);
  }
  .ripple { width: 44px; height: 44px; margin: -22px; border: 3px solid #2563eb; border-radius: 50%; opacity: 0; }
  .outline { outline: 2px solid #2563eb; background: #2563eb22; border-radius: 2px; }
  .caption, .banner { padding: 3px 8px; border-radius: 4px; background: #1e293b; white-space: nowrap; }
  .caption { max-width: 60%; overflow: hidden; text-overflow: ellipsis; }
  .banner { top: 10px; left: 50%; translate: -50%; padding: 6px 14px; box-shadow: 0 2px 10px #0006; }
  dialog {
    position: fixed; inset: auto; width: 340px; margin: 0; padding: 10px; border: 0; border-radius: 8px;
    background: #1e293b; box-shadow: 0 6px 24px #0007;
  }
  dialog > div { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  textarea {
    display: block; width: 100%; height: 64px; margin: 6px 0; padding: 6px; border: 0; border-radius: 4px;
    font: inherit; color: #0f172a; background: #fff; resize: none; outline: 2px solid #60a5fa;
  }
  .keys { font-size: 11px; color: #cbd5e1; }`;

/** @type {{host: HTMLElement, layer: HTMLElement} | undefined} */
let overlayParts;

/**
 * Makes an HTML element, in any kind of document.
 * @param {string} tag
 * @param {string} [className]
 * @param {string} [text]
 */
export function overlayElement(tag, className = "", text = "") {
  const element = Document.prototype.createElementNS.call(document, "http://www.w3.org/1999/xhtml", tag);
  return /** @type {HTMLElement} */ (Object.assign(element, className && { className }, { textContent: text }));
}

/** The layer to draw in, raised above whatever the page has opened since. */
export function raisedOverlayLayer() {
  overlayParts ??= makeOverlay();
  const { host, layer } = overlayParts;
  if (!host.isConnected) dom.documentElement(document)?.append(host);
  layer.togglePopover(false);
  layer.togglePopover(true);
  // Positions are in viewport pixels, so a zoom on the root element is undone.
  layer.style.zoom = "1";
  layer.style.zoom = String(1 / layer.currentCSSZoom);
  return layer;
}

function makeOverlay() {
  const host = overlayElement("sitehand-overlay");
  overlayHosts.add(host);
  const root = host.attachShadow({ mode: "closed" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(overlayCss);
  root.adoptedStyleSheets = [sheet];
  const layer = overlayElement("div", "layer");
  layer.popover = "manual";
  layer.ariaHidden = "true";
  root.append(layer);
  return { host, layer };
}

/** Takes the overlay out of the document if nothing is drawn in it. */
export function dropEmptyOverlay() {
  if (!overlayParts?.layer.firstChild) overlayParts?.host.remove();
}

/** @param {boolean} hidden */
export function setOverlayHidden(hidden) {
  if (overlayParts) overlayParts.layer.hidden = hidden;
}

/**
 * @param {HTMLElement} element
 * @param {number} x
 * @param {number} y
 */
export function placeOverlayElement(element, x, y) {
  element.style.left = `${x}px`;
  element.style.top = `${y}px`;
}
