// Lets the user point at an element. Every frame has a picker; the top one also has the banner and the note box.

import { elementAtPoint, holdsFrame } from "../act/hit.js";
import { describeElement } from "../aria/describe.js";
import { collapseSpace, dom } from "../aria/dom.js";
import { closestAcrossRoots } from "../aria/flat.js";
import { PageFault } from "../faults.js";
import { refOf } from "../refs.js";
import { overlayHosts } from "../tree.js";
import { dropEmptyOverlay, overlayElement, placeOverlayElement, raisedOverlayLayer } from "./layer.js";
import { NoteBox } from "./note.js";

/** @typedef {{kind: "clicked" | "saved" | "cancelled" | "stopped", note?: string}} PickerEvent */

const pickerPressEvents = "pointerdown pointerup mousedown mouseup click dblclick auxclick contextmenu".split(" ");
/** The page's shortcuts and focus traps must not hear the note being typed. */
const pickerTypingEvents = "keydown keyup keypress beforeinput input paste focus focusin focusout".split(" ");

class ElementPicker {
  listening = new AbortController();
  layer = raisedOverlayLayer();
  outline = overlayElement("div", "outline");
  caption = overlayElement("div", "caption");
  banner = overlayElement("div", "banner", "Click an element to show it to the agent · Esc cancels");
  /** @type {NoteBox | null} */
  note = null;
  /** @type {Element | null} */
  outlined = null;
  /** @type {Element | null} */
  clicked = null;
  /** @type {PickerEvent[]} */
  unread = [];
  /** @type {((event: PickerEvent) => void)[]} */
  readers = [];

  /**
   * @param {number} round Tells this pick from the one that it replaces.
   * @param {number} timeoutMs After this the page is given back, even if the host has gone.
   */
  constructor(round, timeoutMs) {
    this.round = round;
    this.timer = setTimeout(() => this.stop("stopped"), timeoutMs);
    this.layer.append(this.outline, this.caption, ...(window === window.top ? [this.banner] : []));
    this.showOutline(null);
    /** @type {(types: string[], listener: (event: any) => void) => void} */
    const on = (types, listener) => {
      const options = { capture: true, signal: this.listening.signal };
      for (const type of types) addEventListener(type, (event) => event.isTrusted && listener(event), options);
    };
    on(["pointerover", "pointermove"], (event) => this.note || this.onMove(event));
    on(["pointerout"], (event) => this.note || event.relatedTarget || this.showOutline(null));
    on(["scroll"], () => this.showOutline(this.outlined));
    on(pickerPressEvents, (event) => this.onPress(event));
    on(pickerTypingEvents, (event) => this.onTyping(event));
  }

  /** @param {Element | null} element */
  showOutline(element) {
    this.outline.hidden = !element;
    this.caption.hidden = !element || this.note !== null;
    if (element && element !== this.outlined) this.caption.textContent = describeElement(element);
    this.outlined = element;
    if (!element) return;
    const { x, y, width, height, bottom } = dom.rect(element);
    placeOverlayElement(this.outline, x, y);
    Object.assign(this.outline.style, { width: `${width}px`, height: `${height}px` });
    placeOverlayElement(this.caption, Math.max(0, x), y >= 30 ? y - 30 : Math.min(bottom + 6, innerHeight - 30));
  }

  /**
   * A frame has its own picker. This one hears nothing more once the pointer is in there, so its outline would stay.
   * @param {MouseEvent} event
   */
  onMove(event) {
    const element = elementUnderPointer(event);
    this.showOutline(holdsFrame(element) ? null : element);
  }

  /** @param {MouseEvent} event */
  onPress(event) {
    event.stopImmediatePropagation();
    if (this.note && event.target instanceof Element && overlayHosts.has(event.target)) return;
    event.preventDefault();
    // A disabled control gets no click, but it does get pointer events.
    if (event.type !== "pointerup" || event.button !== 0 || this.note) return;
    this.clicked = elementUnderPointer(event);
    if (!this.clicked) return;
    if (window === window.top) this.openNote(describeElement(this.clicked), dom.rect(this.clicked));
    this.showOutline(this.clicked);
    this.report({ kind: "clicked" });
  }

