// Sends a document's lines to the host, which joins frames, redacts and renders: see hostapi/see/read.go.

import { withAriaCache } from "../aria/cache.js";
import { dom } from "../aria/dom.js";
import { focusedElement } from "../aria/flat.js";
import { elementOf, refOf } from "../refs.js";
import { takeCensus } from "../selectors/roots.js";
import { OutlineWalk } from "./walk.js";

/** @typedef {import("./line.js").OutlineLine} OutlineLine */

/** About how many characters a rendered line takes beyond its name and text. */
const lineOverheadChars = 40;

/**
 * The census as a line of JSON, which saves the host a call. Then one record a line, its
 * fields parted by tabs: depth, role, flags, text, name, ref, states, URL, key.
 * @param {{root?: number, urls?: boolean, measureOver: number}} options
 *   Finding out what is on screen costs time, so it is done only for over `measureOver` characters.
 */
export function readOutline({ root, urls = false, measureOver }) {
  const top = root ? elementOf(root) : dom.documentElement(document);
  const [census, lines] = withAriaCache(() => [takeCensus(), top ? new OutlineWalk(top).read() : []]);
  const focused = focusedElement();
  let records = `${JSON.stringify(census)}\n`;
  /** @type {(line: OutlineLine, depth: number, measure: boolean) => void} */
  const write = (line, depth, measure) => {
    const { node, role } = line;
    const onScreen = measure && isOnScreen(node);
    const flags = `${onScreen ? "v" : ""}${line.control ? "c" : ""}${line.secret ? "s" : ""}`;
    records += `${depth}\t${role}\t${line.control && node === focused ? `${flags}f` : flags}\t${asField(line.text)}`;
    if (!line.isPlain) {
      const ref = line.hasRef && node instanceof Element ? refOf(node) : "";
      const url = urls && line.url ? shortUrl(line.url) : "";
      records += `\t${line.name}\t${ref}\t${line.states.join()}\t${asField(url)}\t${asField(line.key)}`;
    }
    records += "\n";
    // What is in a row stays with it, whereas a region that is off screen may hold something fixed.
    const measureBelow = measure && (onScreen || (role !== "row" && role !== "listitem"));
    for (const child of line.children) write(child, depth + 1, measureBelow);
  };
  const measure = exceedsSize(lines, measureOver);
  for (const line of lines) write(line, 0, measure);
  return records.toWellFormed();
}

/**
 * @param {OutlineLine[]} lines
 * @param {number} limit
 */
function exceedsSize(lines, limit) {
  let size = 0;
  /** @type {(line: OutlineLine) => boolean} */
  const passesLimit = (line) => {
    size += lineOverheadChars + line.name.length + line.text.length + line.url.length;
    return size > limit || line.children.some(passesLimit);
  };
  return lines.some(passesLimit);
}

/**
 * The host turns the two separators back into a line break and a tab.
 * @param {string} text
 */
function asField(text) {
  return /[\t\n]/.test(text) ? text.replaceAll("\n", "\x1e").replaceAll("\t", "\x1f") : text;
}

/** @param {Element | Text} node */
function isOnScreen(node) {
  const element = node instanceof Element ? node : dom.parentElement(node);
  let box = element ? dom.rect(element) : null;
  // A parent that reaches the screen may be far taller than this text, or have no box at all.
  if (node instanceof Text && (!box || box.height === 0 || touchesViewport(box))) {
    const range = new Range();
    range.selectNode(node);
    box = range.getBoundingClientRect();
  }
  return box !== null && touchesViewport(box);
}

/** @param {DOMRect} box */
function touchesViewport(box) {
  return box.bottom > 0 && box.top < innerHeight && box.right > 0 && box.left < innerWidth;
}

/**
 * The link's address, without the origin if it is the top page's own.
 * @param {string} href
 */
function shortUrl(href) {
  const url = URL.parse(href, baseUriOf(document));
  if (!url || href.startsWith("#")) return href;
  const isOwn = window === window.top && url.origin === location.origin && url.protocol.startsWith("http");
  return isOwn ? url.pathname + url.search + url.hash : url.href;
}

/** @param {Node} node */
function baseUriOf(node) {
  return Reflect.get(Node.prototype, "baseURI", node);
}
