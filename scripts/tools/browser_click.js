import { actionText } from "../lib/text.js";

/** @type {Tool} */
export default {
  name: "browser_click",
  description:
    "Click an element, by a snapshot ref or a CSS, >>> or Playwright selector. Says what that set off. observe: also wait until quiet, and return changed lines and requests.",
  input: {
    type: "object",
    properties: {
      pageId: { type: "string" },
      ref: { type: "string" },
      button: { type: "string", enum: ["left", "right", "middle"] },
      double: { type: "boolean" },
      modifiers: { type: "array", items: { type: "string", enum: ["Alt", "Control", "Meta", "Shift"] } },
      observe: { type: "boolean" },
    },
    required: ["pageId", "ref"],
  },
  timeoutMs: 60000,
  run: (args) => host.call("page.click", args),
  text: ({ result }) => actionText("Clicked", result),
};
