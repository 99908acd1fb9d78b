import { lines } from "../lib/text.js";

/** @type {Tool} */
export default {
  name: "browser_navigate",
  description: "Go to a URL, reload, or go back or forward, and wait for the page to load.",
  input: {
    type: "object",
    properties: {
      pageId: { type: "string" },
      type: { type: "string", enum: ["url", "reload", "back", "forward"], default: "url" },
      url: { type: "string" },
    },
    required: ["pageId"],
  },
  timeoutMs: 60000,
  run: (args) => host.call("page.navigate", args),
  text: ({ type, url, title, notes = [] }) =>
    lines(`Navigated (${type}) to ${url}${title && ` — ${title}`}.`, ...notes),
};
