import { lines } from "../lib/text.js";

/** @type {Tool} */
export default {
  name: "browser_screenshot",
  description: "Picture the viewport, the full page or one element (target). Returns the image and its file.",
  hints: { readOnly: true },
  input: {
    type: "object",
    properties: { pageId: { type: "string" }, fullPage: { type: "boolean" }, target: { type: "string" } },
    required: ["pageId"],
  },
  timeoutMs: 60000,
  run: (args) => host.call("page.screenshot", args),
  text: ({ path, width, height, notes = [] }) => lines(`Saved ${path} (${width}x${height})`, ...notes),
};
