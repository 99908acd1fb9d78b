import { actionText } from "../lib/text.js";

/** @type {Tool} */
export default {
  name: "browser_press",
  description: "Press a key or chord on the focused element, such as Enter, ArrowDown or Control+a.",
  input: {
    type: "object",
    properties: { pageId: { type: "string" }, key: { type: "string" }, observe: { type: "boolean" } },
    required: ["pageId", "key"],
  },
  timeoutMs: 60000,
  run: (args) => host.call("page.press", args),
  text: ({ result }) => actionText("Pressed", result),
};
