// Tells the recorder of the passwords that the user enters, since a site may send them under any name.

import { dom } from "../aria/dom.js";
import { isSecretField } from "../aria/secrets.js";

const editedFieldsKept = 16;

/**
 * @param {(text: string) => void} send
 * @param {AddEventListenerOptions} options
 */
export function watchSecretFields(send, options) {
  /** @type {HTMLInputElement[]} */
  let edited = [];
  /** @param {Event} event */
  const noteEdit = (event) => {
    const [field] = event.composedPath();
    if (field instanceof HTMLInputElement && !edited.includes(field) && isSecretField(field)) {
      edited = [...edited.slice(-editedFieldsKept), field];
    }
  };
  // Not at each key, or every start of a password would be taken for one.
  /** @param {Event} event */
  const report = (event) => {
    if (event instanceof KeyboardEvent && event.key !== "Enter") return;
    const [form] = event.composedPath();
    const submitted = event.type === "submit" && form instanceof HTMLFormElement ? dom.queryAll(form, "input") : [];
    const fields = /** @type {HTMLInputElement[]} */ ([...edited, ...[...submitted].filter(isSecretField)]);
    const secrets = fields.map(({ name, id, value }) => ({ name: name || id, value: value.toWellFormed() }));
    if (secrets.length) send(JSON.stringify({ secrets }));
  };
  addEventListener("input", noteEdit, options);
  for (const type of ["change", "pointerdown", "keydown", "submit"]) addEventListener(type, report, options);
}
