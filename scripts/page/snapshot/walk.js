// One pass over the flat tree, which turns what is displayed into lines.

import { dom, legibleText } from "../aria/dom.js";
import { flatContains } from "../aria/flat.js";
import { generatedTextOf } from "../aria/generated.js";
import { nameOf } from "../aria/names.js";
import { hrefOf, roleOf, wordSet } from "../aria/roles.js";
import { liveStyleOf } from "../aria/style.js";
import { drawnChildren, isDisplayed, isVisible } from "../aria/visibility.js";
import { frameIds, overlayHosts, shadowRootOf } from "../tree.js";
import { actionMarkOf, hasStandIn, isScrollPane, isTitledIcon, settleClickable } from "./affordances.js";
import { addStates, markupHintOf, readValue } from "./details.js";
import { maxOutlineChars, maxOutlineDepth, maxOutlineElements } from "./limits.js";
import { controlRoles, OutlineLine, targetRoles, textLine } from "./line.js";
import { flowOf, TextRun } from "./run.js";
import { absorbClickableParts, attachLine, dropTextGivenBy, nameLine } from "./tidy.js";

const undrawnTags = wordSet("clipPath defs desc head marker mask metadata noscript pattern script style symbol title");
const opaqueTags = wordSet("audio canvas embed frame iframe img input meter progress select textarea video");
/** These have no ARIA role, so a line shows the tag. */
const selfNamedTags = wordSet("audio canvas summary video");
/** Without one of `tellingAttributes`, these have no name, state or value. They are the bulk of a large page. */
const plainTags = wordSet("li ol td th tr ul");
const tellingAttributes = "[role],[title],[aria-label],[aria-labelledby],[aria-level],[aria-selected],[aria-sort]";
const frameTags = wordSet("embed frame iframe object");
const textRoles = wordSet(`
  caption code definition document emphasis generic insertion mark math none paragraph presentation rowgroup separator
  strong subscript superscript term time`);

/** Reads one document, or one element of it. */
export class OutlineWalk {
  elements = 0;
  chars = 0;
  depth = 0;
  run = new TextRun();
  /** The limit that cut the walk short, if any. */
  cut = "";

  /** @param {Element} root */
  constructor(root, maxElements = maxOutlineElements) {
    this.maxElements = maxElements;
    this.root = root;
  }

  read() {
    const top = new OutlineLine("", this.root);
    if (isDisplayed(this.root)) this.visit(this.root, top, false);
    this.run.end(top);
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
    const flow = flowOf(element, tag, display);
    const visible = style.visibility === "visible";
    const role = visible ? roleOf(element) : "";
    const isControl = controlRoles.has(role);
    const pointer = !isControl && style.cursor === "pointer";
    const first = dom.firstChild(shadowRootOf(element) ?? element);
    const isEmpty = !first && tag !== "slot";
    // Table parts neither scroll nor skip their content, and there can be very many.
    const boxed = !isEmpty && (flow === "block" || flow === "word");
    const scrolls = boxed && visible && tag !== "button" && isScrollPane(element, style);
    let line = visible ? this.lineFor(element, tag, role, pointer && !underPointer) : null;
    if (scrolls || (isEmpty && visible && isTitledIcon(element))) line ??= new OutlineLine("generic", element);

    const { run } = this;
    const edge = line || tag === "br" ? "block" : flow;
    if (edge === "inline") run.enterInline(element, tag, style);
    else run.separate(edge, parent);
    if (tag === "img" && visible) this.visitAreas(element, line ?? parent);
    if (!opaqueTags.has(tag) && !(boxed && style.contentVisibility === "hidden")) {
      const below = pointer || isControl || line?.role === "label";
      if (!isEmpty) this.visitChildren(element, tag, first, line ?? parent, visible, below);
      else if (visible && tag !== "br") this.addGeneratedText(element, line ?? parent);
    }
    if (edge === "inline") run.leaveInline(element, style);
    else run.separate(edge, line ?? parent);
    if (!line) return;
    if (scrolls) line.states.push("scrollable");
    line.hasRef ||= scrolls;
    this.finish(line, element, tag, role);
    attachLine(line, parent);
  }

  admit() {
    if (++this.elements > this.maxElements) this.cut = `the document has over ${this.maxElements} elements`;
    else if (this.depth > maxOutlineDepth) this.cut = `elements nested over ${maxOutlineDepth} deep are left out`;
    else return this.chars <= maxOutlineChars;
    return false;
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {Node | null} first
   * @param {OutlineLine} line
   * @param {boolean} visible
   * @param {boolean} pointer
   */
  visitChildren(element, tag, first, line, visible, pointer) {
    this.depth++;
    if (tag === "slot" || tag === "details" || tag === "switch") {
      for (const child of drawnChildren(element)) this.visitNode(child, line, visible, pointer);
    } else {
      for (let child = first; child; child = dom.nextSibling(child)) this.visitNode(child, line, visible, pointer);
    }
    this.depth--;
  }

  /**
   * The links of an image map are never displayed themselves.
   * @param {Element} image
   * @param {OutlineLine} parent
   */
  visitAreas(image, parent) {
    const map = dom.attr(image, "usemap")?.slice(1);
    if (!map) return;
    const name = CSS.escape(map);
    for (const area of dom.queryAll(dom.root(image), `map:is([name=${name}],#${name}) area[href]`)) {
      const line = new OutlineLine("link", area);
      line.control = line.hasRef = true;
      this.finish(line, area, "area", "link");
      parent.add(line);
    }
  }

  /**
   * An empty element is there for what a style sheet puts in it, which may be words: a badge, an editor's placeholder.
   * @param {Element} element
   * @param {OutlineLine} line
   */
  addGeneratedText(element, line) {
    const { before, after } = generatedTextOf(element);
    if (!before && !after) return;
    const text = legibleText(before + after);
    if (!/[\p{L}\p{N}]{2}|\d/u.test(text)) return;
    this.run.end(line);
    line.add(textLine(this.withinTextLimit(text), element));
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
      this.run.add(this.withinTextLimit(node.data), node);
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
    if (role === "button") absorbClickableParts(line);
    if (plainTags.has(tag) && !line.control && !(dom.hasAttrs(element) && dom.matches(element, tellingAttributes))) {
      return;
    }
    nameLine(line, element, role);
    // Many elements can take their names from one long text.
    if (dom.hasAttr(element, "aria-labelledby")) line.name = this.withinTextLimit(line.name);
    addStates(line, element, role);
    if (role === "link") line.url = hrefOf(element) ?? "";
    else if (tag !== "button" || role !== "button") readValue(line, element);
    if (opaqueTags.has(tag)) line.text = this.withinTextLimit(line.text);
    const isMute = line.control && line.children.length === 0 && !line.name && !line.text;
    if (isMute && line.states[0] === "clickable" && !isVisible(element)) line.control = line.hasRef = false;
    const hint = isMute && line.control && markupHintOf(element);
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
