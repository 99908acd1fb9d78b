// Finds a point where the pointer really reaches an element, scrolling as needed.

import { describeElement } from "../aria/describe.js";
import { dom } from "../aria/dom.js";
import { closestAcrossRoots, flatContains, flatParent } from "../aria/flat.js";
import { isDisabled } from "../aria/states.js";
import { isVisible } from "../aria/visibility.js";
import { elementOf } from "../refs.js";
import { boxesOf, frameToParent, isInViewport, pointsOnBox, scrollIntoViewNow } from "./geometry.js";
import { guardDrop, guardHover, guardPress } from "./guard.js";
import { elementAtPoint, hitReaches, holdsFrame, isOtherControl, learnRootsAround } from "./hit.js";
import { boxOfArea, imagesOfArea, pointsOnStroke } from "./shapes.js";

/**
 * @import {Point} from "./hit.js"
 * @typedef {{guard: "press" | "hover" | "drop" | "", enabled: boolean, force: boolean, exact: boolean, position: Point | null}} AimOptions
 * @typedef {Point & {frameWidth: number, scrolled: boolean, guarded: boolean}} Aim
 * @typedef {{wait: string}} NotYet the reason, after the element's description
 */

/** @type {(ScrollLogicalPosition | null)[]} */
const alignments = [null, "center", "end", "start"];
const movingProperty =
  /^(transform|translate|rotate|scale|top|left|right|bottom|inset|margin|padding|(min|max)?(width|height))/i;

/**
 * @param {Element} element
 * @param {string} reason
 * @returns {NotYet}
 */
export function notYet(element, reason) {
  return { wait: `${describeElement(element)} ${reason}` };
}

/**
 * Whether an animation that will end is moving the element or what holds it.
 * @param {Element} element
 */
function isMoving(element) {
  for (let at = /** @type {Element | null} */ (element); at; at = flatParent(at)) {
    for (const { playState, effect } of Element.prototype.getAnimations.call(at)) {
      if (playState !== "running" || !(effect instanceof KeyframeEffect)) continue;
      const { endTime } = effect.getComputedTiming();
      const moves = effect.getKeyframes().some((frame) => Object.keys(frame).some((key) => movingProperty.test(key)));
      if (moves && typeof endTime === "number" && endTime < 2500) return true;
    }
  }
  return false;
}

/**
 * A styled checkbox is often hidden, and its label stands in for it. An area is drawn by its image.
 * @param {Element} element
 * @returns {Element[]}
 */
function surfacesOf(element) {
  if (element instanceof HTMLAreaElement) return imagesOfArea(element);
  const labels =
    element instanceof HTMLInputElement && /^(checkbox|radio|file)$/.test(element.type) ? element.labels : null;
  return [element, ...(labels ?? [])];
}

/**
 * @param {Element} element
 * @param {Element} surface
 * @param {AimOptions} options
 * @param {number[]} fractions
 */
function candidatePoints(element, surface, { position, exact }, fractions) {
  if (!position) {
    const boxes = element instanceof HTMLAreaElement ? [boxOfArea(element, surface)] : boxesOf(surface).slice(0, 8);
    return [...boxes.flatMap((box) => pointsOnBox(box, fractions)), ...(exact ? [] : pointsOnStroke(surface))];
  }
  const { x, y } = dom.rect(surface);
  const { borderLeftWidth, borderTopWidth } = getComputedStyle(surface);
  const point = {
    x: x + Number.parseFloat(borderLeftWidth) + position.x,
    y: y + Number.parseFloat(borderTopWidth) + position.y,
  };
  return isInViewport(point) ? [point] : [];
}

/**
 * @param {Element} element
 * @param {Element} surface
 * @param {AimOptions} options
 * @returns {{point?: Point, scrolled: boolean, cover: Element | null}}
 */
