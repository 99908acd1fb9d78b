import { lines } from "../lib/text.js";

/** @type {Tool} */
export default {
  name: "browser_open",
  description:
    "Open a URL in a new page, and get the pageId that the other tools take. confirmed: the user agreed to use their own browser.",
  input: {
    type: "object",
    properties: {
      url: { type: "string" },
      browser: { type: "string", enum: ["launched", "remote", "extension", "desktop"] },
      confirmed: { type: "boolean" },
    },
    required: ["url"],
  },
  timeoutMs: 120000,
  run: async (args) => ({ background: false, flashed: false, ...(await host.call("page.open", args)) }),
  text: ({ url, pageId, title, browser, notes = [] }) =>
    lines(`Opened ${url}`, `pageId: ${pageId}`, `title: ${title}`, `browser: ${browser}`, ...notes),
};
