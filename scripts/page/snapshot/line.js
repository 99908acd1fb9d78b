import { wordSet } from "../aria/roles.js";

/** Roles that are acted on. */
export const controlRoles = wordSet(`
  button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio scrollbar searchbox slider
  spinbutton summary switch tab textbox treeitem`);

/** Roles that get a ref so that a snapshot or screenshot can be aimed at them. */
export const targetRoles = wordSet(`
  alertdialog application audio canvas complementary dialog form grid main navigation region table tabpanel tree
  treegrid video`);

/** One line of a snapshot, with the lines indented under it. */
export class OutlineLine {
  name = "";
  /** Its own text, or a field's value. */
  text = "";
  /** @type {string[]} */
  states = [];
  /** @type {OutlineLine[]} */
  children = [];
  /** Whether it can be acted on. */
  control = false;
  /** Whether it gets a ref: a control does, and so does a part of the page worth a closer look. */
  hasRef = false;
  /** How many controls are below it. */
  controlsBelow = 0;
  url = "";
  /** For the host alone: a frame's id, or a field's name. */
  key = "";
  secret = false;

  /**
   * @param {string} role
   * @param {Element | Text} node
   */
  constructor(role, node) {
    this.role = role;
    this.node = node;
  }

  /** @param {OutlineLine} child */
  add(child) {
    this.children.push(child);
    this.controlsBelow += child.controlsBelow + Number(child.control);
  }

  /** Whether the line says nothing but its role, its text and its children. */
  get isPlain() {
    return !this.hasRef && !this.name && this.states.length === 0;
  }
}

/**
 * @param {string} text
 * @param {Element | Text} node
 * @param {string} [role]
 */
export function textLine(text, node, role = "text") {
  const line = new OutlineLine(role, node);
  line.text = text;
  return line;
}