function findPoint(element, surface, options) {
  /** @type {Element | null} */
  let cover = null;
  const search = (/** @type {number[]} */ fractions, /** @type {boolean} */ allowControls) =>
    candidatePoints(element, surface, options, fractions).find((point) => {
      const hit = elementAtPoint(point);
      if (hit && hitReaches(element, hit, point)) return allowControls || !isOtherControl(surface, hit);
      cover ??= hit;
      return false;
    });
  const centreOnly = options.exact || options.position !== null;
  for (const alignment of alignments) {
    if (alignment) scrollIntoViewNow(surface, alignment);
    const point = centreOnly
      ? search([0.5], true)
      : (search([0.5], false) ?? search([0.5, 0.25, 0.75, 0.05, 0.95], false) ?? search([0.5], true));
    if (point) return { point, scrolled: alignment !== null, cover: null };
    if (options.force && alignment)
      return { point: candidatePoints(element, surface, options, [0.5])[0], scrolled: true, cover };
    if (!alignment) cover = null; // what lies over an element that is scrolled away says nothing
  }
  return { scrolled: true, cover };
}

/**
 * Puts back the scroll positions around an element, so that a failed aim leaves the page as it was.
 * @param {Element} element
 */
function rememberScroll(element) {
  /** @type {[Element, number, number][]} */
  const positions = [];
  for (let at = flatParent(element); at; at = flatParent(at)) positions.push([at, at.scrollLeft, at.scrollTop]);
  return () => {
    for (const [at, left, top] of positions) {
      Reflect.apply(Element.prototype.scrollTo, at, [{ left, top, behavior: "instant" }]);
    }
  };
}

/**
 * @param {Element} element
 * @param {AimOptions} options
 * @returns {Aim | NotYet}
 */
export function aimAtElement(element, options) {
  learnRootsAround(element);
  const drawn = options.exact ? isVisible : isDrawn;
  const surfaces = (options.exact ? [element] : surfacesOf(element)).filter(drawn);
  if (surfaces.length === 0) return notYet(element, whyUnseen(element));
  if (!options.force) {
    const control =
      element instanceof HTMLLabelElement ? element.control : closestAcrossRoots(element, "button,select");
    if (options.enabled && (isDisabled(element) || (control && isDisabled(control))))
      return notYet(element, "is disabled");
    if (isMoving(element)) return notYet(element, "is still moving");
  }
  const restoreScroll = rememberScroll(element);
  /** @type {Element | null} */
  let cover = null;
  for (const surface of surfaces) {
    const found = findPoint(element, surface, options);
    cover ??= found.cover;
    if (!found.point) continue;
    const onFrame = holdsFrame(elementAtPoint(found.point));
    const guards = { press: guardPress, hover: guardHover, drop: guardDrop };
    const guarded = options.guard !== "" && !onFrame && guards[options.guard](element);
    return { ...found.point, frameWidth: innerWidth, scrolled: found.scrolled, guarded };
  }
  restoreScroll();
  return notYet(element, whyUnreached(element, cover));
}

/**
 * Why a user could not get at a field, if something lies over all of it. A placeholder drawn on top is
 * no obstacle, and neither is an editor's text over the tiny field that takes its input.
 * @param {Element} field
 */
export function whyCovered(field) {
  const box = dom.rect(field);
  if (box.width < 10 || box.height < 10) return "";
  learnRootsAround(field);
  const restoreScroll = rememberScroll(field);
  const { point, cover } = findPoint(field, field, {
    guard: "",
    enabled: false,
    force: false,
    exact: false,
    position: null,
  });
  if (point || !cover || flatContains(cover, field)) return "";
  const wrapper = flatParent(flatParent(field) ?? field);
  if (wrapper && flatContains(wrapper, cover) && dom.rect(cover).height <= box.height * 2) return "";
  restoreScroll();
  return whyUnreached(field, cover);
}

/**
 * @param {Element} target
 * @returns {NotYet | null}
 */
export function checkDropTarget(target) {
  const shown = isDrawn(target) && getComputedStyle(target).pointerEvents !== "none";
  const restoreScroll = rememberScroll(target);
  const covered = shown && whyCovered(target);
  restoreScroll();
  return covered ? notYet(target, covered) : null;
}

/**
 * Unlike `isVisible`, this takes a link of no size whose floated children are drawn, and a level line.
 * @param {Element} element
 */
