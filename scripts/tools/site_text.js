import { lines } from "../lib/text.js";

/** @type {Tool} */
export default {
  name: "site_text",
  description: "Read the visible text of a page or of one element.",
  hints: { readOnly: true },
  input: {
    type: "object",
    properties: {
      pageId: { type: "string" },
      tab: { type: "number" },
      selector: { type: "string" },
      maxChars: { type: "number", default: 8000 },
    },
  },
  timeoutMs: 30000,
  run: (args) => host.call("page.text", args),
  text: ({ text, chars, truncated, textPath }) =>
    lines(text || "(no visible text)", truncated && `… cut. All ${chars} characters are in ${textPath}`),
};
