// One walk over a document's real tree. hostapi/capture/cells.go reads the cells in the order they are written here.

import { withAriaCache } from "../aria/cache.js";
import { dom } from "../aria/dom.js";
import { labelOf, nameOf } from "../aria/names.js";
import { roleOf, wordSet } from "../aria/roles.js";
import { isSecretField } from "../aria/secrets.js";
import { isDisabled } from "../aria/states.js";
import { liveStyleOf } from "../aria/style.js";
import { isVisible } from "../aria/visibility.js";
import { elementOf } from "../refs.js";
import { frameIds, overlayHosts, shadowRootOf } from "../tree.js";
import { keepForConfirming, wholePixels } from "./confirm.js";
import { isOperable, looksClickable } from "./operable.js";
import { maxRecordStringChars, takeRecordStrings, tooLargeToRecord } from "./strings.js";
import { deservesStyles, themeVariables } from "./styles.js";

/** The kinds and flags of scripts/plugins/record. `end` closes the node that is open. */
const recordKind = { element: 0, text: 1, comment: 2, document: 3, shadowRoot: 4, fragment: 5, end: 6 };
const recordFlag = { visible: 1, interactive: 2, disabled: 4, foreign: 8, closed: 16, quirks: 64 };

const maxRecordDepth = 1000;
const maxRecordElements = 500_000;

const rolesRecordedWithName = wordSet("heading img tooltip");
const rolesRecordedWithLabel = wordSet(`
  alertdialog banner complementary contentinfo dialog form grid group list main menu menubar navigation radiogroup
  region search table tablist tabpanel toolbar tree`);
const noBox = { x: 0, y: 0, width: 0, height: 0 };
const ifVisibilityVisible = { visibilityProperty: true };

/**
 * @typedef {object} RecordOptions
 * @property {number[]} marks Refs whose elements the host wants to find in the record.
 * @property {number} scope The ref under which styles are read, or 0 for the body.
 * @property {string[]} styles The properties to read; none for a record that is only ranked.
 * @property {number} maxStyled
 * @property {string} token What `beginRecord` was given.
 */

/**
 * Records this document, without the documents of its frames.
 * @param {RecordOptions} options
 */
export function recordDocument(options) {
  // The walk would find this too, but only at its end.
  if (dom.queryAll(document, "*").length > maxRecordElements) throw tooLargeToRecord(`${maxRecordElements} elements`);
  const recorder = new DocumentRecorder(options);
  withAriaCache(() =>
    recorder.root(document, recordKind.document, document.compatMode === "BackCompat" ? recordFlag.quirks : 0, 0),
  );
  const scroller = document.scrollingElement ?? dom.documentElement(document);
  return {
    serial: keepForConfirming(recorder.elements),
    sentStrings: recorder.strings.sent,
    strings: recorder.strings.all.slice(recorder.strings.sent),
    cells: recorder.cells,
    fields: recorder.fields,
    frames: recorder.frames,
    marks: recorder.marks,
    scope: recorder.scopeIndex,
    tooDeep: recorder.tooDeep,
    variables: options.styles.length > 0 ? themeVariables(recorder.hosts) : [],
    url: location.href,
    origin,
    title: dom.title(document),
    browser: navigator.userAgent,
    pixelRatio: devicePixelRatio,
    viewport: [innerWidth, innerHeight],
    scroll: [scrollX, scrollY, scroller?.scrollWidth ?? 0, scroller?.scrollHeight ?? 0].map(wholePixels),
  };
}

class DocumentRecorder {
  /** @type {number[]} */
  cells = [];
  strings;
  /** @type {Element[]} */
  elements = [];
  /** @type {Element[]} */
  hosts = [];
  /** @type {{element: number, value: string, secret: boolean}[]} */
  fields = [];
  /** @type {{element: number, id: string, box: number[], remote: boolean}[]} */
  frames = [];
  /** @type {Record<number, number>} The place of each marked ref in `elements`. */
  marks = {};
  scopeIndex = 0;
  tooDeep = false;

  #inScope = false;
  #inControl = false;
  #inert = false;
  /** Under `display: none`, where nothing has a box and asking for a style makes the browser compute it. */
  #undisplayed = false;
  #styleNames;
  #stylesLeft;
  #scope;
  #marked;

  /** @param {RecordOptions} options */
  constructor({ marks, scope, styles, maxStyled, token }) {
    this.strings = takeRecordStrings(token);
    this.#marked = new Map(marks.map((ref) => [elementOf(ref), ref]));
    this.#scope = scope ? elementOf(scope) : (dom.body(document) ?? dom.documentElement(document));
    this.#styleNames = styles;
    this.#stylesLeft = maxStyled;
  }

  /**
   * @param {Node} root
   * @param {number} kind
   * @param {number} flags
   * @param {number} depth
   */
  root(root, kind, flags, depth) {
    this.cells.push(kind, flags);
    this.#children(root, depth);
    this.cells.push(recordKind.end);
  }

