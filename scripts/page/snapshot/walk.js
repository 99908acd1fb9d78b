// One pass over the flat tree, which turns what is displayed into lines.

import { dom, legibleText } from "../aria/dom.js";
import { flatContains } from "../aria/flat.js";
import { nameOf } from "../aria/names.js";
import { roleOf, wordSet } from "../aria/roles.js";
import { liveStyleOf } from "../aria/style.js";
import { drawnChildren, isDisplayed, isVisible } from "../aria/visibility.js";
import { frameIds, overlayHosts, shadowRootOf } from "../tree.js";
import { actionMarkOf, hasStandIn, isScrollPane, settleClickable } from "./affordances.js";
import { addStates, markupHintOf, readValue } from "./details.js";
import { controlRoles, OutlineLine, targetRoles, textLine } from "./line.js";
import { attachLine, dropTextGivenBy, nameLine } from "./tidy.js";

const maxOutlineElements = 500_000;
const maxOutlineChars = 10_000_000;
const maxOutlineDepth = 1000;

const undrawnTags = wordSet("clipPath defs desc head marker mask metadata noscript pattern script style symbol title");
const opaqueTags = wordSet("audio canvas embed frame iframe img input meter progress select textarea video");
/** These have no ARIA role, so a line shows the tag. */
const selfNamedTags = wordSet("audio canvas summary video");
/** Without attributes, these have no name, state or value. They are the bulk of a large page. */
const plainTags = wordSet("li ol td th tr ul");
const phrasingTags = wordSet("a b code em i label small span strong time");
const frameTags = wordSet("embed frame iframe object");
const textRoles = wordSet(`
  caption code definition document emphasis generic insertion mark math none paragraph presentation rowgroup separator
  strong subscript superscript term time`);

/** Reads one document, or one element of it. */
export class OutlineWalk {
  elements = 0;
  chars = 0;
  depth = 0;
  /** Inline text that no line holds yet. */
  run = "";
  /** @type {Text | null} */
  runStart = null;
  preformatted = false;
  /** The limit that cut the walk short, if any. */
  cut = "";

  /** @param {Element} root */
  constructor(root) {
    this.root = root;
  }

  read() {
    const top = new OutlineLine("", this.root);
    if (isDisplayed(this.root)) this.visit(this.root, top, false);
    this.endRun(top);
    if (this.cut) top.add(textLine(`${this.cut}. Use target to read a part.`, this.root, "cut"));
    return top.children;
  }

  /**
   * @param {Element} element
   * @param {OutlineLine} parent
   * @param {boolean} underPointer Whether an ancestor already accounts for a pointer cursor.
   */
  visit(element, parent, underPointer) {
    const tag = dom.tag(element);
    if (undrawnTags.has(tag) || overlayHosts.has(element) || !this.admit()) return;
    const style = liveStyleOf(element);
    const { display } = style;
    if (display === "none") return;
    const flow = display === "block" && phrasingTags.has(tag) && isInFlexRow(element) ? "word" : flowOf(display);
    const visible = style.visibility === "visible";
    const role = visible ? roleOf(element) : "";
    const isControl = controlRoles.has(role);
    const pointer = !isControl && style.cursor === "pointer";
    // Table parts neither scroll nor skip their content, and there can be very many.
    const boxed = flow === "block" || flow === "word";
    const scrolls = boxed && visible && tag !== "button" && isScrollPane(element, style);
    let line = visible ? this.lineFor(element, tag, role, pointer && !underPointer) : null;
    if (scrolls) line ??= new OutlineLine("generic", element);

    this.separate(line || tag === "br" ? "block" : flow, parent);
    if (!opaqueTags.has(tag) && !(boxed && style.contentVisibility === "hidden")) {
      this.visitChildren(element, tag, line ?? parent, visible, pointer || isControl || line?.role === "label");
    }
    this.separate(line ? "block" : flow, line ?? parent);
    if (!line) return;
    if (scrolls) line.states.push("scrollable");
    line.hasRef ||= scrolls;
    this.finish(line, element, tag, role);
    attachLine(line, parent);
  }

  /**
   * Parts the text on the two sides of an element's edge.
   * @param {Flow} flow
   * @param {OutlineLine} line
   */
  separate(flow, line) {
    if (flow === "word") this.run += " ";
    else if (flow !== "inline") this.endRun(line);
  }

