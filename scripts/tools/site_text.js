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
  async run(args) {
    const read = await host.call("page.text", args);
    const rest = read.truncated && `… cut. All ${read.chars} characters are in ${read.textPath}`;
    return { ok: true, summary: lines(read.text || "(no visible text)", rest), ...read };
  },
  text: ({ summary }) => summary,
};
