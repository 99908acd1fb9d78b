// Inline text, collected across elements until a block or a line ends it.

import { dom, legibleText } from "../aria/dom.js";
import { flatParent } from "../aria/flat.js";
import { liveStyleOf } from "../aria/style.js";
import { textLine } from "./line.js";

/** @typedef {"inline" | "word" | "block" | "tablePart"} Flow How an element sits in the text around it. */

/** A margin of this many pixels reads as a space. */
const wordGapPixels = 3;
const wordCharacter = /[\p{L}\p{N}]/u;
/** White space that would read differently if it were kept. */
const shapedSpace = /\S(?:\s{2,}|[\n\t])\S|^(?: {2}|\t)/;

/** Text that no line holds yet. */
export class TextRun {
  text = "";
  /** Kept apart, since reading it from `text` would join all its pieces each time. */
  lastCharacter = "";
  /** @type {Text | null} The first and last nodes that have more than white space. */
  first = null;
  /** @type {Text | null} */
  last = null;

  /**
   * @param {string} text
   * @param {Text} [node]
   */
  add(text, node) {
    if (node && /\S/.test(text)) {
      this.first ??= node;
      this.last = node;
    }
    this.text += text;
    if (text) this.lastCharacter = text[text.length - 1];
  }

  /**
   * Parts the text on the two sides of an element's edge.
   * @param {Flow} flow
   * @param {import("./line.js").OutlineLine} line The line that gets the text, if it ends here.
   */
  separate(flow, line) {
    if (flow === "word") this.add(this.first ? " " : "");
    else if (flow !== "inline") this.end(line);
  }

  /**
   * Keeps an inline element's text from running into the word before it, where the eye sees two.
   * @param {Element} element
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   */
  enterInline(element, tag, style) {
    if (!wordCharacter.test(this.lastCharacter)) return;
    if (tag === "sup" && /\d/.test(this.lastCharacter) && /^[-−]?\d/.test(dom.text(element))) this.add("^");
    else if (Number.parseFloat(style.marginLeft) >= wordGapPixels) this.add(" ");
  }

  /**
   * The same for the word after it.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  leaveInline(element, style) {
    const next = wordCharacter.test(this.lastCharacter) && dom.nextSibling(element);
    if (!next || (next instanceof Text && !wordCharacter.test(next.data.charAt(0)))) return;
    if (Number.parseFloat(style.marginRight) >= wordGapPixels) this.add(" ");
  }

  /** @param {import("./line.js").OutlineLine} parent */
  end(parent) {
    const { text, first, last } = this;
    this.text = this.lastCharacter = "";
    if (!first || !last) return;
    this.first = this.last = null;
    const keepsShape = shapedSpace.test(text) && keepsBreaks(first) && keepsBreaks(last);
    for (const row of keepsShape ? text.split("\n").map((each) => each.trimEnd()) : [legibleText(text)]) {
      if (row) parent.add(textLine(row, first));
    }
  }
}

/** @param {Text} node */
function keepsBreaks(node) {
  const parent = flatParent(node);
  return parent !== null && liveStyleOf(parent).whiteSpaceCollapse !== "collapse";
}

const phrasingTag = /^(?:a|b|code|em|i|label|small|span|strong|time)$/;

/**
 * @param {Element} element
 * @param {string} tag
 * @param {string} display
 * @returns {Flow}
 */
export function flowOf(element, tag, display) {
  if (display === "block") return phrasingTag.test(tag) && isInFlexRow(element) ? "word" : "block";
  if (display === "inline") return tag === "tspan" && dom.matches(element, "[x],[y],[dy]") ? "word" : "inline";
  if (display.startsWith("table-")) return "tablePart";
  if (display === "contents" || display === "ruby") return "inline";
  return /^inline|^ruby-text|^math/.test(display) || (display === "block math" && tag !== "math") ? "word" : "block";
}

/**
 * A flex row makes blocks of its children, which still read as one line.
 * @param {Element} element
 */
function isInFlexRow(element) {
  const parent = dom.parentElement(element);
  if (!parent) return false;
  const style = liveStyleOf(parent);
  return style.display.endsWith("flex") && style.flexDirection === "row";
}