  admit() {
    if (++this.elements > maxOutlineElements) this.cut = `the document has over ${maxOutlineElements} elements`;
    else if (this.depth > maxOutlineDepth) this.cut = `elements nested over ${maxOutlineDepth} deep are left out`;
    else return this.chars <= maxOutlineChars;
    return false;
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {OutlineLine} line
   * @param {boolean} visible
   * @param {boolean} pointer
   */
  visitChildren(element, tag, line, visible, pointer) {
    const { preformatted } = this;
    this.preformatted ||= tag === "pre";
    this.depth++;
    if (tag === "slot" || tag === "details") {
      for (const child of drawnChildren(element)) this.visitNode(child, line, visible, pointer);
    } else {
      for (let child = dom.firstChild(shadowRootOf(element) ?? element); child; child = dom.nextSibling(child)) {
        this.visitNode(child, line, visible, pointer);
      }
    }
    if (this.preformatted !== preformatted) this.endRun(line);
    this.depth--;
    this.preformatted = preformatted;
  }

  /**
   * @param {Node} node
   * @param {OutlineLine} line
   * @param {boolean} visible
   * @param {boolean} pointer
   */
  visitNode(node, line, visible, pointer) {
    if (node instanceof Element) this.visit(node, line, pointer);
    else if (visible && node instanceof Text && this.chars <= maxOutlineChars) {
      const { data } = node;
      if (!this.runStart && /\S/.test(data)) this.runStart = node;
      this.run += this.withinTextLimit(data);
    }
  }

  /**
   * A cut falls between words, since the host could not recognise part of a secret.
   * @param {string} text
   */
  withinTextLimit(text) {
    const room = maxOutlineChars - this.chars;
    this.chars += text.length;
    if (text.length <= room) return text;
    this.cut = `the document has over ${maxOutlineChars} characters of text`;
    return text.slice(0, Math.max(0, text.lastIndexOf(" ", room)));
  }

  /** @param {OutlineLine} parent */
  endRun(parent) {
    const { run, runStart } = this;
    this.run = "";
    if (!runStart) return;
    this.runStart = null;
    const texts = this.preformatted ? run.split("\n").map((text) => text.trimEnd()) : [legibleText(run)];
    for (const text of texts) if (text) parent.add(textLine(text, runStart));
  }

  /**
   * The line that the element starts, or null if it only styles or lays out its content.
   * @param {Element} element
   * @param {string} tag
   * @param {string} role
   * @param {boolean} pointer
   */
  lineFor(element, tag, role, pointer) {
    if (frameTags.has(tag) && (tag.endsWith("frame") || frameIds.has(element))) {
      const frame = new OutlineLine("iframe", element);
      frame.key = frameIds.get(element) ?? "?";
      frame.hasRef = true;
      return frame;
    }
    if (tag === "input" && element instanceof HTMLInputElement && hasStandIn(element)) return null;
    if (tag === "label" && element instanceof HTMLLabelElement && element.control) return new OutlineLine(tag, element);
    const shown = role && !textRoles.has(role) ? role : selfNamedTags.has(tag) ? tag : "";
    const mark = controlRoles.has(shown) ? "" : actionMarkOf(element, tag, pointer);
    if (!shown && !mark && !dom.attr(element, "aria-label")) return null;
    const line = new OutlineLine(shown || "generic", element);
    line.control = controlRoles.has(shown) || mark !== "";
    line.hasRef = line.control || targetRoles.has(shown);
    if (mark) line.states.push(mark);
    return line;
  }

  /**
   * @param {OutlineLine} line
   * @param {Element} element
   * @param {string} tag
   * @param {string} role
   */
  finish(line, element, tag, role) {
    if (line.role === "label" && element instanceof HTMLLabelElement) {
      this.finishLabel(line, /** @type {HTMLElement} */ (element.control));
      return;
    }
    if (line.states[0] === "clickable") settleClickable(line, element);
    if (plainTags.has(tag) && !line.control && !dom.hasAttrs(element)) return;
    nameLine(line, element, role);
    addStates(line, element, role);
    if (role === "link") line.url = dom.attr(element, "href") ?? "";
    else if (tag !== "button" || role !== "button") readValue(line, element);
    if (opaqueTags.has(tag)) line.text = this.withinTextLimit(line.text);
    const isMute = line.control && line.children.length === 0 && !line.name && !line.text;
    const hint = isMute && markupHintOf(element);
    if (hint) line.states.push(`hint=${hint}`);
  }

  /**
   * A label's text is its control's name. Where the control is hidden for styling, the label takes its place.
   * @param {OutlineLine} line
   * @param {HTMLElement} control
   */
  finishLabel(line, control) {
    line.role = "generic";
    if (control instanceof HTMLInputElement && hasStandIn(control)) {
      line.role = roleOf(control);
      line.control = line.hasRef = true;
      line.name = legibleText(nameOf(control, line.role));
      addStates(line, control, line.role);
      readValue(line, control);
      dropTextGivenBy(line.name, line);
    } else if (isVisible(control) && flatContains(this.root, control)) {
      dropTextGivenBy(nameOf(control), line);
    }
  }
}

/** @typedef {"inline" | "word" | "block" | "tablePart"} Flow How an element sits in the text around it. */

/**
 * @param {string} display
 * @returns {Flow}
 */
function flowOf(display) {
  if (display === "inline" || display === "contents" || display === "ruby") return "inline";
  if (display.startsWith("inline")) return "word";
  return display.startsWith("table-") ? "tablePart" : "block";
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
