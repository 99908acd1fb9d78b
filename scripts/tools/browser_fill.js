import { actionText } from "../lib/text.js";

/** @type {Tool} */
export default {
  name: "browser_fill",
  description:
    "Replace the text of a field or editor, or choose a select's option, and check that it stayed. submit presses Enter.",
  input: {
    type: "object",
    properties: {
      pageId: { type: "string" },
      ref: { type: "string" },
      text: { type: "string" },
      submit: { type: "boolean" },
      observe: { type: "boolean" },
    },
    required: ["pageId", "ref", "text"],
  },
  timeoutMs: 60000,
  run: (args) => host.call("page.fill", args),
  text: ({ result }) => actionText("Filled", result),
};
