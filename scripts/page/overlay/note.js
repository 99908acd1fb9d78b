import { overlayElement, placeOverlayElement } from "./layer.js";

const maxNoteChars = 4000;
const noteBoxMargin = 8;

/** The box in which the user says something about a picked element. It is modal, so that it works over a page's own. */
export class NoteBox {
  dialog = /** @type {HTMLDialogElement} */ (overlayElement("dialog"));
  field = /** @type {HTMLTextAreaElement} */ (overlayElement("textarea"));

  /**
   * @param {HTMLElement} layer
   * @param {string} title
   * @param {DOMRect} [beside] The element's box. Without one, the note is in the middle of the screen.
   */
  constructor(layer, title, beside = new DOMRect(innerWidth / 2 - 170, innerHeight / 2)) {
    const { dialog, field } = this;
    Object.assign(field, { placeholder: "Add a note for the agent", ariaLabel: "Note", maxLength: maxNoteChars });
    const keys = overlayElement("div", "keys", "Enter saves · Shift+Enter adds a line · Esc picks again");
    dialog.append(overlayElement("div", "", title), field, keys);
    dialog.style.zoom = layer.style.zoom;
    layer.after(dialog);
    dialog.showModal();
    const { width, height } = dialog.getBoundingClientRect();
    const fitsBelow = beside.bottom + height + 2 * noteBoxMargin <= innerHeight;
    const y = fitsBelow ? beside.bottom + noteBoxMargin : beside.top - height - noteBoxMargin;
    const x = Math.min(beside.left, innerWidth - width - 3 * noteBoxMargin);
    placeOverlayElement(dialog, Math.max(noteBoxMargin, x), Math.max(noteBoxMargin, y));
  }

  /** Closing gives the focus back to the page. */
  close() {
    this.dialog.close();
    this.dialog.remove();
  }
}
