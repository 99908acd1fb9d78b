import { refOf } from "../refs.js";
import { announceChange, fieldBehind, refuseField } from "./fields.js";

/** @type {Map<number, BlobPart[]>} */
const stagedFiles = new Map();

/**
 * Checks that a file input takes so many files. Gives the input, or `null` if the element is none.
 * @param {Element} element
 * @param {number} count
 */
function fileInputBehind(element, count) {
  const input = fieldBehind(element);
  if (!(input instanceof HTMLInputElement) || input.type !== "file") return null;
  if (count > 1 && !input.multiple) throw refuseField(input, `takes one file, not ${count}. Upload them one by one.`);
  return input;
}

/**
 * @param {Element} element
 * @param {number} count
 * @returns {{ref: number, disabled: boolean}} a ref of 0 if the element is no file input
 */
export function findFileInput(element, count) {
  const input = fileInputBehind(element, count);
  return { ref: input ? refOf(input) : 0, disabled: input?.matches(":disabled") ?? false };
}

/**
 * @param {number} index
 * @param {string} base64
 * @param {boolean} first
 */
export function stageFilePart(index, base64, first) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  stagedFiles.set(index, [...(first ? [] : (stagedFiles.get(index) ?? [])), new Blob([bytes])]);
}

/**
 * Gives the input the staged files, for a browser that cannot read them from disk.
 * @param {HTMLInputElement[]} nodes
 * @param {{name: string, mimeType: string}[]} files
 */
export function setStagedFiles([input], files) {
  const transfer = new DataTransfer();
  files.forEach(({ name, mimeType }, index) => {
    transfer.items.add(new File(stagedFiles.get(index) ?? [], name, { type: mimeType }));
  });
  stagedFiles.clear();
  input.files = transfer.files;
  announceChange(input);
}
