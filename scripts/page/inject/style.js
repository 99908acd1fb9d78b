import { isTopOfSite, whenDocumentReaches } from "./moments.js";

/**
 * Adds CSS, also where a content security policy forbids style elements: it has no say over constructed sheets.
 * @param {string} css
 */
export function addInjectedStyle(css) {
  const element = document.createElement("style");
  element.textContent = css;
  const append = () => (document.head ?? document.documentElement).append(element);
  append();
  if (element.sheet) {
    // To win a tie with the page's rules, it has to follow them.
    if (document.readyState === "loading") whenDocumentReaches("document-end", () => element.isConnected && append());
    return element;
  }
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  document.adoptedStyleSheets.push(sheet);
  element.remove = () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
    element.parentNode?.removeChild(element);
  };
  return element;
}

/**
 * @param {string} id
 * @param {string} css Empty to remove it.
 */
export function setInjectedStyle(id, css) {
  document.querySelector(`style#${CSS.escape(id)}`)?.remove();
  if (css) addInjectedStyle(css).id = id;
}

/**
 * @param {string} id
 * @param {string} css
 * @param {string} site
 */
export function keepInjectedStyle(id, css, site) {
  if (isTopOfSite(site)) whenDocumentReaches("document-start", () => setInjectedStyle(id, css));
}

/** @param {string} selector */
export function isPlainCSS(selector) {
  return CSS.supports(`selector(:not(${selector}))`);
}
