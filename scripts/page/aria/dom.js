// A form field named "children" hides `form.children`, in isolated worlds too, and so does an image named
// "body" on the document. Reading through the prototypes' own accessors gives the real values.

/**
 * Turns a prototype's getter or method into a function that takes the node first.
 * @param {object} prototype
 * @param {string} name
 * @returns {any}
 */
function unclobbered(prototype, name) {
  const descriptor = Object.getOwnPropertyDescriptor(prototype, name);
  return Function.prototype.call.bind(descriptor?.get ?? descriptor?.value);
}

const queryInElement = unclobbered(Element.prototype, "querySelectorAll");
const queryInDocument = unclobbered(Document.prototype, "querySelectorAll");
const idInDocument = unclobbered(Document.prototype, "getElementById");

/** DOM access that the names of a page's fields cannot change. */
export const dom = Object.freeze({
  /** @type {(node: Node) => number} */
  nodeType: unclobbered(Node.prototype, "nodeType"),
  /** @type {(node: Node) => ParentNode | null} */
  parentNode: unclobbered(Node.prototype, "parentNode"),
  /** @type {(node: Node) => Element | null} */
  parentElement: unclobbered(Node.prototype, "parentElement"),
  /** @type {(node: Node) => ChildNode | null} */
  firstChild: unclobbered(Node.prototype, "firstChild"),
  /** @type {(node: Node) => ChildNode | null} */
  nextSibling: unclobbered(Node.prototype, "nextSibling"),
  /** @type {(node: Node) => string} */
  text: unclobbered(Node.prototype, "textContent"),
  /** @type {(node: Node) => boolean} */
  isConnected: unclobbered(Node.prototype, "isConnected"),
  /** @type {(node: Node) => Document | ShadowRoot} */
  root: unclobbered(Node.prototype, "getRootNode"),
  /** @type {(node: Node) => Document | null} */
  ownerDocument: unclobbered(Node.prototype, "ownerDocument"),
  /** @type {(node: Node, other: Node | null) => boolean} */
  contains: unclobbered(Node.prototype, "contains"),
  /** @type {(node: Node, other: Node) => number} */
  position: unclobbered(Node.prototype, "compareDocumentPosition"),
  /** @type {(element: Element) => string} */
  tag: unclobbered(Element.prototype, "localName"),
  /** @type {(element: Element, name: string) => string | null} */
  attr: unclobbered(Element.prototype, "getAttribute"),
  /** @type {(element: Element, name: string) => boolean} */
  hasAttr: unclobbered(Element.prototype, "hasAttribute"),
  /** @type {(element: Element) => boolean} */
  hasAttrs: unclobbered(Element.prototype, "hasAttributes"),
  /** @type {(element: Element) => string[]} */
  attrNames: unclobbered(Element.prototype, "getAttributeNames"),
  /** @type {(element: Element) => NamedNodeMap} */
  attributes: unclobbered(Element.prototype, "attributes"),
  /** @type {(element: Element) => Element | null} */
  firstElement: unclobbered(Element.prototype, "firstElementChild"),
  /** @type {(element: Element) => Element | null} */
  previousElement: unclobbered(Element.prototype, "previousElementSibling"),
  /** @type {(element: Element) => Element | null} */
  nextElement: unclobbered(Element.prototype, "nextElementSibling"),
  /** @type {(element: Element, css: string) => boolean} */
  matches: unclobbered(Element.prototype, "matches"),
  /** @type {(element: Element, css: string) => Element | null} */
  closest: unclobbered(Element.prototype, "closest"),
  /** @type {(element: Element) => DOMRect} */
  rect: unclobbered(Element.prototype, "getBoundingClientRect"),
  /** @type {(element: Element, options?: CheckVisibilityOptions) => boolean} */
  isRendered: unclobbered(Element.prototype, "checkVisibility"),
  /** @type {(element: Element) => number} */
  scrollHeight: unclobbered(Element.prototype, "scrollHeight"),
  /** @type {(element: Element) => number} */
  clientHeight: unclobbered(Element.prototype, "clientHeight"),
  /** @type {(element: Element) => number} */
  scrollWidth: unclobbered(Element.prototype, "scrollWidth"),
  /** @type {(element: Element) => number} */
  clientWidth: unclobbered(Element.prototype, "clientWidth"),
  /** @type {(element: HTMLElement) => string} */
  renderedText: unclobbered(HTMLElement.prototype, "innerText"),
  /** @type {(document: Document) => HTMLElement | null} */
  documentElement: unclobbered(Document.prototype, "documentElement"),
  /** @type {(document: Document) => HTMLElement | null} */
  body: unclobbered(Document.prototype, "body"),
  /** @type {(document: Document) => string} */
  title: unclobbered(Document.prototype, "title"),
  /** @type {(document: Document) => Element | null} */
  activeElement: unclobbered(Document.prototype, "activeElement"),

  /**
   * @param {ParentNode} scope
   * @param {string} css
   * @returns {NodeListOf<Element>}
   */
  queryAll(scope, css) {
    if (scope instanceof Element) return queryInElement(scope, css);
    return scope instanceof Document ? queryInDocument(scope, css) : scope.querySelectorAll(css);
  },

  /**
   * The element with this id in the node's own document or shadow root.
   * @param {Node} node
   * @param {string} id
   * @returns {Element | null}
   */
  byId(node, id) {
    const root = dom.root(node);
    if (root instanceof Document) return idInDocument(root, id);
    return root instanceof ShadowRoot ? root.getElementById(id) : null;
  },
});

/**
 * Text on one line, as a reader sees it: no runs of white space, zero-width spaces or soft hyphens.
 * @param {string} text
 */
export function collapseSpace(text) {
  if (!/ {2}|[^\S ]|[\u200b\u00ad]/.test(text)) return text.trim();
  return text
    .replace(/[\u200b\u00ad]/g, "")
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim();
}

/**
 * `collapseSpace` without the private characters that icon fonts draw, which nobody can read or type.
 * @param {string} text
 */
export function legibleText(text) {
  return collapseSpace(/[\ue000-\uf8ff]/.test(text) ? text.replace(/[\ue000-\uf8ff]/g, "") : text);
}