function isDrawn(element) {
  if (isVisible(element)) return true;
  const isLine = element instanceof SVGGeometryElement && getComputedStyle(element).stroke !== "none";
  return dom.isRendered(element, { visibilityProperty: true }) && (isLine || boxesOf(element).length > 0);
}

/** @param {Element} element */
function whyUnseen(element) {
  return element instanceof HTMLOptionElement
    ? "is in a closed list: fill its select with the option's text"
    : "is not visible";
}

/**
 * Why the page keeps all input from an element, if it does.
 * @param {Element} element
 */
export function whyInert(element) {
  const modal = dom.queryAll(document, ":modal")[0];
  if (modal && !closestAcrossRoots(element, ":modal")) return `is behind the modal ${describeElement(modal)}`;
  return closestAcrossRoots(element, "[inert],:modal")?.hasAttribute("inert") ? "is inert" : null;
}

/**
 * @param {Element} element
 * @param {Element | null} cover
 */
function whyUnreached(element, cover) {
  const inert = whyInert(element);
  if (inert) return inert;
  if (getComputedStyle(element).pointerEvents === "none") return "lets the pointer through (pointer-events: none)";
  return cover ? `is covered by ${describeElement(cover)}` : "cannot be scrolled into the viewport";
}

/**
 * Carries an aim out of a frame into this document, and checks that nothing here is in the way.
 * @param {HTMLElement} owner
 * @param {Aim} aim
 * @param {AimOptions} options
 * @returns {Aim | NotYet}
 */
export function aimThroughFrame(owner, aim, options) {
  learnRootsAround(owner);
  if (!options.force && isMoving(owner)) return { wait: "the element's frame is still moving" };
  const restoreScroll = rememberScroll(owner);
  const project = () => frameToParent(owner, aim.frameWidth).transformPoint({ x: aim.x, y: aim.y });
  /** @type {Element | null} */
  let cover = null;
  for (const alignment of alignments) {
    if (alignment) scrollIntoViewNow(owner, alignment);
    // A frame taller than the window, or than a pane, may still have the point outside it.
    for (let at = flatParent(owner); alignment && at; at = flatParent(at)) {
      const { x, y } = project();
      const shown = at === document.scrollingElement ? new DOMRect(0, 0, innerWidth, innerHeight) : dom.rect(at);
      if (x >= shown.left && x < shown.right && y >= shown.top && y < shown.bottom) continue;
      const [left, top] = [x - shown.x - shown.width / 2, y - shown.y - shown.height / 2];
      Reflect.apply(Element.prototype.scrollBy, at, [{ left, top, behavior: "instant" }]);
    }
    const { x, y } = project();
    cover = elementAtPoint({ x, y });
    if (cover !== owner && !(options.force && alignment)) continue;
    if (options.guard === "press") guardPress(null);
    return { ...aim, x, y, frameWidth: innerWidth, scrolled: aim.scrolled || alignment !== null };
  }
  restoreScroll();
  return {
    wait: cover ? `the element's frame is covered by ${describeElement(cover)}` : "the element's frame is not visible",
  };
}

/**
 * Scrolls every container so that the element shows, unless it does already.
 * @param {Element} element
 * @returns {NotYet | null}
 */
export function revealElement(element) {
  if (!isDrawn(element)) return notYet(element, "is not visible");
  const { left, top, right, bottom } = dom.rect(element);
  const centre = { x: (left + right) / 2, y: (top + bottom) / 2 };
  const whole = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
  if (!whole || !hitReaches(element, elementAtPoint(centre), centre)) scrollIntoViewNow(element, "center");
  return null;
}

/**
 * The first of the refs whose element a user could see, which rules out a transparent one, or else 0.
 * @param {number[]} refs
 */
export function firstShownRef(refs) {
  const isShown = (/** @type {Element} */ element) =>
    isDrawn(element) && (!dom.isRendered(element) || dom.isRendered(element, { opacityProperty: true }));
  return refs.find((ref) => isShown(elementOf(ref))) ?? 0;
}
