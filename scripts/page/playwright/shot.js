// Changes how a document looks for the length of a screenshot.

import { dom } from "../aria/dom.js";
import { elementOf } from "../refs.js";
import { overlayHosts } from "../tree.js";

/** @type {(() => void)[]} */
const shotUndoSteps = [];

/** @param {{animations: string, caret: string, style: string}} look */
export function dressForShot({ animations, caret, style }) {
  // A constructed sheet changes no markup, and a Content Security Policy allows it.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`${caret === "hide" ? "* { caret-color: transparent !important }" : ""}${style}`);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  shotUndoSteps.push(() => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
  });
  for (const animation of animations === "disabled" ? document.getAnimations() : []) {
    if (animation.playbackRate === 0) continue;
    if (Number.isFinite(animation.effect?.getComputedTiming().endTime)) {
      animation.finish();
    } else {
      animation.cancel();
      shotUndoSteps.push(() => animation.play());
    }
  }
}

/**
 * @param {number[]} refs
 * @param {string} color
 */
export function maskForShot(refs, color) {
  for (const { x, y, width, height } of refs.map((ref) => dom.rect(elementOf(ref)))) {
    const mask = document.createElement("div");
    mask.style.cssText = `all: initial; position: absolute; pointer-events: none;
      left: ${x + scrollX}px; top: ${y + scrollY}px; width: ${width}px; height: ${height}px`;
    mask.style.backgroundColor = color;
    // As a popover it is in the top layer, above a modal dialog too.
    mask.popover = "manual";
    overlayHosts.add(mask);
    dom.documentElement(document)?.append(mask);
    mask.showPopover();
    shotUndoSteps.push(() => mask.remove());
  }
}

export function undressAfterShot() {
  for (const undo of shotUndoSteps.splice(0)) undo();
}
