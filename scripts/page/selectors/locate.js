// One document's share of a search. The host follows it into frames and merges the answers.

import { describeElement } from "../aria/describe.js";
import { closestAcrossRoots, parentOrHost } from "../aria/flat.js";
import { isVisible } from "../aria/visibility.js";
import { PageFault } from "../faults.js";
import { elementOf, refOf } from "../refs.js";
import { frameIds, shadowRootOf } from "../tree.js";
import { queryOwnTree, withSearchedRoots } from "./scope.js";
import { compileSteps } from "./steps.js";

const maxListedMatches = 10;
const contextSelector = "tr,li,article,dialog,fieldset,form,nav,[role=row],[role=listitem],[role=dialog]";

/**
 * @typedef {import("./scope.js").SelectorScope} SelectorScope
 * @typedef {object} LocateRequest
 * @property {{steps: import("./steps.js").SelectorStep[], frameOnly?: boolean}[]} segments
 * @property {"one" | "all" | "count"} want
 * @property {number} [root] The ref of the element to search under.
 * @property {boolean} [playwright] Playwright's rules: CSS always enters open shadow roots.
 * @property {boolean} [deep] Enter every shadow root where the plain search finds nothing.
 * @property {boolean} [merged] Other documents are searched too, so even a lone match may have rivals.
 */

/**
 * Finds elements, and the frames in which the rest of the selector is to run.
 * @param {LocateRequest} request
 */
export function locateElements(request) {
  /** @type {{frameId: string, segment: number}[]} */
  const frames = [];
  let needsPreparing = false;
  const searches = request.segments.map(({ steps }) => compileSegment(steps, request));
  let found = searches[0](request.root ? elementOf(request.root) : document);
  for (let segment = 1; segment < searches.length; segment++) {
    const { frameOnly } = request.segments[segment];
    if (frameOnly && found.length > 1) return { ...reportMatches(found, "one", true), frameIsAmbiguous: true };
    found = found.flatMap((host) => {
      if (isFrameElement(host)) {
        frames.push({ frameId: frameIds.get(host) ?? "", segment });
        return [];
      }
      if (frameOnly)
        throw new PageFault("INVALID_ARGUMENT", `${describeElement(host)} is not a frame. Name an iframe.`);
      const root = shadowRootOf(host);
      needsPreparing ||= !root;
      return root ? searches[segment](root) : [];
    });
  }
  const merged = request.merged || frames.length > 0;
  return { ...reportMatches(found, request.want, merged), frames, needsPreparing };
}

/**
 * Whether the element can hold a document of its own.
 * @param {Element} element
 */
function isFrameElement(element) {
  return [HTMLIFrameElement, HTMLFrameElement, HTMLObjectElement, HTMLEmbedElement].some((is) => element instanceof is);
}

/**
 * @param {import("./steps.js").SelectorStep[]} steps
 * @param {LocateRequest} request
 * @returns {(scope: SelectorScope) => Element[]}
 */
function compileSegment(steps, { playwright, deep = false }) {
  const search = compileSteps(steps);
  const plainCss = !playwright && steps.length === 1 && steps[0].engine === "css" && steps[0].source;
  return (scope) => {
    const found = plainCss ? queryOwnTree(scope, plainCss) : withSearchedRoots(false, () => search(scope));
    return found.length === 0 && deep && !playwright ? withSearchedRoots(true, () => search(scope)) : found;
  };
}

/**
 * @param {Element[]} found
 * @param {LocateRequest["want"]} want
 * @param {boolean} merged
 */
function reportMatches(found, want, merged) {
  const count = found.length;
  if (want === "count") return { count };
  if (want === "all" || (count === 1 && !merged))
    return { count, matches: found.map((each) => ({ ref: refOf(each) })) };
  const visible = new Set(found.filter(isVisible));
  const listed = [...new Set([...visible, ...found])].slice(0, maxListedMatches);
  const matches = listed.map((each) => ({ ref: refOf(each), visible: visible.has(each), label: describeMatch(each) }));
  return { count, visibleCount: visible.size, matches };
}

/**
 * Like rows have like buttons, so the row is named too.
 * @param {Element} element
 */
function describeMatch(element) {
  const context = closestAcrossRoots(parentOrHost(element), contextSelector);
  return context ? `${describeElement(element)} in ${describeElement(context)}` : describeElement(element);
}
