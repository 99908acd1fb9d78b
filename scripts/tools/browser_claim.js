import { lines } from "../lib/text.js";

/** @type {Tool} */
export default {
  name: "browser_claim",
  description: "Take over the tab that the user is looking at, and get a new pageId for it.",
  input: {
    type: "object",
    properties: {
      browser: { type: "string", enum: ["launched", "remote", "extension", "desktop"] },
      confirmed: { type: "boolean" },
    },
  },
  timeoutMs: 60000,
  run: (args) => host.call("page.claim", args),
  text: ({ url, pageId, title, browser, replacedExistingPageId, notes = [] }) =>
    lines(
      `Claimed ${JSON.stringify(title)} (${url})`,
      `pageId: ${pageId}`,
      `browser: ${browser}`,
      replacedExistingPageId && `Its earlier id ${replacedExistingPageId} no longer works.`,
      ...notes,
    ),
};
