// Where keys go.

import { focusedElement } from "../aria/flat.js";
import { isSecretField } from "../aria/secrets.js";
import { frameIds } from "../tree.js";
import { finishInput } from "./guard.js";
import { holdsFrame } from "./hit.js";

export function describeFocus() {
  const focused = focusedElement();
  return { inFrame: holdsFrame(focused), secret: !!focused && isSecretField(focused) };
}

/** Lets the page finish with input, and says whether a child frame has the keyboard. */
export async function finishInFocus() {
  await finishInput();
  return { inFrame: holdsFrame(focusedElement()) };
}

/** The id of the child frame that has the keyboard, if one has. */
export function focusedFrameId() {
  const focused = focusedElement();
  return (focused && frameIds.get(focused)) ?? "";
}
