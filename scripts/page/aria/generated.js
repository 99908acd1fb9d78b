// Text that a style sheet puts before or after an element.

const contentToken = /"((?:[^"\\]|\\.)*)"|[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^")])*\)|\//gs;

/**
 * The text of the element's `::before` or `::after`, or the alternative text that its `content` gives.
 * @param {Element} element
 * @param {"::before" | "::after"} pseudo
 */
export function generatedText(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const content = style.content;
  if (content === "none" || !content.includes('"')) return "";
  if (style.display === "none" || style.visibility !== "visible") return "";
  let text = "";
  for (const [token, quoted] of content.matchAll(contentToken)) {
    if (token === "/") text = "";
    else if (quoted) text += quoted.replace(/\\(?:([0-9a-f]{1,6}) ?|(.))/gis, unescapeCssCharacter);
  }
  return style.display === "inline" ? text : ` ${text} `;
}

/**
 * @param {string} _escape
 * @param {string | undefined} hex
 * @param {string} literal
 */
function unescapeCssCharacter(_escape, hex, literal) {
  return hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : literal;
}
