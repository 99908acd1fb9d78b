// The one way in from the host, and what it needs to tie frames to their elements.

import "./facts.js";
import { dropAriaCache } from "./aria/cache.js";
import { PageFault } from "./faults.js";
import { elementOf, leaseRefs, nextRefNumber, refOf } from "./refs.js";
import { frameIds } from "./tree.js";

/**
 * Runs a function for the host. The reply is one string: the next ref number, then "s" and
 * a string, "j" and JSON, or "e" and a fault.
 * @param {(...args: any[]) => unknown} run
 * @param {string} request JSON of {args, ref, lease}
 * @param {Node[]} nodes
 */
export function invokeForHost(run, request, nodes) {
  const { args, ref, lease, withNodes } = JSON.parse(request);
  dropAriaCache();
  if (lease) leaseRefs(lease[0], lease[1]);
  try {
    const value = run(...(ref ? [elementOf(ref)] : []), ...(withNodes ? [nodes] : []), ...args);
    return value instanceof Promise ? value.then(encodeReply, encodeFailure) : encodeReply(value);
  } catch (error) {
    return encodeFailure(error);
  }
}

/** @param {unknown} value */
function encodeReply(value) {
  const reply = typeof value === "string" ? `s${value}` : `j${mostlyAscii(JSON.stringify(value ?? null))}`;
  return `${nextRefNumber()}${reply}`;
}

/**
 * Chrome passes on a string twice as fast if all of it is ASCII. Escaping pays unless much of it is not.
 * @param {string} json
 */
function mostlyAscii(json) {
  const tooMany = (json.length >> 4) + 2;
  const parts = json.split(/([\u0080-\uffff])/, tooMany);
  if (parts.length === tooMany) return json;
  for (let i = 1; i < parts.length; i += 2) parts[i] = `\\u${parts[i].charCodeAt(0).toString(16).padStart(4, "0")}`;
  return parts.join("");
}

/** @param {unknown} error */
function encodeFailure(error) {
  const fault =
    error instanceof PageFault
      ? { code: error.code, message: error.message }
      : {
          code: "SCRIPT_ERROR",
          message: `sitehand's own page script failed: ${error instanceof Error ? error.stack : error}`,
        };
  return `${nextRefNumber()}e${JSON.stringify(fault)}`;
}

/**
 * @param {(Element | null)[]} owners
 * @param {string[]} ids
 */
export function linkFrameOwners(owners, ids) {
  owners.forEach((owner, index) => {
    if (owner) frameIds.set(owner, ids[index]);
  });
}

/** @param {(Node | null)[]} nodes */
export function refOfFirstNode([node]) {
  if (node instanceof Element) return refOf(node);
  throw new PageFault("STALE_REF", "the element has been removed from the page. Take a new snapshot and use its refs.");
}

export function readDocumentFacts() {
  return Reflect.get(globalThis, "documentFacts")();
}
