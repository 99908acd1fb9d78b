// Roles by WAI-ARIA 1.2 and its HTML mapping.

import { dom } from "./dom.js";
import { closestAcrossRoots, parentOrHost } from "./flat.js";

/**
 * The set of the words in a list that white space separates.
 * @param {string} words
 */
export function wordSet(words) {
  return new Set(words.trim().split(/\s+/));
}

const ariaRoles = wordSet(`
  alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox
  complementary contentinfo definition deletion dialog directory document emphasis feed figure form generic grid
  gridcell group heading img insertion link list listbox listitem log main mark marquee math meter menu menubar
  menuitem menuitemcheckbox menuitemradio navigation none note option paragraph presentation progressbar radio
  radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong
  subscript superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid
  treeitem`);

const globalAriaAttributes = wordSet(`
  aria-atomic aria-busy aria-controls aria-current aria-describedby aria-details aria-dropeffect aria-flowto
  aria-grabbed aria-keyshortcuts aria-label aria-labelledby aria-live aria-owns aria-relevant aria-roledescription`);

const rolesByTag = new Map(
  Object.entries({
    article: "article",
    aside: "complementary",
    blockquote: "blockquote",
    button: "button",
    caption: "caption",
    code: "code",
    datalist: "listbox",
    dd: "definition",
    del: "deletion",
    details: "group",
    dfn: "term",
    dialog: "dialog",
    dt: "term",
    em: "emphasis",
    fieldset: "group",
    figure: "figure",
    h1: "heading",
    h2: "heading",
    h3: "heading",
    h4: "heading",
    h5: "heading",
    h6: "heading",
    hr: "separator",
    html: "document",
    ins: "insertion",
    main: "main",
    mark: "mark",
    math: "math",
    menu: "list",
    meter: "meter",
    nav: "navigation",
    ol: "list",
    optgroup: "group",
    option: "option",
    output: "status",
    p: "paragraph",
    progress: "progressbar",
    s: "deletion",
    search: "search",
    strong: "strong",
    sub: "subscript",
    sup: "superscript",
    svg: "img",
    table: "table",
    textarea: "textbox",
    time: "time",
    ul: "list",
  }),
);

const rolesByInputType = new Map(
  Object.entries({
    button: "button",
    checkbox: "checkbox",
    file: "button",
    hidden: "",
    image: "button",
    number: "spinbutton",
    radio: "radio",
    range: "slider",
    reset: "button",
    submit: "button",
  }),
);

const sectioningSelector =
  ":is(article,aside,main,nav,section):not([role]),[role=article],[role=complementary],[role=main]," +
  "[role=navigation],[role=region]";

/**
 * The element's role, or "" if it has none.
 * @param {Element} element
 * @returns {string}
 */
export function roleOf(element) {
  const explicit = explicitRole(element);
  if (!explicit || (isPresentational(explicit) && resistsPresentation(element))) return implicitRole(element);
  return explicit;
}

/** @param {string} role */
export function isPresentational(role) {
  return role === "none" || role === "presentation";
}

/** @param {Element} element */
function explicitRole(element) {
  const attribute = dom.attr(element, "role");
  if (!attribute) return "";
  for (const word of attribute.toLowerCase().split(/\s+/)) {
    if (word === "image") return "img";
    if (ariaRoles.has(word)) return word;
  }
  return "";
}

/**
 * ARIA ignores a presentational role on whatever can take focus or has a global attribute.
 * @param {Element} element
 */
function resistsPresentation(element) {
  return (
    dom.matches(element, ":is(a[href],area[href],button,input,select,textarea,[tabindex]):not(:disabled)") ||
    dom.attrNames(element).some((name) => globalAriaAttributes.has(name))
  );
}

/** @param {Element} element */
function implicitRole(element) {
  const tag = dom.tag(element);
  switch (tag) {
    case "a":
    case "area":
      return hrefOf(element) === null ? "" : "link";
    case "header":
    case "footer":
      if (closestAcrossRoots(parentOrHost(element), sectioningSelector)) return "";
      return tag === "header" ? "banner" : "contentinfo";
    case "form":
    case "section":
      if (!dom.hasAttr(element, "aria-label") && !dom.hasAttr(element, "aria-labelledby")) return "";
      return tag === "form" ? "form" : "region";
    case "img": {
      const decorative = dom.attr(element, "alt") === "" && !dom.attr(element, "title");
      return decorative && !resistsPresentation(element) ? "presentation" : "img";
    }
    case "input":
      return element instanceof HTMLInputElement ? inputRole(element) : "";
    case "select":
      return element instanceof HTMLSelectElement && (element.multiple || element.size > 1) ? "listbox" : "combobox";
    case "li":
      return inheritedPresentation(dom.parentElement(element)) || "listitem";
    case "thead":
    case "tbody":
    case "tfoot":
    case "tr":
    case "td":
    case "th":
      return tablePartRole(element, tag);
    default:
      return rolesByTag.get(tag) ?? "";
  }
}

/**
 * A link's address, which older SVG gives in another attribute.
 * @param {Element} link
 */
export function hrefOf(link) {
  return dom.attr(link, "href") ?? dom.attr(link, "xlink:href");
}

/** @param {HTMLInputElement} input */
function inputRole(input) {
  const type = input.type;
  return rolesByInputType.get(type) ?? (input.list ? "combobox" : type === "search" ? "searchbox" : "textbox");
}

/**
 * The parts of a presentational list or table are presentational too.
 * @param {Element | null} owner
 */
function inheritedPresentation(owner) {
  if (!owner || !dom.hasAttr(owner, "role") || !dom.matches(owner, "table,ul,ol,menu")) return "";
  const role = roleOf(owner);
  return isPresentational(role) ? role : "";
}

/**
 * @param {Element} part
 * @param {string} tag
 */
function tablePartRole(part, tag) {
  const table = dom.closest(part, "table");
  const inherited = inheritedPresentation(table);
  if (inherited) return inherited;
  if (tag === "tr") return "row";
  if (tag === "th") return headerCellRole(part);
  if (tag !== "td") return "rowgroup";
  return table && explicitRole(table).endsWith("grid") ? "gridcell" : "cell";
}

/** @param {Element} header */
function headerCellRole(header) {
  const scope = dom.attr(header, "scope")?.toLowerCase();
  if (scope?.startsWith("row")) return "rowheader";
  if (scope?.startsWith("col")) return "columnheader";
  const besideData = [dom.previousElement(header), dom.nextElement(header)].some(
    (cell) => cell && dom.tag(cell) === "td" && dom.firstChild(cell),
  );
  return besideData ? "rowheader" : "columnheader";
}

/** Tags whose role depends on their attributes or their place. */
const contextualRoleTags = "a,area,footer,form,header,img,input,li,section,select";
const tablePartTags = "tbody,td,tfoot,th,thead,tr";

/**
 * CSS for all the elements that can have the role, and few others.
 * @param {string} role
 */
export function roleSelector(role) {
  const fixed = [...rolesByTag].flatMap(([tag, its]) => (its === role ? [tag] : []));
  const inTable = /row|cell|header|none|presentation/.test(role) ? [tablePartTags] : [];
  return ["[role]", contextualRoleTags, ...inTable, ...fixed].join();
}
