// CSS by Playwright's rules: combinators cross shadow boundaries and stay inside the scope.

import { cachedPerWalk } from "../aria/cache.js";
import { dom } from "../aria/dom.js";
import { parentOrHost } from "../aria/flat.js";
import { isVisible } from "../aria/visibility.js";
import { inDocumentOrder, queryThroughRoots } from "./scope.js";
import { compileHasText, compileIsText, validSyntax } from "./text.js";

/**
 * @typedef {import("./scope.js").SelectorScope} SelectorScope
 * @typedef {{name: string, list: CssCompound[][], text: import("./text.js").TextSpec, index: number}} CssPseudo
 * @typedef {{combinator?: string, native?: string, pseudos?: CssPseudo[]}} CssCompound
 * @typedef {(element: Element, scope: SelectorScope) => boolean} ScopedTest
 * @typedef {{matches: ScopedTest, query: (scope: SelectorScope) => Element[]}} CompiledCss
 */

/**
 * Fails with INVALID_ARGUMENT unless the browser accepts the selector.
 * @param {string} css
 */
export function checkCssSyntax(css) {
  validSyntax(() => new DocumentFragment().querySelector(css), `${JSON.stringify(css)} is not valid CSS`);
}

/**
 * @param {CssCompound[][]} list
 * @returns {CompiledCss}
 */
export function compileCssList(list) {
  const items = list.map(compileComplex);
  if (items.length === 1) return items[0];
  return {
    matches: (element, scope) => items.some((item) => item.matches(element, scope)),
    query: (scope) => inDocumentOrder(items.flatMap((item) => item.query(scope))),
  };
}

/**
 * @param {CssCompound} compound
 * @returns {boolean}
 */
function namesScope({ pseudos = [] }) {
  return pseudos.some(({ name, list }) => name === "scope" || (name === "is" && list.flat().some(namesScope)));
}

/**
 * @param {CssCompound[]} compounds
 * @returns {CompiledCss}
 */
function compileComplex(compounds) {
  const anchored = compounds.some(namesScope);
  const leavesScope = anchored && compounds.some((each, i) => namesScope(each) && !isDownward(compounds[i + 1]));
  /** @param {SelectorScope} scope The result is the nearest ancestor that may not match. */
  const boundOf = (scope) => (anchored && scope instanceof Element ? (parentOrHost(scope) ?? document) : scope);

  // Each answer is remembered, or a run of descendant combinators would backtrack for an exponential time.
  const tests = compounds.map(compileCompound);
  const testIn = cachedPerWalk((/** @type {SelectorScope} */ scope) => {
    const bound = boundOf(scope);
    const limit = bound instanceof ShadowRoot ? bound.host : bound;
    /** @type {(element: Element) => boolean} */
    let matchesSoFar = () => true;
    compounds.forEach(({ combinator }, i) => {
      const related = combinator ? compileCombinator(combinator, matchesSoFar, limit) : matchesSoFar;
      matchesSoFar = (element) => tests[i](element, scope) && related(element);
    });
    return matchesSoFar;
  });

  const last = compounds[compounds.length - 1];
  return {
    matches: (element, scope) => testIn(scope)(element),
    query(scope) {
      if (last.pseudos?.some(({ name }) => name === "scope")) return [scopeElement(scope)].filter(testIn(scope));
      return queryThroughRoots(leavesScope ? boundOf(scope) : scope, last.native || "*").filter(testIn(scope));
    },
  };
}

/** @param {CssCompound | undefined} compound */
function isDownward(compound) {
  return compound?.combinator === " " || compound?.combinator === ">";
}

/**
 * A test that an element stands in this relation to one that matches.
 * @param {string} combinator
 * @param {(element: Element) => boolean} matches
 * @param {Node} limit
 */
function compileCombinator(combinator, matches, limit) {
  const step = combinator === "+" || combinator === "~" ? dom.previousElement : parentOrHost;
  const repeats = combinator === " " || combinator === "~";
  /** @type {Map<Element, boolean>} Whether the element matches or, if the combinator repeats, one beyond it does. */
  const known = new Map();
  return (/** @type {Element} */ element) => {
    const passed = [];
    let found = false;
    for (let other = step(element); other && other !== limit; other = repeats ? step(other) : null) {
      const answer = known.get(other);
      passed.push(other);
      found = answer ?? matches(other);
      if (found || answer !== undefined) break;
    }
    for (const other of passed) known.set(other, found);
    return found;
  };
}

/**
 * @param {CssCompound} compound
 * @returns {ScopedTest}
 */
function compileCompound({ native, pseudos = [] }) {
  if (native) checkCssSyntax(native);
  const tests = pseudos.map(compilePseudo);
  return (element, scope) => (!native || dom.matches(element, native)) && tests.every((test) => test(element, scope));
}

/** @param {SelectorScope} scope */
function scopeElement(scope) {
  if (scope instanceof Element) return scope;
  return scope instanceof ShadowRoot ? scope.host : /** @type {Element} */ (dom.documentElement(scope));
}

/**
 * @param {CssPseudo} pseudo
 * @returns {ScopedTest}
 */
function compilePseudo({ name, list, text, index }) {
  if (name === "scope") return (element, scope) => element === scopeElement(scope);
  if (name === "visible") return isVisible;
  if (name === "has-text") return compileHasText(text);
  if (text) return compileIsText(text);
  const { matches, query } = compileCssList(list);
  if (name === "not") return (element, scope) => !matches(element, scope);
  if (name === "has") return (element) => query(element).length > 0;
  if (name !== "nth-match") return matches;
  const matchesIn = cachedPerWalk(query);
  return (element, scope) => matchesIn(scope)[index - 1] === element;
}
