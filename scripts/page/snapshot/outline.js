// Sends a document's lines to the host, which joins frames, redacts and renders: see hostapi/see/walk.go.

import { withAriaCache } from "../aria/cache.js";
import { dom } from "../aria/dom.js";
import { focusedElement } from "../aria/flat.js";
import { elementOf, refOf } from "../refs.js";
import { takeCensus } from "../selectors/roots.js";
import { OutlineWalk } from "./walk.js";

/** @typedef {import("./line.js").OutlineLine} OutlineLine */
/** @typedef {{width: number, height: number, range: Range}} Viewport The range is for measuring text. */

/** About how many characters a rendered line takes beyond its name and text. */
const lineOverheadChars = 40;
/** A document that has gained or lost more nodes than this is likely to have new listeners too. */
const maxFamiliarChange = 8;
/** A call that comes during a rehearsal waits for it, so it is kept short. */
const maxRehearsedNodes = 10_000;
const maxRehearsedElements = 500;

let nodesAtLastWalk = Number.NEGATIVE_INFINITY;

/**
 * The census as JSON, which saves the host a call. Then, unless the walk is declined, a line break and the records.
 * @param {{root?: number, urls?: boolean, measureOver: number, ifFamiliar?: boolean}} options
 *   Finding out what is on screen costs time, so it is done only for over `measureOver` characters.
 */
export function readOutline({ root, urls = false, measureOver, ifFamiliar }) {
  const top = root ? elementOf(root) : dom.documentElement(document);
  return withAriaCache(() => {
    const census = takeCensus();
    const head = JSON.stringify(census);
    if (ifFamiliar && Math.abs(census.nodes - nodesAtLastWalk) > maxFamiliarChange) return head;
    nodesAtLastWalk = census.nodes;
    const lines = top ? new OutlineWalk(top).read() : [];
    return `${head}\n${recordsOf(lines, urls, exceedsSize(lines, measureOver), refOf)}`;
  });
}

export function isWorthRehearsing() {
  return takeCensus().nodes <= maxRehearsedNodes;
}

/** Has the browser compile the walk, on the start of the document. It gives out no ref. */
export function rehearseOutline() {
  const top = dom.documentElement(document);
  withAriaCache(() => {
    nodesAtLastWalk = takeCensus().nodes;
    if (top) recordsOf(new OutlineWalk(top, maxRehearsedElements).read(), false, true, () => 0);
  });
}

/**
 * One record a line, its fields parted by tabs: depth, role, flags, text, name, ref, states, URL, key.
 * @param {OutlineLine[]} lines
 * @param {boolean} urls
 * @param {boolean} measureAll
 * @param {(element: Element) => number} refFor
 */
function recordsOf(lines, urls, measureAll, refFor) {
  const focused = focusedElement();
  const viewport = measureAll ? { width: innerWidth, height: innerHeight, range: new Range() } : null;
  let records = "";
  /** @type {(line: OutlineLine, depth: number, measure: boolean) => void} */
  const write = (line, depth, measure) => {
    const { node, role } = line;
    const onScreen = measure && viewport !== null && isOnScreen(node, viewport);
    const flags = `${onScreen ? "v" : ""}${line.control ? "c" : ""}${line.secret ? "s" : ""}`;
    records += `${depth}\t${role}\t${line.control && node === focused ? `${flags}f` : flags}\t${asField(line.text)}`;
    if (!line.isPlain) {
      const ref = line.hasRef && node instanceof Element ? refFor(node) : "";
      const url = urls && line.url ? shortUrl(line.url) : "";
      records += `\t${line.name}\t${ref}\t${line.states.join()}\t${asField(url)}\t${asField(line.key)}`;
    }
    records += "\n";
    // What is in a row stays with it, whereas a region that is off screen may hold something fixed.
    const measureBelow = measure && (onScreen || (role !== "row" && role !== "listitem"));
    for (const child of line.children) write(child, depth + 1, measureBelow);
  };
  for (const line of lines) write(line, 0, measureAll);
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

/**
 * @param {Element | Text} node
 * @param {Viewport} viewport
 */
function isOnScreen(node, viewport) {
  const element = node instanceof Element ? node : dom.parentElement(node);
  let box = element ? dom.rect(element) : null;
  // A parent that reaches the screen may be far taller than this text, or have no box at all.
  if (node instanceof Text && (!box || box.height === 0 || touchesViewport(box, viewport))) {
    viewport.range.selectNode(node);
    box = viewport.range.getBoundingClientRect();
  }
  return box !== null && touchesViewport(box, viewport);
}

/**
 * @param {DOMRect} box
 * @param {Viewport} viewport
 */
function touchesViewport(box, { width, height }) {
  return box.top < height && box.bottom > 0 && box.right > 0 && box.left < width;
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