  /** @param {Event} event */
  onTyping(event) {
    const key = event instanceof KeyboardEvent && event.type === "keydown" && !event.isComposing ? event : null;
    if (this.note || key?.key === "Escape") event.stopImmediatePropagation();
    if (key?.key === "Escape") {
      event.preventDefault();
      if (this.note) this.closeNote();
      else this.stop("cancelled");
    } else if (this.note && key?.key === "Enter" && !key.shiftKey) {
      event.preventDefault();
      this.report({ kind: "saved", note: this.note.field.value.trim().toWellFormed() });
      this.stop("stopped");
    }
  }

  /**
   * @param {string} title
   * @param {DOMRect} [beside]
   */
  openNote(title, beside) {
    this.closeNote();
    this.note = new NoteBox(this.layer, title, beside);
    this.banner.hidden = true;
  }

  closeNote() {
    this.note?.close();
    this.note = null;
    this.banner.hidden = false;
    this.showOutline(null);
  }

  /** @param {PickerEvent} event */
  report(event) {
    const reader = this.readers.shift();
    if (reader) reader(event);
    else this.unread.push(event);
  }

  /** @param {"cancelled" | "stopped"} kind */
  stop(kind) {
    if (this.listening.signal.aborted) return;
    this.closeNote();
    this.listening.abort();
    clearTimeout(this.timer);
    for (const part of [this.outline, this.caption, this.banner]) part.remove();
    dropEmptyOverlay();
    do this.report({ kind });
    while (this.readers.length > 0);
  }
}

/**
 * The innermost element at the pointer. A stroke of an icon stands for the control that it is drawn on.
 * @param {MouseEvent} event
 */
function elementUnderPointer({ clientX, clientY }) {
  const element = elementAtPoint({ x: clientX, y: clientY });
  return (element instanceof SVGElement && closestAcrossRoots(element, "a[href],button,[role=button]")) || element;
}

/** @type {ElementPicker | undefined} */
let activePicker;

/**
 * The round's picker, armed if it was not yet. A round that a later one has replaced has none.
 * @param {number} round
 * @param {number} timeoutMs
 */
function pickerOfRound(round, timeoutMs) {
  if (activePicker && activePicker.round > round) return null;
  if (activePicker?.round !== round) {
    activePicker?.stop("stopped");
    activePicker = new ElementPicker(round, timeoutMs);
  }
  return activePicker;
}

/**
 * Waits for what the user does next.
 * @param {number} round
 * @param {number} timeoutMs
 * @returns {Promise<PickerEvent> | PickerEvent}
 */
export function nextPickerEvent(round, timeoutMs) {
  const picker = pickerOfRound(round, timeoutMs);
  if (!picker) return { kind: "stopped" };
  return picker.unread.shift() ?? new Promise((resolve) => picker.readers.push(resolve));
}

/** The element that the user last clicked in this document. */
export function clickedElement() {
  const element = activePicker?.clicked;
  if (!element || !dom.isConnected(element)) {
    throw new PageFault("STALE_REF", "the picked element left the page as it was clicked. Ask the user to pick again.");
  }
  const text = element instanceof HTMLElement ? dom.renderedText(element) : dom.text(element);
  return {
    ref: refOf(element),
    label: describeElement(element),
    text: collapseSpace(text.slice(0, 10_000)).toWellFormed(),
  };
}

/**
 * Asks for a note on an element of a child frame, which may be too small to hold the box.
 * That frame's picker may have been armed before this one's.
 * @param {number} round
 * @param {number} timeoutMs
 * @param {string} title
 */
export function openPickerNote(round, timeoutMs, title) {
  pickerOfRound(round, timeoutMs)?.openNote(title);
}

/** @param {number} round */
export function stopPicker(round) {
  if (activePicker?.round === round) activePicker.stop("stopped");
}
