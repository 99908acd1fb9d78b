// Where keys go, and what they leave in a secret field.

import { focusedElement } from "../aria/flat.js";
import { isSecretField } from "../aria/secrets.js";
import { frameIds } from "../tree.js";
import { finishInput, guardKeys } from "./guard.js";

/** @typedef {{inFrame: boolean, secret?: string}} Focus `secret` is the value of a secret field that has the keyboard */

/**
 * @param {Element | null} focused
 * @returns {Focus}
 */
export function describeFocus(focused = focusedElement()) {
  const isSecret = focused instanceof HTMLInputElement && isSecretField(focused);
  return { inFrame: Reflect.get(focused ?? {}, "contentWindow") != null, secret: isSecret ? focused.value : undefined };
}

/**
 * Lets the page finish with keys, and describes where they went.
 * @param {number} releases how many are still to come up
 */
export async function finishKeys(releases) {
  const focused = focusedElement();
  if (releases > 0) guardKeys(releases);
  await finishInput(releases > 0);
  return describeFocus(focused);
}

/** The id of the child frame that has the keyboard, if one has. */
export function focusedFrameId() {
  const focused = focusedElement();
  return (focused && frameIds.get(focused)) ?? "";
}
