import { lines } from "../lib/text.js";

/** @type {Tool} */
export default {
  name: "site_shot",
  description: "Save a screenshot as <dir>/shots/<name>.png.",
  input: {
    type: "object",
    properties: {
      pageId: { type: "string" },
      tab: { type: "number" },
      fullPage: { type: "boolean" },
      name: { type: "string" },
      dir: { type: "string" },
    },
  },
  timeoutMs: 60000,
  async run(args) {
    const { pageId, path, bytes, width, height, notes = [] } = await host.call("page.shot", args);
    const summary = lines(`Saved ${path} (${width}x${height})`, ...notes);
    return { ok: true, summary, pageId, file: path, bytes, fullPage: args.fullPage === true };
  },
  text: ({ summary }) => summary,
};