  /**
   * @param {Node} parent
   * @param {number} depth
   */
  #children(parent, depth) {
    for (let node = dom.firstChild(parent); node; node = dom.nextSibling(node)) {
      const type = dom.nodeType(node);
      if (type === Node.ELEMENT_NODE) {
        const element = /** @type {Element} */ (node);
        if (depth === maxRecordDepth) this.tooDeep = true;
        else if (!overlayHosts.has(element)) this.#element(element, depth + 1);
      } else if (type === Node.TEXT_NODE || type === Node.CDATA_SECTION_NODE) {
        this.cells.push(recordKind.text, this.strings.intern(/** @type {Text} */ (node).data));
      } else if (type === Node.COMMENT_NODE) {
        this.cells.push(recordKind.comment, this.strings.intern(/** @type {Comment} */ (node).data));
      }
    }
  }

  /**
   * @param {Element} element
   * @param {number} depth
   */
  #element(element, depth) {
    const index = this.elements.push(element) - 1;
    if (index === maxRecordElements) throw tooLargeToRecord(`${maxRecordElements} elements`);
    const inScope = this.#inScope;
    const inControl = this.#inControl;
    const inert = this.#inert;
    const undisplayed = this.#undisplayed;
    if (element === this.#scope) {
      this.#inScope = true;
      this.scopeIndex = index;
    }
    const ref = this.#marked.get(element);
    if (ref) this.marks[ref] = index;

    const tag = dom.tag(element);
    this.#describe(element, tag);
    if (tag === "input" || tag === "textarea") this.#field(element, index);
    else if (tag === "iframe" || tag === "frame" || frameIds.has(element)) this.#frame(element, index);

    const shadowRoot = shadowRootOf(element);
    if (shadowRoot) {
      this.hosts.push(element);
      this.root(shadowRoot, recordKind.shadowRoot, shadowRoot.mode === "closed" ? recordFlag.closed : 0, depth);
    }
    this.#children(element, depth);
    if (tag === "template" && element instanceof HTMLTemplateElement) {
      this.#inert = true;
      this.root(element.content, recordKind.fragment, 0, depth);
    }
    this.cells.push(recordKind.end);
    this.#inScope = inScope;
    this.#inControl = inControl;
    this.#inert = inert;
    this.#undisplayed = undisplayed;
  }

  /**
   * @param {Element} element
   * @param {string} tag
   */
  #describe(element, tag) {
    const { x, y, width, height } = this.#undisplayed ? noBox : dom.rect(element);
    const visible =
      width > 0 && height > 0 ? dom.isRendered(element, ifVisibilityVisible) : this.#showsWithoutBox(element);
    const attributes = dom.attrNames(element);
    const role = this.#inert ? "" : roleOf(element);
    const interactive =
      !this.#inert &&
      (isOperable(element, tag, role, attributes) || (visible && !this.#inControl && looksClickable(element)));

    let flags = (visible ? recordFlag.visible : 0) | (element instanceof HTMLElement ? 0 : recordFlag.foreign);
    let name = "";
    if (interactive) {
      this.#inControl = true;
      flags |= recordFlag.interactive | (isDisabled(element, role) ? recordFlag.disabled : 0);
    }
    if (interactive || rolesRecordedWithName.has(role)) name = nameOf(element, role, !visible);
    else if (rolesRecordedWithLabel.has(role)) name = labelOf(element, role);

    const { cells, strings } = this;
    cells.push(recordKind.element, flags, strings.intern(tag), strings.intern(role), strings.intern(name));
    cells.push(wholePixels(x), wholePixels(y), wholePixels(width), wholePixels(height), attributes.length);
    for (let i = 0; i < attributes.length; i++) {
      // getAttribute cannot find a name that a script gave in capitals.
      const value = dom.attr(element, attributes[i]) ?? dom.attributes(element)[i].value;
      cells.push(strings.intern(attributes[i]), strings.intern(value));
    }

    const styled = this.#stylesLeft > 0 && this.#inScope && visible && (interactive || deservesStyles(tag, attributes));
    cells.push(styled ? this.#styleNames.length : 0);
    if (styled) {
      this.#stylesLeft--;
      const style = getComputedStyle(element);
      for (const property of this.#styleNames) cells.push(strings.intern(style.getPropertyValue(property)));
    }
  }

  /** @param {Element} element */
  #showsWithoutBox(element) {
    if (this.#undisplayed || dom.isRendered(element, ifVisibilityVisible)) return false;
    const { display } = liveStyleOf(element);
    // The parts of an SVG group keep their boxes.
    this.#undisplayed = display === "none" && element instanceof HTMLElement;
    return display === "contents" && isVisible(element);
  }

  /**
   * What a field holds goes to the host's redactor to be learned, and never into the record.
   * @param {Element} element
   * @param {number} index
   */
  #field(element, index) {
    if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return;
    if (!element.value && !element.defaultValue) return;
    const value = element.value.slice(0, maxRecordStringChars);
    this.fields.push({ element: index, value, secret: isSecretField(element) });
  }

  /**
   * @param {Element} element
   * @param {number} index
   */
  #frame(element, index) {
    if (this.#inert) return;
    const { x, y } = dom.rect(element);
    const { paddingLeft, paddingTop } = getComputedStyle(element);
    const left = x + element.clientLeft + (Number.parseFloat(paddingLeft) || 0);
    const top = y + element.clientTop + (Number.parseFloat(paddingTop) || 0);
    const remote = element instanceof HTMLIFrameElement && element.src.startsWith("http");
    this.frames.push({ element: index, id: frameIds.get(element) ?? "", box: [left, top].map(wholePixels), remote });
  }
}
