// Takes out of a line, once its children are known, whatever would say nothing new.

import { dom, legibleText } from "../aria/dom.js";
import { isNamedByContent, labelOf, nameOf } from "../aria/names.js";
import { wordSet } from "../aria/roles.js";
import { textLine } from "./line.js";

/** @typedef {import("./line.js").OutlineLine} OutlineLine */

/** The host cuts a name here, so longer content is shown as text. */
const maxShownNameChars = 300;

const cellRoles = wordSet("cell columnheader gridcell rowheader");
const mediaRoles = wordSet("audio canvas iframe video");
const unwrappedRoles = wordSet("figure generic group img rowgroup");

/**
 * Names the line, and drops the text that the name already gives.
 * @param {OutlineLine} line
 * @param {Element} element
 * @param {string} role The element's ARIA role, which the line's may stand in for.
 */
export function nameLine(line, element, role) {
  const isPart = role === "row" || cellRoles.has(role);
  const byContent = !isPart && isNamedByContent(element, role) && (line.control || line.controlsBelow === 0);
  line.name = legibleText(byContent ? nameOf(element, role) : labelOf(element, role));
  if (byContent && line.name.length > maxShownNameChars) line.name = legibleText(labelOf(element, role));
  if (!line.name || line.children.length === 0) return;
  if (byContent) {
    dropTextGivenBy(line.name, line);
  } else if (line.name.length <= maxShownNameChars) {
    const caption = line.children.findIndex((child) => child.role === "text" && child.text === line.name);
    if (caption >= 0) line.children.splice(caption, 1);
  }
}

/**
 * Drops the lines below this one whose every word is in the name.
 * @param {string} name
 * @param {OutlineLine} line
 */
export function dropTextGivenBy(name, line) {
  if (name.length > maxShownNameChars) return;
  const { children } = line;
  if (children.length === 1 && children[0].role === "text" && children[0].text === name) {
    children.length = 0;
    return;
  }
  const letters = name.replaceAll(" ", "");
  const has = (/** @type {string} */ text) => letters.includes(text.replaceAll(" ", ""));
  /** @type {(child: OutlineLine) => boolean} */
  const isGiven = (child) => !child.hasRef && has(child.name) && has(child.text) && child.children.every(isGiven);
  line.children = children.filter((child) => !isGiven(child));
}

/**
 * Where every part of a button listens for clicks, as some component kits have it, none is a target of its own.
 * @param {OutlineLine} button
 */
export function absorbClickableParts(button) {
  const isPart = (/** @type {OutlineLine} */ child) =>
    child.role === "generic" && child.states[0] === "clickable" && !child.name && child.controlsBelow === 0;
  if (button.controlsBelow === 0 || !button.children.every(isPart)) return;
  button.children = button.children.flatMap((part) => (part.text ? textLine(part.text, part.node) : part.children));
  button.controlsBelow = 0;
}

/**
 * Adds the finished line to its parent, or only its children if it is a mere wrapper.
 * @param {OutlineLine} line
 * @param {OutlineLine} parent
 */
export function attachLine(line, parent) {
  const { role, children } = line;
  if (line.isPlain ? unwrappedRoles.has(role) : onlyWrapsControl(line)) {
    for (const child of children) parent.add(child);
    return;
  }
  if (role === "row") joinTextCells(line);
  if (children.length === 1 && children[0].role === "text" && !line.text && !line.secret) {
    line.text = children[0].text;
    children.length = 0;
  }
  const isEmpty = children.length === 0 && !line.text && !line.name;
  if (isEmpty && !line.control && !cellRoles.has(role) && !mediaRoles.has(role)) return;
  const holdsOne = line.isPlain && children.length === 1 && !line.text;
  parent.add(holdsOne && (role === "list" || role === "listitem" || cellRoles.has(role)) ? children[0] : line);
}

/**
 * Whether the line is a close-fitting box around one control, so that a click on either is a click on both.
 * @param {OutlineLine} line
 */
function onlyWrapsControl({ role, name, states, children, node }) {
  const [inner] = children;
  if (role !== "generic" || children.length !== 1 || !inner.control || (name && name !== inner.name)) return false;
  if (states.some((state) => state !== "clickable")) return false;
  const [outerBox, innerBox] = [node, inner.node].map((each) => dom.rect(/** @type {Element} */ (each)));
  return 2 * innerBox.width * innerBox.height >= outerBox.width * outerBox.height;
}

/**
 * A row of plain text takes one line: `row: a | b | c`.
 * @param {OutlineLine} row
 */
function joinTextCells(row) {
  const cells = row.children;
  const isText = (/** @type {OutlineLine} */ cell) =>
    cellRoles.has(cell.role) && cell.isPlain && cell.children.length === 0 && !cell.text.includes("|");
  if (cells.length === 0 || !cells.every(isText)) return;
  if (cells.every((cell) => cell.role === "columnheader")) row.states.push("header");
  if (cells.some((cell) => cell.text)) row.text = cells.map((cell) => cell.text).join(" | ");
  cells.length = 0;
}
