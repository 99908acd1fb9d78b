// Runs the steps that hostapi/locate/selector has parsed.

import { dom, legibleText } from "../aria/dom.js";
import { labelElementsOf, referencedElements } from "../aria/labels.js";
import { nameOf } from "../aria/names.js";
import { roleOf, roleSelector } from "../aria/roles.js";
import { checkedState, expandedState, isDisabled, levelOf, pressedState, selectedState } from "../aria/states.js";
import { isAriaHidden, isVisible } from "../aria/visibility.js";
import { overlayHosts } from "../tree.js";
import { checkCssSyntax, compileCssList } from "./css.js";
import { inDocumentOrder, queryOwnTree, queryThroughRoots, searchedScopes } from "./scope.js";
import { compileHasText, compileIsText, compileTextTest, matchableText, validSyntax } from "./text.js";

/**
 * @typedef {import("./scope.js").SelectorScope} SelectorScope
 * @typedef {object} SelectorStep Each engine has only the fields that it uses.
 * @property {string} engine
 * @property {string} source
 * @property {import("./css.js").CssCompound[][]} css
 * @property {import("./text.js").TextSpec} text
 * @property {SelectorStep[]} inner
 * @property {number} [index]
 * @property {boolean} [negate]
 * @property {Record<string, unknown>} [states]
 * @property {boolean} [includeHidden]
 * @typedef {(found: SelectorScope[], root: SelectorScope) => SelectorScope[]} CompiledStep
 */

/**
 * Checks the steps' syntax, and returns the search that they describe.
 * @param {SelectorStep[]} steps
 * @returns {(root: SelectorScope) => Element[]}
 */
export function compileSteps(steps) {
  const compiled = steps.map((step) => selectorEngines[step.engine](step));
  return (root) => compiled.reduce((found, step) => step(found, root), [root]).filter(isElementNode);
}

/**
 * @param {Node | null} node
 * @returns {node is Element}
 */
function isElementNode(node) {
  return node instanceof Element;
}

/**
 * A step that looks under each element found so far.
 * @param {(scope: SelectorScope) => Element[]} query
 * @returns {CompiledStep}
 */
function searchStep(query) {
  return (found) => (found.length === 1 ? query(found[0]) : [...new Set(found.flatMap((scope) => query(scope)))]);
}

/**
 * A step that keeps some of the elements found so far.
 * @param {(element: Element) => boolean} test
 * @param {boolean} [negate]
 * @returns {CompiledStep}
 */
function filterStep(test, negate = false) {
  return (found) => found.filter((node) => isElementNode(node) && test(node) !== negate);
}

/** @type {Record<string, (element: Element, role: string) => unknown>} */
const roleStateReaders = {
  checked: checkedState,
  disabled: isDisabled,
  expanded: expandedState,
  level: levelOf,
  pressed: pressedState,
  selected: selectedState,
};

/** @type {Record<string, (step: SelectorStep) => CompiledStep>} */
const selectorEngines = {
  css({ source, css }) {
    if (source) checkCssSyntax(source);
    const { query } = compileCssList(css);
    // The browser's own matching differs only at shadow boundaries and above an element scope.
    const isNative = (/** @type {SelectorScope} */ scope) =>
      source && !isElementNode(scope) && searchedScopes(scope).length === 1;
    return searchStep((scope) => (isNative(scope) ? queryOwnTree(scope, source) : query(scope)));
  },

  xpath({ source }) {
    const complaint = `${JSON.stringify(source)} is not an XPath expression for elements`;
    const compile = (/** @type {string} */ path) =>
      validSyntax(() => new XPathEvaluator().createExpression(path), complaint);
    const [absolute, relative] = [compile(source), compile(source.replace(/^(\(*)\//, "$1./"))];
    return searchStep((scope) => {
      // A shadow root cannot be XPath's context, but an absolute path from any node in it starts there.
      const context = scope instanceof ShadowRoot ? scope.firstChild : scope;
      if (!context) return [];
      const path = isElementNode(scope) ? relative : absolute;
      const result = validSyntax(() => path.evaluate(context, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE), complaint);
      const nodes = Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i));
      return nodes.filter(isElementNode).filter((element) => !overlayHosts.has(element));
    });
  },

  text({ text }) {
    const isText = compileIsText(text);
    return searchStep((scope) => [scope, ...queryThroughRoots(scope, "*")].filter(isElementNode).filter(isText));
  },

  label({ text }) {
    const test = compileTextTest(text);
    const labelled = ":is([aria-label],[aria-labelledby],button,input,meter,output,progress,select,textarea)";
    return searchStep((scope) => queryThroughRoots(scope, labelled).filter((each) => labelTexts(each).some(test)));
  },

  attribute({ source, text }) {
    const test = compileTextTest(text, (value) => value);
    const css = `[${CSS.escape(source)}]`;
    return searchStep((scope) => queryThroughRoots(scope, css).filter((each) => test(dom.attr(each, source) ?? "")));
  },

  role({ source: role, text, states = {}, includeHidden = false }) {
    const test = text && compileTextTest(text, legibleText);
    const wanted = Object.entries(states);
    const matches = (/** @type {Element} */ element) =>
      roleOf(element) === role &&
      wanted.every(([state, value]) => roleStateReaders[state](element, role) === value) &&
      (includeHidden || !isAriaHidden(element)) &&
      (!test || test(nameOf(element, role, includeHidden)));
    return searchStep((scope) => queryThroughRoots(scope, roleSelector(role)).filter(matches));
  },

  nth({ index = 0 }) {
    return (found) => found.slice(index, index + 1 || undefined);
  },

  visible: ({ negate }) => filterStep(isVisible, negate),

  "has-text": ({ text, negate }) => filterStep(compileHasText(text), negate),

  has({ inner, negate }) {
    const query = compileSteps(inner);
    return filterStep((element) => query(element).length > 0, negate);
  },

  chain: ({ inner }) => searchStep(compileSteps(inner)),

  and({ inner }) {
    const query = compileSteps(inner);
    return (found, root) => {
      const kept = new Set(found);
      return query(root).filter((element) => kept.has(element));
    };
  },

  or({ inner }) {
    const query = compileSteps(inner);
    return (found, root) => inDocumentOrder([...found.filter(isElementNode), ...query(root)]);
  },
};

/** @param {Element} element */
function labelTexts(element) {
  const referenced = referencedElements(element, "aria-labelledby");
  if (referenced.length > 0) return referenced.map(matchableText);
  const ariaLabel = dom.attr(element, "aria-label");
  return ariaLabel?.trim() ? [ariaLabel] : labelElementsOf(element).map(matchableText);
}
