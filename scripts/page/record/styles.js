import { dom } from "../aria/dom.js";
import { wordSet } from "../aria/roles.js";
import { shadowRootOf } from "../tree.js";

const tagsWithStyles = wordSet("body label h1 h2 h3 nav header footer form table");
const attributesWithStyles = wordSet(`
  id data-testid data-test data-qa data-cy data-id data-action name type href placeholder title alt value`);
const maxThemeWrappers = 6;
const maxThemeHosts = 40;

/**
 * Whether styles.json describes such an element, even if it is not interactive.
 * @param {string} tag
 * @param {string[]} attributes
 */
export function deservesStyles(tag, attributes) {
  return tagsWithStyles.has(tag) || attributes.some((name) => attributesWithStyles.has(name));
}

/**
 * The custom properties in force, as [name, value]. They are read from computed styles,
 * which are resolved, and which unlike a sheet's rules can be read whatever the sheet's origin.
 * @param {Element[]} hosts The document's shadow hosts.
 */
export function themeVariables(hosts) {
  const oneOfEachTag = [...new Map(hosts.map((host) => [dom.tag(host), host])).values()].slice(0, maxThemeHosts);
  const inShadows = oneOfEachTag.flatMap((host) => [host, ...[...(shadowRootOf(host)?.children ?? [])].slice(-1)]);
  /** @type {Map<string, string>} */
  const variables = new Map();
  for (const element of [...themeWrappers(), ...inShadows]) {
    const styles = Element.prototype.computedStyleMap.call(element);
    for (const name of styles.keys()) {
      if (name.startsWith("--") && !variables.has(name)) variables.set(name, String(styles.getAll(name)).trim());
    }
  }
  return [...variables];
}

/** The body and the elements inside it that wrap the page, on which apps set a theme. */
function themeWrappers() {
  const body = dom.body(document) ?? dom.documentElement(document);
  if (!body) return [];
  const wrappers = [...dom.queryAll(body, ":scope > *, :scope > * > *")].filter((element) => {
    const { width, height } = dom.rect(element);
    return width * height > (innerWidth * innerHeight) / 2;
  });
  return [body, ...wrappers.slice(0, maxThemeWrappers)];
}
